// What the network is asked about one field of one note, and how its outputs become logits.
//
// The first outputs score each class outright. The others score relations, such as "a third above
// the last note" or "what followed these five notes before": the question says which classes
// stand in which relation now. So one lesson serves every key, beat and piece.
#pragma once

#include <utility>

#include "core/music/key.h"
#include "core/music/short_list.h"
#include "core/music/tokens.h"

namespace glia {

// Pitch has twelve more logits, for the pitch classes, which are added to their pitches'.
constexpr int pitchClassLogits = pitchCount;
constexpr int maxLogits = maxClasses + octave;
using Tally = std::array<uint8_t, maxLogits>;  // how often each class came up lately

// Rows of an embedding. Each call to add() has a range of its own, in the order of the calls.
template <int capacity>
struct Symbols {
  ShortList<int, capacity> rows;
  int total = 0;

  void add(int value, int choices) {
    rows.add(value == unknown ? unknown : total + value);
    total += choices;
  }
};

constexpr int maxClues = 8;
constexpr int maxOutputs = 512;  // of any head

class Question {
 public:
  void begin(Field field, const Tally& tally);
  Field field() const { return field_; }

  // Facts for the head's hidden layer, which also sees those of the fields before.
  Symbols<maxClues> clues;

  // Returns the first of `count` further outputs. Every question of a field takes the same.
  int takeOutputs(int count) { return std::exchange(outputs_, outputs_ + count); }
  int outputs() const { return outputs_; }

  // logit[first + i] += output[i], for those of `count` new outputs that land on a class.
  void addTable(int first, int count);
  // The same, with `period` new outputs repeating over `count` logits, starting at `phase`.
  void addCycle(int first, int count, int period, int phase);
  // logit[first ... last] += weight × output[output]
  void addSpan(int output, int first, int last, float weight = 1);
  // Call this after adding the memory's spans, which come first.
  void endVotes() { votes_ = spans_.size(); }

  // `logits` holds maxLogits. `trust` scales the memory's votes.
  void findLogits(const float* outputs, float trust, float* logits) const;
  // The chain rule through findLogits(). `deltas` holds maxLogits, and is used up.
  void findGradient(float* deltas, float* outputGradient) const;

 private:
  struct Slice {
    int16_t output, first, count;
  };
  struct Span {
    int16_t output;
    uint8_t first, last;
    float weight;
  };

  int logitCount() const { return field_ == Field::pitch ? maxLogits : classesOf(field_); }

  Field field_ = Field::time;
  int outputs_ = 0;
  int votes_ = 0;
  Tally tally_{};
  ShortList<Slice, 16> slices_;
  ShortList<Span, 128> spans_;
};

}  // namespace glia
