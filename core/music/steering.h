// What a performer can ask of the next note. The defaults leave the model's distribution alone.
// Where limits leave no note possible, chord gives way first, then scale, then polyphony.
#pragma once

#include <cstdint>
#include <optional>

namespace glia {

constexpr uint16_t allPitchClasses = 0xfff;
constexpr uint16_t allParts = 0xffff;

struct Steering {
  float pitchTemperature = 1;   // 0 takes the likeliest
  float rhythmTemperature = 1;  // for time, part, duration and velocity
  // 0 is the network alone, 0.5 trusts the memory of the piece as far as the network has learned
  // to, and 1 is the memory alone.
  float memory = 0.5F;
  float blend = 0;  // the second model's share, 0..1

  // These four do not bind drums. Bit 0 of a set of pitch classes is C.
  int low = 0;
  int high = 127;
  uint16_t scale = allPitchClasses;
  uint16_t chord = 0;  // notes on a beat or in a chord keep to it, and the others lean to it

  uint16_t parts = allParts;  // a bit for each channel that may play; none counts as all
  float density = 1;          // 2 leans to about twice as many onsets, 0.5 to half
  int polyphony = 0;          // most notes at one onset; 0 is no limit
  int grid = 0;               // onsets keep to this many steps a beat (a divisor of 48); 0 is free

  // In beats. A gap too long for the model to span is skipped in whole bars.
  std::optional<double> earliest;
  std::optional<double> onset;  // fixes the time
};

}  // namespace glia
