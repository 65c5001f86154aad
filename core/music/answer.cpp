// Shapes a reply to a phrase.
#include "core/music/answer.h"

#include <bit>
#include <cmath>
#include <tuple>

namespace glia {
namespace {

constexpr double longestAnswer = 60000;  // ms
constexpr int leeway = 4;                // semitones beyond the phrase's own register
constexpr float leapChance = 0.3F;       // at each onset, at a temperature of 1

}  // namespace

Answer::Answer(std::span<const Note> phrase, const Manner& manner, double start, double tempo)
    : manner_(manner), beat_(start) {
  Run run;
  for (const Note& note : phrase) {
    run.add(note.pitch);
    longestRun_ = std::max(longestRun_, run.length);
    parts_ |= 1U << note.channel;
    if (count_ > 0 && note.beat == onsets_[count_ - 1].beat) {
      ++onsets_[count_ - 1].figure.notes;
      continue;
    }
    if (count_ > 0) onsets_[count_ - 1].gap = note.beat - onsets_[count_ - 1].beat;
    onsets_[count_++] = {note.beat, std::ceil(note.beats), {1, note.beats, note.velocity}};
  }
  lastBeat_ = start + std::min(manner.span, longestAnswer) * tempo / 60000 + 0.125;
}

void Answer::steer(Intent& intent) const {
  Steering& steering = intent.steering;
  steering.parts = parts_;
  const int low = std::max(steering.low, manner_.low - leeway);
  const int high = std::min(steering.high, manner_.high + leeway);
  if (high - low >= 2 * leeway) std::tie(steering.low, steering.high) = std::tie(low, high);
  if ((steering.scale & manner_.scale()) != 0) steering.scale &= manner_.scale();
  steering.onset = steering.grid > 0 ? std::round(beat_ * steering.grid) / steering.grid : beat_;

  Figure figure = onsets_[index_].figure;
  figure.beats /= steering.density;
  if (steering.polyphony > 0) figure.notes = std::min(figure.notes, steering.polyphony);
  // It ends on the tonic chord, held as long as the phrase's last note.
  if (closing() && steering.chord == 0) steering.chord = manner_.key.tonicChord();
  if (closing() && steering.scale & steering.chord && figure.notes == 1)
    steering.scale &= steering.chord;
  if (closing()) figure.beats = std::max(figure.beats, onsets_[count_ - 1].figure.beats);
  // The memory could hammer one note for the rest of the answer.
  const uint16_t others =
      run_.length < longestRun_ ? 0 : steering.scale & ~pitchClassBit(run_.pitch);
  if (others != 0) steering.scale = others;
  intent.figure = figure;
}

Note Answer::voiced(Note note) {
  run_.add(note.pitch);
  if ((manner_.channels >> note.channel & 1) == 0)
    note.channel = std::countr_zero(manner_.channels);
  return note;
}

bool Answer::advance(const Steering& steering, Random& random) {
  if (closing()) return false;
  beat_ += onsets_[index_].gap / steering.density;
  // The last onset has no gap of its own to lend.
  const size_t choices = std::max<size_t>(count_ - 1, 1);
  const double phase = onsets_[std::min(index_ + 1, count_ - 1)].beat;
  index_ = (index_ + 1) % choices;
  if (index_ > 0 && !random.chance(leapChance * steering.rhythmTemperature)) return true;
  // A leap lands at the same place in the beat, each such onset with the same chance.
  int found = 0;
  for (size_t index = 0; index < choices; ++index) {
    const bool fits = std::abs(std::remainder(onsets_[index].beat - phase, 1)) < 0.1;
    if (fits && random.below(++found) == 0) index_ = index;
  }
  return true;
}

}  // namespace glia
