// One music model running over one piece, a note at a time. Only the constructor allocates.
#pragma once

#include "core/music/context.h"
#include "core/music/music_model.h"

namespace glia {

using Distribution = std::array<float, maxClasses>;

class ModelRunner {
 public:
  ModelRunner();

  const MusicModel* model() const { return model_; }
  // Returns whether its state is of no use to this model, so that it must hear the past again.
  bool follow(const MusicModel* model);
  void reset();

  void hear(const Inputs& inputs);
  // In place of the last inputs.
  void hearInstead(const Inputs& inputs);

  // A note's questions come after beginNote(), in the order of the fields, and each gets one of
  // the other two calls.
  void beginNote();
  void skip(const Question& question);
  void answer(const Question& question, float trust, Distribution& probabilities);

 private:
  const MusicModel* model_ = nullptr;
  uint32_t lineage_ = 0;  // kept here, since the last model may be gone when the next one comes
  RecurrentState state_;
  Matrix stateBefore_, embedded_, sums_, hidden_, outputs_, logits_;
};

}  // namespace glia
