// Bends the model's distribution of one field to the steering and to the piece's own habits.
#pragma once

#include "core/music/model_runner.h"
#include "core/music/steering.h"

namespace glia {

struct Shaping {
  const Steering& steering;
  const Context& context;
  MusicStyle style;
  Tick from = 0;  // what the time classes are measured from

  // `next` has the fields before this one. The result sums to 1.
  void apply(Field field, const Token& next, Distribution& probabilities) const;

 private:
  void leanTime(Distribution& scores) const;
  void leanPart(Distribution& scores) const;
  void leanPitch(const Token& next, Distribution& scores) const;
  void breakLoop(const Token& next, Distribution& scores) const;
  void leanLag(Distribution& scores) const;
  bool keepsExact() const;
};

}  // namespace glia
