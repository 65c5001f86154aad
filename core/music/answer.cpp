// Shapes a reply to a phrase.
#include "core/music/answer.h"

#include <bit>
#include <cmath>
#include <tuple>

namespace glia {
namespace {

constexpr double longestAnswer = 60000;  // ms
constexpr int leeway = 4;                // semitones beyond the phrase's own register

}  // namespace

Answer::Answer(const Manner& manner, uint16_t parts, double start, double tempo)
    : manner_(manner), parts_(parts), start_(start) {
  const double beatsPerMillisecond = tempo / 60000;
  gap_ = manner.onsets > 1 ? manner.meanGap * beatsPerMillisecond : 1;
  const double length = std::min(manner.length, longestAnswer) * beatsPerMillisecond;
  lastOnset_ = start + std::max(length - gap_ / 2, gap_);
}

Steering Answer::steer(Steering steering, double beat) const {
  steering.parts = parts_;
  const int low = std::max(steering.low, manner_.low - leeway);
  const int high = std::min(steering.high, manner_.high + leeway);
  if (high - low >= 2 * leeway) std::tie(steering.low, steering.high) = std::tie(low, high);
  // A degree that was not played is the key's, unless the phrase altered it.
  const uint16_t foreign = manner_.pitchClasses & ~manner_.key.scale();
  const uint16_t doubtful = foreign << 1 | foreign >> 1 | foreign << 11 | foreign >> 11;
  const uint16_t scale =
      steering.scale & (manner_.pitchClasses | (manner_.key.scale() & ~doubtful));
  if (scale != 0) steering.scale = scale;
  if (steering.polyphony == 0) steering.polyphony = manner_.chordSize;
  // Leans faster when it has fallen behind the performer's pace, and slower when it is ahead.
  const double expected = std::max(beat - start_, 0.0) / gap_ * steering.density;
  const double lag = (expected + 3) / (std::max(onsets_ - 1, 0) + 3);
  steering.density *= static_cast<float>(std::clamp(std::pow(lag, 4), 0.125, 8.0));
  if (closing_) steering.chord = manner_.key.tonicChord();
  return steering;
}

Note Answer::voiced(Note note) {
  drawnVelocity_ += (note.velocity - drawnVelocity_) / static_cast<float>(++notes_);
  const long velocity = std::lround(note.velocity - drawnVelocity_ + manner_.velocity);
  note.velocity = std::clamp(velocity, 1L, 127L);
  if ((manner_.channels >> note.channel & 1) == 0)
    note.channel = std::countr_zero(manner_.channels);
  if (closing_ && !note.isDrum()) note.beats = std::max(note.beats, static_cast<float>(1.5 * gap_));
  return note;
}

}  // namespace glia
