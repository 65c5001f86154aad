// Ranks the chords that hold the melody note, voices the best few, and takes the cheapest.
#include "core/music/harmonizer.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace glia {
namespace {

constexpr int chordsVoiced = 4;
constexpr float voicingWeight = 0.25F;
constexpr float decisive = 100;

// The notes of the key, with a minor key's leading note.
int notesOf(Key key) { return key.scale() | pitchClassBit(key.tonic + 11); }

Chord tonicOf(Key key) { return {key.tonic, key.minor ? Quality::minor : Quality::major}; }

}  // namespace

void Harmonizer::reset() {
  keyFinder_ = {};
  closing_ = false;
  last_.reset();
}

void Harmonizer::setKey(std::optional<Key> key) { givenKey_ = key; }
Key Harmonizer::key() const { return givenKey_.value_or(keyFinder_.key()); }
void Harmonizer::cadence() { closing_ = true; }

// What the network cannot know: the key and chord that the user gave, and that the end is near.
float Harmonizer::chordCost(const Chord& chord, int melody, const Steering& steering) const {
  const Key home = key();
  const unsigned added = chord.pitchClasses() & ~pitchClassBit(melody);
  float cost = (givenKey_ ? 2.5F : 1.5F) * std::popcount(added & ~notesOf(home));
  // The network takes its own chords for evidence, and would wander off without a pull to the
  // primary ones.
  const int degree = wrap(chord.root - home.tonic, octave);
  const float primary = last_ ? 1.0F : 2;
  cost += degree == 0 ? 0 : degree == 7 || degree == 5 ? primary / 2 : primary;
  if (chord.intervals().size() > 3) cost += 0.5F;

  if (steering.scale != 0) cost += decisive * std::popcount(added & ~steering.scale);
  if (steering.chord != 0)
    cost += decisive * std::popcount(added ^ (steering.chord & ~pitchClassBit(melody) & 0xfffU));
  // Any phrase may end on the keynote, and the past cannot tell which will.
  const bool keynote = givenKey_ && melody % octave == home.tonic;
  if (keynote && chord == tonicOf(home)) cost -= decisive / 4;
  if (closing_ && chord == tonicOf(home)) cost -= 8 * decisive;
  if (closing_ && degree == 7 &&
      (chord.quality == Quality::major || chord.quality == Quality::dominant7)) {
    cost -= 4 * decisive;
  }
  return cost;
}

Voicing Harmonizer::harmonize(const Note& melody, Predictor& predictor, const Steering& steering,
                              Random& random) {
  // The network knows four-part writing with a voice to each of the first four parts.
  Note note = melody;
  note.channel = 0;
  const bool onBeat = std::abs(note.beat - std::round(note.beat)) < 0.125;
  keyFinder_.hear(note.pitch, !last_ ? 1.5F : onBeat ? 1 : 0.3F);
  const auto probabilities = predictor.chordsUnder(note);

  std::array<std::pair<float, int>, otherChord> ranking;
  const float whim = std::max(steering.pitchTemperature - 1, 0.0F);
  for (int index = 0; index < otherChord; ++index) {
    float cost = chordCost(chordHolding(note.pitch, index), note.pitch, steering) -
                 std::log(probabilities[index] + 1e-4F);
    // Gumbel noise turns taking the best into drawing.
    if (whim > 0) cost += whim * std::log(-std::log(random.uniform(1e-6F, 0.999999F)));
    ranking[index] = {cost, index};
  }
  std::partial_sort(ranking.begin(), ranking.begin() + chordsVoiced, ranking.end());

  VoicedChord best{.cost = std::numeric_limits<float>::infinity()};
  bool closes = false;
  for (const auto& [cost, index] : std::span(ranking).first(chordsVoiced)) {
    if (cost >= best.cost) break;
    const Chord chord = chordHolding(note.pitch, index);
    const bool final = closing_ && chord == tonicOf(key());
    VoicedChord voiced = leadVoices({chord, note.pitch, key(), last_, steering.low, final});
    voiced.cost = cost + voicingWeight * voiced.cost;
    if (voiced.cost >= best.cost) continue;
    best = voiced;
    closes = final;
  }
  if (closes) closing_ = false;

  for (const int pitch : best.voices) {
    note.pitch = static_cast<uint8_t>(pitch);
    if (pitch >= 0) predictor.observe(note);
    ++note.channel;
  }
  return take(best.voices);
}

Voicing Harmonizer::close() {
  closing_ = false;
  const int melody = last_ ? (*last_)[0] : 72 + key().tonic;
  return take(leadVoices({tonicOf(key()), melody, key(), last_, 0, true}).voices);
}

Voicing Harmonizer::take(const FourParts& voices) {
  last_ = voices;
  return {voices[1], voices[2], voices[3]};
}

}  // namespace glia
