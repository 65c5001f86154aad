// A music model with its passages, as the training loop wants it.
#pragma once

#include "core/learning/training_loop.h"
#include "core/music/music_passes.h"

namespace glia {

struct MusicLesson {
  static constexpr int steps = 32;  // notes of a stream in one update

  std::vector<Passage> training;
  std::vector<Passage> validation;
  int streams = 16;
  float dropout = 0;
  OptimizerOptions optimizer;
  uint64_t seed = 1;

  size_t notes() const;
  int updatesPerEpoch() const;
};

// What it shows, validates and leaves in `model` is a running average of the weights that it
// updates (Polyak averaging): good at any moment, however high the learning rate still is.
class MusicLearner : public Learner {
 public:
  MusicLearner(MusicModel& model, const MusicLesson& lesson);

  const Network& network() override { return average_; }
  std::vector<std::span<float>> weights() override;
  int beginEpoch() override { return updatesPerEpoch_; }
  float update(int index, float rate) override;
  std::optional<float> validate() override;

 private:
  void updateAverage();

  MusicModel& average_;
  MusicModel latest_;
  int updatesPerEpoch_;
  int64_t updates_ = 0;
  float dropout_;
  Random random_;
  NoteBatch batch_;
  NoteFeeder feeder_;
  MusicPasses passes_;
  Optimizer optimizer_;
  // Validation has streams and a recurrent state of its own.
  std::optional<NoteFeeder> heldOut_;
  std::optional<MusicPasses> heldOutPasses_;
};

}  // namespace glia
