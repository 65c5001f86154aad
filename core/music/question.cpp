// From outputs to logits, and back for the gradient.
#include "core/music/question.h"

#include <algorithm>

namespace glia {
namespace {

// A tally enters twice: as "has it come up at all", and as "how often".
struct Familiarity {
  float known, common;
};
const auto familiarities = [] {
  std::array<Familiarity, 256> table{};
  for (size_t index = 0; index < table.size(); ++index) {
    const auto count = static_cast<float>(index);
    table[index] = {count / (count + 0.5F), 0.3F * std::log1p(count)};
  }
  return table;
}();

// Blocks of a fixed size are what compilers turn into vector code at -O2.
void addTo(float* __restrict to, const float* __restrict from, int count) {
  constexpr int block = 4;
  for (; count >= block; count -= block, to += block, from += block) {
    for (int index = 0; index < block; ++index) to[index] += from[index];
  }
  for (int index = 0; index < count; ++index) to[index] += from[index];
}

}  // namespace

void Question::begin(Field field, const Tally& tally) {
  field_ = field;
  tally_ = tally;
  clues = {};
  outputs_ = logitCount() + 2;
  votes_ = 0;
  slices_.clear();
  spans_.clear();
}

void Question::addTable(int first, int count) {
  const int output = takeOutputs(count);
  const int begin = std::max(first, 0);
  const int end = std::min(first + count, classesOf(field_));
  if (begin >= end) return;
  slices_.add({static_cast<int16_t>(output + begin - first), static_cast<int16_t>(begin),
               static_cast<int16_t>(end - begin)});
}

void Question::addCycle(int first, int count, int period, int phase) {
  const int output = takeOutputs(period);
  for (; count > 0; phase = 0) {
    const int run = std::min(count, period - phase);
    slices_.add({static_cast<int16_t>(output + phase), static_cast<int16_t>(first),
                 static_cast<int16_t>(run)});
    first += run;
    count -= run;
  }
}

void Question::addSpan(int output, int first, int last, float weight) {
  if (first > last) return;
  spans_.add({static_cast<int16_t>(output), static_cast<uint8_t>(first), static_cast<uint8_t>(last),
              weight});
}

void Question::findLogits(const float* outputs, float trust, float* logits) const {
  const int count = logitCount();
  const float known = outputs[count];
  const float common = outputs[count + 1];
  for (int index = 0; index < count; ++index) {
    const Familiarity familiarity = familiarities[tally_[index]];
    logits[index] = outputs[index] + known * familiarity.known + common * familiarity.common;
  }
  for (const Slice& slice : slices_) {
    addTo(logits + slice.first, outputs + slice.output, slice.count);
  }
  for (int number = 0; number < spans_.size(); ++number) {
    const Span& span = spans_[number];
    const float score = outputs[span.output] * span.weight * (number < votes_ ? trust : 1);
    for (int index = span.first; index <= span.last; ++index) logits[index] += score;
  }
  if (field_ != Field::pitch) return;
  for (int c = 0; c < pitchCount; c += octave) {
    addTo(logits + c, logits + pitchClassLogits, std::min(octave, pitchCount - c));
  }
}

void Question::findGradient(float* deltas, float* outputGradient) const {
  if (field_ == Field::pitch) {
    std::fill_n(deltas + pitchClassLogits, octave, 0.0F);
    for (int c = 0; c < pitchCount; c += octave) {
      addTo(deltas + pitchClassLogits, deltas + c, std::min(octave, pitchCount - c));
    }
  }
  const int count = logitCount();
  std::copy_n(deltas, count, outputGradient);
  std::fill(outputGradient + count, outputGradient + outputs_, 0.0F);
  Familiarity sum{};
  for (int index = 0; index < count; ++index) {
    sum.known += deltas[index] * familiarities[tally_[index]].known;
    sum.common += deltas[index] * familiarities[tally_[index]].common;
  }
  outputGradient[count] = sum.known;
  outputGradient[count + 1] = sum.common;
  for (const Slice& slice : slices_) {
    addTo(outputGradient + slice.output, deltas + slice.first, slice.count);
  }
  for (const Span& span : spans_) {
    float delta = 0;
    for (int index = span.first; index <= span.last; ++index) delta += deltas[index];
    outputGradient[span.output] += span.weight * delta;
  }
}

}  // namespace glia
