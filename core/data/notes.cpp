// Works out what follows from a piece's beats: its times in seconds, and what the pedal sustains.
#include "core/data/notes.h"

#include <algorithm>
#include <array>

namespace glia {
namespace {

class TempoMap {
 public:
  explicit TempoMap(const std::vector<TempoChange>& changes) {
    for (const TempoChange& change : changes) {
      stretches_.push_back(
          {change.beat, stretches_.back().secondAt(change.beat), 60 / change.tempo});
    }
  }

  double secondAt(double beat) const {
    const auto after = std::upper_bound(stretches_.begin() + 1, stretches_.end(), beat,
                                        [](double at, const Stretch& s) { return at < s.beat; });
    return (after - 1)->secondAt(beat);
  }

 private:
  struct Stretch {
    double beat, second, secondsPerBeat;
    double secondAt(double at) const { return second + (at - beat) * secondsPerBeat; }
  };
  std::vector<Stretch> stretches_{{0, 0, 60 / defaultTempo}};
};

template <typename Timed>
void sortByBeat(std::vector<Timed>& items) {
  const auto earlier = [](const Timed& a, const Timed& b) { return a.beat < b.beat; };
  if (!std::is_sorted(items.begin(), items.end(), earlier)) {
    std::stable_sort(items.begin(), items.end(), earlier);
  }
}

// For each channel, the beats at which the pedal goes down, up, down, up...
using Pedalling = std::array<std::vector<double>, channelCount>;

Pedalling pedallingOf(const Piece& piece) {
  Pedalling pedalling;
  for (const PedalChange& change : piece.pedals) {
    auto& beats = pedalling[change.channel];
    if (change.down == (beats.size() % 2 == 0)) beats.push_back(change.beat);
  }
  for (auto& beats : pedalling) {
    if (beats.size() % 2 == 1) beats.push_back(piece.beats);
  }
  return pedalling;
}

// A key let go under the pedal sounds until the pedal lifts or the key is struck again.
void sustain(Piece& piece) {
  const Pedalling pedalling = pedallingOf(piece);
  std::vector<double> nextStrike(channelCount * pitchCount, piece.beats);
  for (auto note = piece.notes.rbegin(); note != piece.notes.rend(); ++note) {
    const auto& changes = pedalling[note->channel];
    double& strike = nextStrike[note->channel * pitchCount + note->pitch];
    // A pedal that goes down as the key comes up does not catch it, however `beats` was rounded.
    const double release = note->beat + note->beats * (1 - 1e-6);
    const auto next = std::lower_bound(changes.begin(), changes.end(), release);
    if ((next - changes.begin()) % 2 == 1 && !note->isDrum()) {
      const auto held = static_cast<float>(std::min(*next, strike) - note->beat);
      note->sustainedBeats = std::max(note->beats, held);
    }
    strike = note->beat;
  }
}

}  // namespace

void Piece::settle() {
  sortByBeat(notes);
  sortByBeat(tempos);
  sortByBeat(pedals);
  for (Note& note : notes) {
    note.sustainedBeats = note.beats;
    // The rounding of a note's length must not add to a length that was given exactly.
    if (note.beat + note.beats * (1 - 1e-6) > beats) beats = note.beat + note.beats;
  }
  if (!pedals.empty()) sustain(*this);
  const TempoMap map(tempos);
  for (Note& note : notes) {
    note.second = map.secondAt(note.beat);
    const auto secondsOf = [&](float length) {
      return static_cast<float>(map.secondAt(note.beat + length) - note.second);
    };
    note.seconds = secondsOf(note.beats);
    note.sustainedSeconds =
        note.sustainedBeats > note.beats ? secondsOf(note.sustainedBeats) : note.seconds;
  }
  seconds = map.secondAt(beats);
}

}  // namespace glia
