// The notes lately played, and a loop made of their last bars. Only construction allocates.
#pragma once

#include <vector>

#include "core/music/predictor.h"
#include "core/music/ring.h"

namespace glia {

constexpr int maxLoopBars = 32;

class Loop {
 public:
  static constexpr size_t capacity = 4096;  // notes

  Loop() { notes_.reserve(capacity); }

  void record(const DrawnNote& note) { history_.add(note); }
  // For when the beats are numbered anew. A loop that is held starts over at beat 0.
  void forgetHistory();

  // Holds the `length` beats before `end`, if all were recorded and they are not silent.
  bool hold(double end, double length);
  void letGo() { notes_.clear(); }
  bool holding() const { return !notes_.empty(); }

  // A place counts notes through all the passes. This is the first at `beat` or later.
  long placeAt(double beat) const;
  DrawnNote at(long place) const;
  // For this pass and all later ones.
  void replace(long place, const DrawnNote& note);

 private:
  long passOf(long place) const;

  Ring<DrawnNote, capacity> history_;
  std::vector<DrawnNote> notes_;  // timed from `start_`
  double start_ = 0;
  double length_ = 0;
};

}  // namespace glia
