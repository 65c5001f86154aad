// The steward: one low-priority thread that starts workers and frees memory, so that the audio
// thread does neither. Handing it a chore takes no lock and never waits. Any thread.
#pragma once

#include <utility>

namespace glia {

struct Chore {
  virtual ~Chore() = default;
  // Runs on the steward, which then deletes the chore.
  virtual void run() {}
  Chore* next = nullptr;
};

// Creating the steward's thread is the one slow step: do it before the sound starts.
void startSteward();
void handToSteward(Chore* chore);

// Frees a value on the steward.
template <typename T>
void discard(T value) {
  struct Parcel : Chore {
    explicit Parcel(T&& content) : held(std::move(content)) {}
    T held;
  };
  handToSteward(new Parcel(std::move(value)));
}

}  // namespace glia
