// Each texture keeps the melody, and makes its accompaniment from the notes that sound under it.
#include "tools/cli/arrangements.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/music/key.h"

namespace glia::cli {
namespace {

// The channels of the starter tunes.
constexpr int bassChannel = 1;
constexpr int chordChannel = 2;
constexpr double slack = 0.01;  // beats

template <typename Item>
Item anyOf(std::initializer_list<Item> items, Random& random) {
  return items.begin()[random.below(items.size())];
}

Note noteOf(double beat, double beats, int pitch, int velocity, int channel) {
  return {.beat = beat,
          .beats = static_cast<float>(beats),
          .pitch = static_cast<uint8_t>(std::clamp(pitch, 0, pitchCount - 1)),
          .velocity = static_cast<uint8_t>(std::clamp(velocity, 1, 127)),
          .channel = static_cast<uint8_t>(channel)};
}

void warp(Piece& piece, auto&& newBeat) {
  for (Note& note : piece.notes) {
    const double end = newBeat(note.beat + note.beats);
    note.beat = newBeat(note.beat);
    note.beats = static_cast<float>(end - note.beat);
  }
  piece.beats = newBeat(piece.beats);
}

// Common time may go twice as fast, or long-short as a waltz or a jig.
void changeMetre(Piece& piece, Random& random) {
  if (piece.metre != Metre{}) return;
  const bool triple = random.chance(0.25F);
  const bool quick = random.chance(0.4F);
  if (triple) {
    warp(piece, [](double beat) {
      const double within = std::fmod(beat, 2);
      return (beat - within) * 1.5 + (within < 1 ? 2 * within : 1 + within);
    });
    piece.metre = quick ? Metre{6, 8} : Metre{3, 4};
  }
  if (quick) warp(piece, [](double beat) { return beat / 2; });
}

// Goes back some bars, as a repeat sign does.
void repeatBars(Piece& piece, Random& random) {
  const double span = anyOf({2, 4, 4, 8}, random) * piece.metre.beatsPerBar();
  const double sign = span * (1 + random.below(std::max(1.0, piece.beats / span)));
  std::vector<Note> notes;
  for (Note note : piece.notes) {
    if (note.beat < sign - slack) notes.push_back(note);
    note.beat += span;
    if (note.beat >= sign - slack) notes.push_back(note);
  }
  piece.notes = std::move(notes);
  piece.settle();
}

// The pitches under the melody that sound at some time in a span, from the bottom up: the first
// that each channel has there.
std::vector<int> harmonyAt(const Piece& piece, double beat, double beats) {
  std::vector<int> pitches;
  std::array<double, channelCount> firstOnsets;
  firstOnsets.fill(beat + beats);
  for (const Note& note : piece.notes) {
    if (note.channel == 0 || note.isDrum() || note.beat + note.beats < beat + slack) continue;
    if (note.beat > firstOnsets[note.channel] - slack) continue;
    firstOnsets[note.channel] = note.beat + 2 * slack;
    pitches.push_back(note.pitch);
  }
  std::sort(pitches.begin(), pitches.end());
  pitches.erase(std::unique(pitches.begin(), pitches.end()), pitches.end());
  return pitches;
}

// The harmony changes on each beat, or each half bar or bar.
double harmonicStep(const Piece& piece, Random& random) {
  const double bar = piece.metre.beatsPerBar();
  const double half = piece.metre.count % 2 == 0 ? bar / 2 : bar;
  return anyOf({piece.metre.unit == 8 ? half : 1.0, half, half}, random);
}

void addBlockChords(const Piece& source, Piece& piece, bool withBass, Random& random) {
  const double step = harmonicStep(source, random);
  const int drop = withBass ? 0 : anyOf({0, octave}, random);
  const int velocity = 55 + random.below(30);
  for (int index = 0; index * step < source.beats; ++index) {
    const double beat = index * step;
    const std::vector<int> harmony = harmonyAt(source, beat, step);
    for (const int pitch : harmony) {
      if (withBass && pitch == harmony.front()) {
        const int bass = pitch > 47 ? pitch - octave : pitch;
        piece.notes.push_back(noteOf(beat, step, bass, velocity + 15, bassChannel));
      } else {
        piece.notes.push_back(noteOf(beat, step, pitch - drop, velocity, chordChannel));
      }
    }
  }
}

void addBrokenChords(const Piece& source, Piece& piece, Random& random) {
  const double step = harmonicStep(source, random);
  const bool compound = std::fmod(step, 1.5) == 0;
  const double gap = compound ? 0.5 : anyOf({0.5, 0.5, 0.25, 1.0 / 3}, random);
  using Figure = std::array<size_t, 4>;
  const auto figure = anyOf<Figure>({{0, 2, 1, 2}, {0, 1, 2, 1}, {0, 1, 2, 3}}, random);
  const bool pedalled = random.chance(0.5F);
  const int drop = anyOf({0, octave}, random);
  const int velocity = 45 + random.below(30);
  for (int index = 0; index * step < source.beats; ++index) {
    const std::vector<int> harmony = harmonyAt(source, index * step, step);
    for (int place = 0; !harmony.empty() && place * gap < step - slack; ++place) {
      const size_t voice = figure[place % figure.size()];
      const int pitch =
          voice == 0 ? harmony[0] - drop : harmony[std::min(voice, harmony.size() - 1)];
      const double beats = pedalled ? step - place * gap : gap;
      piece.notes.push_back(
          noteOf(index * step + place * gap, beats, pitch, velocity, chordChannel));
    }
  }
}

// On sixteenths, and round again until the piece ends.
void addDrums(const Piece& drums, Piece& piece) {
  const double span = std::floor(drums.beats / 4) * 4;
  for (int round = 0; round * span < piece.beats; ++round) {
    for (const Note& note : drums.notes) {
      const double beat = std::round(note.beat * 4) / 4;
      if (beat >= span || round * span + beat >= piece.beats) break;
      if (note.velocity < 40) continue;
      piece.notes.push_back(
          noteOf(round * span + beat, 0.25, note.pitch, note.velocity, drumChannel));
    }
  }
}

void shuffleChannels(Piece& piece, Random& random) {
  std::array<uint8_t, channelCount> channels{};
  std::iota(channels.begin(), channels.end(), 0);
  random.shuffle(channels);
  std::swap(channels[drumChannel], *std::find(channels.begin(), channels.end(), drumChannel));
  for (Note& note : piece.notes) note.channel = channels[note.channel];
}

void dropDoubles(Piece& piece) {
  const auto key = [](const Note& note) { return std::tuple(note.beat, note.channel, note.pitch); };
  auto& notes = piece.notes;
  std::sort(notes.begin(), notes.end(), [&](auto& a, auto& b) { return key(a) < key(b); });
  notes.erase(
      std::unique(notes.begin(), notes.end(), [&](auto& a, auto& b) { return key(a) == key(b); }),
      notes.end());
}

}  // namespace

Piece rearranged(const Piece& piece, std::span<const Piece* const> beats, bool forBand,
                 Random& random) {
  enum Texture { same, melody, chords, broken, band };
  const Texture texture =
      forBand ? band
              : anyOf({same, same, melody, chords, chords, broken, broken, band, band}, random);
  Piece source = piece;
  if (texture != same && texture != band) changeMetre(source, random);
  if (random.chance(0.5F)) repeatBars(source, random);

  Piece result = source;
  if (texture != same)
    std::erase_if(result.notes, [](const Note& note) { return note.channel != 0; });
  if (texture == chords || texture == band) addBlockChords(source, result, texture == band, random);
  if (texture == broken) addBrokenChords(source, result, random);
  if (texture == band && !beats.empty() && result.metre == Metre{}) {
    addDrums(*beats[random.below(beats.size())], result);
  }
  // On one keyboard.
  if (texture != band && random.chance(0.6F)) {
    std::erase_if(result.notes, [](const Note& note) { return note.isDrum(); });
    for (Note& note : result.notes) note.channel = 0;
  }
  if (!forBand && random.chance(0.15F)) shuffleChannels(result, random);
  dropDoubles(result);
  result.settle();
  return result;
}

Piece performed(Piece piece, Random& random) {
  if (random.chance(0.7F)) {
    const double stretch = std::exp2(random.uniform(-0.5F, 1.2F));
    const double rubato = random.uniform(0, 0.2F);
    const double phrase = random.uniform(1, 3);
    warp(piece,
         [=](double beat) { return stretch * (beat + rubato * phrase * std::sin(beat / phrase)); });
  }
  const float unsteadiness = random.uniform(0.01F, 0.06F);
  const float touch = random.uniform(0.6F, 1.2F);
  const float level = random.uniform(-35, 10);
  const float unevenness = random.uniform(3, 10);
  double onset = -1;
  float early = 0, swell = 0;
  for (Note& note : piece.notes) {
    if (std::exchange(onset, note.beat) != note.beat) {
      early = unsteadiness * random.normal();
      swell = 0.95F * swell + 3 * random.normal();
    }
    note.beat = std::max(0.0, note.beat + early + 0.4 * unsteadiness * random.normal());
    note.beats *= touch * std::exp(0.2F * random.normal());
    const float velocity = note.velocity + level + swell + unevenness * random.normal();
    note.velocity = static_cast<uint8_t>(std::clamp(velocity, 1.0F, 127.0F));
  }
  piece.beats = 0;
  piece.settle();
  return piece;
}

}  // namespace glia::cli
