// Turns notes into tokens and back.
#include "core/music/tokens.h"

#include <algorithm>
#include <tuple>

#include "core/music/chords.h"

namespace glia {
namespace {

// Every common note value, and steps of about a tenth between them.
constexpr std::array<int, classesOf(Field::duration)> durations{
    1,  2,   3,   4,   5,   6,   7,   8,   9,   10,  11,  12,  14,  16,  18,  20,
    22, 24,  26,  29,  32,  36,  40,  44,  48,  54,  60,  66,  72,  78,  84,  90,
    96, 108, 120, 132, 144, 168, 192, 216, 240, 288, 336, 384, 480, 576, 768, 1152};

constexpr auto nearestDurations = [] {
  std::array<int8_t, durations.back() + 1> nearest{};
  size_t found = 0;
  for (int ticks = 0; ticks <= durations.back(); ++ticks) {
    if (found + 1 < durations.size() && ticks * ticks > durations[found] * durations[found + 1]) {
      ++found;
    }
    nearest[ticks] = static_cast<int8_t>(found);
  }
  return nearest;
}();

constexpr int velocityStep = 4;

}  // namespace

Tick ticksOf(double beats) {
  constexpr double furthest = 1e12;
  return std::isnan(beats) ? 0 : std::llround(std::clamp(beats, -furthest, furthest) * beatTicks);
}

int barTicksOf(double beatsPerBar) {
  return std::clamp<Tick>(ticksOf(beatsPerBar), sixteenthTicks, 32 * beatTicks);
}

Tick onsetAfter(Tick lastOnset, int timeClass) {
  if (timeClass <= exactGaps) return lastOnset + timeClass;
  // Eight sixteenths, eight eighths, and then beats.
  const int step = timeClass - exactGaps;
  const int unit = step <= 8 ? sixteenthTicks : step <= 16 ? beatTicks / 2 : beatTicks;
  const int units = step <= 8 ? step + 8 : step <= 16 ? step : step - 8;
  return lastOnset - wrap(lastOnset, unit) + units * unit;
}

int timeClass(Tick lastOnset, Tick onset) {
  if (onset - lastOnset <= exactGaps) return std::max<Tick>(onset - lastOnset, 0);
  const auto miss = [&](int candidate) {
    return std::abs(onsetAfter(lastOnset, candidate) - onset);
  };
  int nearest = exactGaps + 1;
  while (nearest + 1 < classesOf(Field::time) && miss(nearest + 1) <= miss(nearest)) ++nearest;
  return nearest;
}

int durationClass(Tick ticks) {
  return nearestDurations[std::clamp<Tick>(ticks, 0, durations.back())];
}

int durationTicks(int durationClass) { return durations[durationClass]; }

Token tokenOf(const Note& note, Tick onset) {
  const float beats = std::max(note.beats, note.sustainedBeats);
  Token token{.onset = onset};
  token.set(Field::part, note.channel % channelCount);
  token.set(Field::pitch, note.pitch % pitchCount);
  token.set(Field::duration, beats > 0 ? durationClass(ticksOf(beats)) : unknown);
  token.set(Field::velocity, std::min<int>(note.velocity, 127) / velocityStep);
  token.set(Field::lag, std::clamp<Tick>(ticksOf(note.beat) - onset, 0, maxLag));
  return token;
}

Note noteOf(const Token& token) {
  const auto beats = static_cast<float>(beatsOf(durationTicks(token[Field::duration])));
  return {.beat = beatsOf(token.onset + token[Field::lag]),
          .beats = beats,
          .sustainedBeats = beats,
          .pitch = static_cast<uint8_t>(token[Field::pitch]),
          .velocity = static_cast<uint8_t>(token[Field::velocity] * velocityStep + 2),
          .channel = static_cast<uint8_t>(token[Field::part])};
}

std::vector<Token> tokenize(const Piece& piece) {
  std::vector<Token> tokens;
  tokens.reserve(piece.notes.size());
  for (const Note& note : piece.notes) {
    const Tick tick = ticksOf(note.beat);
    const bool inChord = !tokens.empty() && tick - tokens.back().onset <= maxLag;
    tokens.push_back(tokenOf(note, inChord ? tokens.back().onset : tick));
    // In a finished piece a length of 0 is a very short note.
    if (tokens.back()[Field::duration] == unknown) tokens.back().set(Field::duration, 0);
  }
  if (tokens.empty()) return tokens;

  std::sort(tokens.begin(), tokens.end(), [](const Token& left, const Token& right) {
    return std::tuple(left.onset, left[Field::part], -left[Field::pitch], left.classes) <
           std::tuple(right.onset, right[Field::part], -right[Field::pitch], right.classes);
  });
  const Tick first = tokens.front().onset;
  const Tick silence = first - wrap(first, barTicksOf(piece.metre.beatsPerBar()));
  for (Token& token : tokens) token.onset -= silence;
  labelChords(tokens);
  return tokens;
}

}  // namespace glia
