// A constant value that threads share. Whoever lets go of it last, the steward frees it, so the
// audio thread can drop a model or a data set of any size at no cost.
#pragma once

#include <memory>

#include "core/jobs/background.h"

namespace glia {

template <typename T>
using Snapshot = std::shared_ptr<const T>;

template <typename T>
Snapshot<T> makeSnapshot(std::unique_ptr<T> value) {
  struct Holder : Chore {
    std::unique_ptr<T> held;
  };
  auto* holder = new Holder;
  holder->held = std::move(value);
  return {holder->held.get(), [holder](const T*) { handToSteward(holder); }};
}

}  // namespace glia
