// Everything here is a penalty in nats, so that some class is always left to draw.
#include "core/music/shaping.h"

#include <algorithm>
#include <utility>

namespace glia {
namespace {

constexpr float leastProbability = 1e-30F;
constexpr float coldest = 0.02F;
// What the music has never done stays possible, at about one time in a hundred thousand.
constexpr float unheardOf = 12;
// Rules outweigh any probability at any temperature, and each outweighs those before it together.
constexpr float weakRule = 1e4F;
constexpr float rule = 2e4F;
constexpr float strongRule = 4e4F;

constexpr int largestUsualChord = 16;
constexpr int onsetsThatShowAScore = 24;

}  // namespace

bool Shaping::keepsExact() const {
  return context.exactOnsets() >= onsetsThatShowAScore || (style.exact && context.alwaysExact());
}

void Shaping::leanTime(Distribution& scores) const {
  const Tick earliest = steering.earliest ? ticksOf(*steering.earliest) : from;
  const int gridTicks = steering.grid > 0 ? std::max(beatTicks / steering.grid, 1) : 1;
  const float inexact = keepsExact() ? unheardOf : 0;
  // The further the recent pace is from the one wanted, the harder it leans to that gap.
  // Driven far past sixteenths, a model of scores no longer knows where it is.
  const float quickest =
      style.exact ? std::min(std::log2(1.0F * sixteenthTicks), style.pace - 0.5F) : 2;
  const float wanted =
      std::max(quickest, style.pace - std::log2(std::max(steering.density, 0.01F)));
  const bool leans = steering.density != 1 && context.pace() > 0;
  const float lean = leans ? std::min(14 * std::abs(context.pace() - wanted), 16.0F) : 0;

  double before = 0, after = 0;
  for (int gap = 0; gap < classesOf(Field::time); ++gap) {
    const Tick onset = onsetAfter(from, gap);

    if (gap > 0 && !isExact(onset)) scores[gap] -= inexact;
    if (gap > 0 && onset % gridTicks != 0) scores[gap] -= rule;
    if (onset < earliest) scores[gap] -= strongRule;
    if (gap == 0 || lean == 0) continue;
    before += std::exp(scores[gap]);
    scores[gap] -= lean * std::abs(std::log2(static_cast<float>(onset - from)) - wanted);
    after += std::exp(scores[gap]);
  }
  // Leaning changes which of the allowed gaps, not how often there is one: chords must not swell.
  if (before > 0 && after > 0) scores[0] += static_cast<float>(std::log(after / before));
  const int size = from == context.lastOnset() ? context.chordSize() : 0;
  if (steering.polyphony > 0 && size >= steering.polyphony) scores[0] -= weakRule;
  // Cold, a model could add to one chord for ever.
  const int excess = std::clamp(size - largestUsualChord, 0, 30);
  scores[0] -= excess / std::clamp(steering.rhythmTemperature, coldest, 1.0F);
}

void Shaping::leanPart(Distribution& scores) const {
  const Tally& heard = context.tally(Field::part, 0);
  for (int part = 0; part < channelCount; ++part) {
    const bool known = style.parts == 0 || (style.parts >> part & 1) != 0 || heard[part] > 0;
    if (!known) scores[part] -= unheardOf;
    if (steering.parts != 0 && (steering.parts >> part & 1) == 0) scores[part] -= rule;
  }
}

void Shaping::leanPitch(const Token& next, Distribution& scores) const {
  if (next.isDrum()) return;
  const bool onBeat = wrap(next.onset + maxLag, beatTicks) <= 2 * maxLag;
  const float outsideChord = onBeat || next[Field::time] == 0 ? weakRule : 1.5F;
  for (int pitch = 0; pitch < pitchCount; ++pitch) {
    const uint16_t bit = pitchClassBit(pitch);
    if (steering.chord != 0 && (steering.chord & bit) == 0) scores[pitch] -= outsideChord;
    if (steering.scale != 0 && (steering.scale & bit) == 0) scores[pitch] -= rule;
    if (pitch < steering.low || pitch > steering.high) scores[pitch] -= strongRule;
  }
}

// The longer a repeat has run, the surer any good model is of it, and it would never end. So stale
// music gets a least chance of another pitch. That costs a true repeat little, unlike a penalty.
void Shaping::breakLoop(const Token& next, Distribution& scores) const {
  const float weariness = std::clamp((context.staleness() - 0.5F) / 0.3F, 0.0F, 1.0F);
  const float chance = 0.4F * weariness * std::clamp(2 - 2 * steering.memory, 0.0F, 1.0F);
  if (chance == 0 || next[Field::time] == 0) return;
  const int copy = context.copiedPitch(next);
  if (copy == unknown) return;
  const float score = std::exchange(scores[copy], -4 * strongRule);
  const float best = *std::max_element(scores.begin(), scores.end());
  float others = 0;
  for (const float other : scores) others += std::exp(other - best);
  const float most = best + std::log(others * (1 - chance) / chance);
  scores[copy] = score - most < weakRule / 2 ? std::min(score, most) : score;
}

void Shaping::leanLag(Distribution& scores) const {
  const float penalty = steering.grid > 0 ? rule : keepsExact() ? unheardOf : 0;
  for (int lag = 1; lag <= maxLag; ++lag) scores[lag] -= penalty;
}

void Shaping::apply(Field field, const Token& next, Distribution& probabilities) const {
  const bool pitched = field == Field::pitch || field == Field::chord;
  const float temperature =
      std::max(coldest, pitched ? steering.pitchTemperature : steering.rhythmTemperature);
  const int classes = classesOf(field);
  alignas(rowAlignment * sizeof(float)) Distribution scores{};
  for (int index = 0; index < classes; ++index) {
    scores[index] = std::log(std::max(leastProbability, probabilities[index])) / temperature;
  }
  if (field == Field::time) leanTime(scores);
  if (field == Field::part) leanPart(scores);
  if (field == Field::pitch) leanPitch(next, scores);
  if (field == Field::pitch) breakLoop(next, scores);
  if (field == Field::lag) leanLag(scores);
  kernels().softmax({scores.data(), 1, classes, maxClasses});
  probabilities = scores;
}

}  // namespace glia
