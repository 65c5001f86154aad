// Triads and sevenths: the chords that the network can name.
#pragma once

#include <array>
#include <span>

#include "core/music/key.h"
#include "core/music/tokens.h"

namespace glia {

enum class Quality { major, minor, diminished, dominant7, minor7, halfDiminished7, major7 };

struct Chord {
  int root = 0;  // a pitch class
  Quality quality = Quality::major;

  // Semitones above the root: 0, the third, the fifth and any seventh.
  std::span<const int> intervals() const;
  int pitchClasses() const;
  bool operator==(const Chord&) const = default;
};

// The classes of Field::chord: every triad and seventh that holds a given note, whatever its
// pitch, and then one for all else.
constexpr int otherChord = classesOf(Field::chord) - 1;
Chord chordHolding(int pitch, int chordClass);

// Sets the chord of each onset's first note, where three or more pitch classes sound there.
void labelChords(std::span<Token> tokens);

}  // namespace glia
