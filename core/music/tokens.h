// Notes as the model sees them: a few small whole numbers each.
//
// Time runs in 48 ticks to the beat, which holds 64ths and triplets exactly and a performance to
// 10 ms. Notes within three ticks form a chord, and keep their spread as a lag after its onset.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/data/notes.h"

namespace glia {

using Tick = int64_t;
constexpr int beatTicks = 48;
constexpr int sixteenthTicks = beatTicks / 4;
constexpr int maxLag = 3;

// In the order drawn: each is predicted from the past and the fields before it. `chord` is the
// harmony under the note, which only the harmoniser asks for.
enum class Field { time, part, pitch, chord, duration, velocity, lag };
constexpr std::array allFields{Field::time,     Field::part,     Field::pitch, Field::chord,
                               Field::duration, Field::velocity, Field::lag};
constexpr int fieldCount = allFields.size();
constexpr int maxClasses = 128;
constexpr int indexOf(Field field) { return static_cast<int>(field); }
constexpr int classesOf(Field field) {
  return std::array{128, channelCount, pitchCount, 26, 48, 32, maxLag + 1}[indexOf(field)];
}

constexpr int unknown = -1;

struct Token {
  Tick onset = 0;  // of its chord
  std::array<int8_t, fieldCount> classes{0, 0, 0, unknown, 0, 0, 0};

  int operator[](Field field) const { return classes[indexOf(field)]; }
  void set(Field field, int value) { classes[indexOf(field)] = static_cast<int8_t>(value); }
  bool isDrum() const { return (*this)[Field::part] == drumChannel; }
};

// The remainder that is never negative.
constexpr int wrap(Tick value, int period) { return (value % period + period) % period; }

Tick ticksOf(double beats);
inline double beatsOf(Tick ticks) { return static_cast<double>(ticks) / beatTicks; }
// Of a bar, kept between a sixteenth and 32 beats.
int barTicksOf(double beatsPerBar);
// Whether a score could have it there: on a 32nd note or a triplet 16th.
constexpr bool isExact(Tick onset) { return onset % 6 == 0 || onset % 8 == 0; }

// A gap of up to two beats is its own class. Longer ones land on a sixteenth, an eighth or a beat.
constexpr int exactGaps = 2 * beatTicks;
int timeClass(Tick lastOnset, Tick onset);
Tick onsetAfter(Tick lastOnset, int timeClass);

int durationClass(Tick ticks);
int durationTicks(int durationClass);

// All but the time class, which depends on the note before. A length of 0 is unknown.
Token tokenOf(const Note& note, Tick onset);
Note noteOf(const Token& token);

// A chord's notes come by part, and from the top down: the melody is first. Bars of silence at
// the start are dropped.
std::vector<Token> tokenize(const Piece& piece);

}  // namespace glia
