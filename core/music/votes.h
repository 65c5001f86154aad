// What a note's precedents say about one of its fields.
#pragma once

#include <span>

#include "core/music/memory.h"
#include "core/music/question.h"

namespace glia {

class Votes {
 public:
  // Matches of 1, 2, 3, 4-5, 6-8, 9-15, 16-31 and 32 notes.
  static constexpr int levels = 8;
  static int levelOf(int matchLength);

  // Of the precedents that agree with the fields that `next` has so far. Intervals are measured
  // from `lastPitch`.
  Votes(const Memory& memory, Viewpoint viewpoint, const Memory::Entry& next, Field field,
        int lastPitch);
  // Nobody votes.
  Votes() = default;

  // 0 with no votes; else it tells the best match's level, and whether its votes agree.
  int confidence() const;
  static constexpr int confidences = 2 * levels + 1;
  // The class of the latest of the best matches, or unknown.
  int favourite() const { return favourite_; }

  // The network weighs each level. Where classes are amounts, a vote also counts for those
  // within `blur` of its own, since no performer repeats them exactly.
  void addTo(Question& question, int blur) const;
  // Prediction by partial matching (Cleary and Witten 1984): each level in turn takes the
  // probabilities so far as its escape.
  void refine(std::span<float> probabilities) const;

 private:
  struct Vote {
    uint8_t level, choice, count;
  };

  void cast(int level, int choice);

  ShortList<Vote, 24> votes_;
  std::array<uint8_t, levels> totals_{};
  int bestLevel_ = unknown;
  int favourite_ = unknown;
};

// Adds the classes that came up lately to a distribution: the order 0 of Votes::refine().
void refineByTally(const Tally& tally, std::span<float> probabilities);

}  // namespace glia
