// Triads and sevenths, and finding them in a piece.
#include "core/music/chords.h"

#include <algorithm>
#include <bit>

namespace glia {
namespace {

struct Shape {
  std::array<int, 4> intervals;
  size_t size;
};
constexpr std::array<Shape, 7> chordShapes{{{{0, 4, 7}, 3},
                                            {{0, 3, 7}, 3},
                                            {{0, 3, 6}, 3},
                                            {{0, 4, 7, 10}, 4},
                                            {{0, 3, 7, 10}, 4},
                                            {{0, 3, 6, 10}, 4},
                                            {{0, 4, 7, 11}, 4}}};

int chordClassOf(int pitch, int pitchClasses) {
  static const auto aboveC = [] {
    std::array<int, otherChord> sets{};
    for (int index = 0; index < otherChord; ++index) {
      sets[index] = chordHolding(0, index).pitchClasses();
    }
    return sets;
  }();
  return std::find(aboveC.begin(), aboveC.end(), transposed(pitchClasses, wrap(-pitch, octave))) -
         aboveC.begin();
}

}  // namespace

std::span<const int> Chord::intervals() const {
  const Shape& shape = chordShapes[static_cast<int>(quality)];
  return {shape.intervals.data(), shape.size};
}

int Chord::pitchClasses() const {
  int set = 0;
  for (const int interval : intervals()) set |= pitchClassBit(root + interval);
  return set;
}

Chord chordHolding(int pitch, int chordClass) {
  int quality = 0;
  size_t member = chordClass;
  while (member >= chordShapes[quality].size) member -= chordShapes[quality++].size;
  return {wrap(pitch - chordShapes[quality].intervals[member], octave),
          static_cast<Quality>(quality)};
}

void labelChords(std::span<Token> tokens) {
  std::array<Tick, octave> soundsUntil{};
  for (size_t next = 0; next < tokens.size();) {
    Token& first = tokens[next];
    for (; next < tokens.size() && tokens[next].onset == first.onset; ++next) {
      if (tokens[next].isDrum()) continue;
      Tick& until = soundsUntil[tokens[next][Field::pitch] % octave];
      until = std::max(until, first.onset + durationTicks(tokens[next][Field::duration]));
    }
    unsigned sounding = 0;
    for (int pitch = 0; pitch < octave; ++pitch) {
      if (soundsUntil[pitch] > first.onset) sounding |= pitchClassBit(pitch);
    }
    if (!first.isDrum() && std::popcount(sounding) >= 3) {
      first.set(Field::chord, chordClassOf(first[Field::pitch], sounding));
    }
  }
}

}  // namespace glia
