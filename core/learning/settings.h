// The settings of a trainer. One that is absent is chosen by the learning rule to suit the data.
#pragma once

#include <optional>

#include "core/data/record.h"
#include "core/names.h"

namespace glia {

enum class OptimizerKind { sgd, momentum, rmsprop, adam };
constexpr auto namesOf(OptimizerKind) { return names("sgd", "momentum", "rmsprop", "adam"); }

enum class Task { automatic, classify, regress };
constexpr auto namesOf(Task) { return names("auto", "classify", "regress"); }

struct TrainingSettings {
  std::optional<int> seed;
  std::optional<int> epochs;
  std::optional<float> seconds;
  std::optional<float> learnRate;
  std::optional<int> batch;
  std::optional<OptimizerKind> optimizer;
  std::optional<float> decay;
  std::optional<float> dropout;
  std::optional<float> validation;  // share of the examples
  std::optional<int> patience;      // epochs; 0 never stops early
  std::optional<int> restarts;
  std::optional<float> pace;  // ms between updates
  std::optional<bool> scaling;
  std::optional<Task> task;
  bool singleStep = false;  // one update only, explained through TrainingMonitor::tell

  // These settings, with every one that `other` gives taken from there.
  TrainingSettings overriddenBy(const TrainingSettings& other) const;

  Record store() const;
  static TrainingSettings restore(const Record& record);
};

}  // namespace glia
