// One update, the running average, and validation.
#include "core/music/music_learner.h"

#include <algorithm>

namespace glia {

size_t MusicLesson::notes() const {
  size_t count = 0;
  for (const Passage& passage : training) count += passage.size();
  return count;
}

int MusicLesson::updatesPerEpoch() const { return (notes() - 1) / (streams * steps) + 1; }

MusicLearner::MusicLearner(MusicModel& model, const MusicLesson& lesson)
    : average_(model),
      latest_(model),
      updatesPerEpoch_(lesson.updatesPerEpoch()),
      dropout_(lesson.dropout),
      random_(lesson.seed),
      batch_(lesson.streams, MusicLesson::steps),
      feeder_(lesson.training, lesson.streams, random_.bits()),
      passes_(model, batch_),
      optimizer_(lesson.optimizer) {
  passes_.enrol(latest_, optimizer_);
  if (lesson.validation.empty()) return;
  heldOut_.emplace(lesson.validation, lesson.streams);
  heldOutPasses_.emplace(model, batch_);
}

std::vector<std::span<float>> MusicLearner::weights() {
  std::vector<std::span<float>> all;
  for (Matrix* matrix : average_.matrices()) all.push_back(matrix->storage());
  return all;
}

float MusicLearner::update(int /*index*/, float rate) {
  const int notes = feeder_.fill(batch_);
  const double loss = passes_.findGradient(latest_, batch_, dropout_, random_);
  optimizer_.step(rate);
  updateAverage();
  return static_cast<float>(loss / notes);
}

// The average reaches back over a fixed share of the updates so far. Once that is long, a sample
// of the updates will do.
void MusicLearner::updateAverage() {
  const float reach = 0.1F * static_cast<float>(++updates_);
  const int every = reach < 16 ? 1 : 4;
  if (updates_ % every != 0) return;
  const float share = every / std::max(reach, 1.0F);
  const auto latest = latest_.matrices();
  const auto average = average_.matrices();
  for (size_t index = 0; index < latest.size(); ++index) {
    kernels().addScaled(*average[index], -share, *average[index]);
    kernels().addScaled(*latest[index], share, *average[index]);
  }
}

std::optional<float> MusicLearner::validate() {
  if (!heldOut_ || !heldOutPasses_) return {};
  heldOut_->rewind();
  double loss = 0;
  int64_t notes = 0;
  while (const int given = heldOut_->fill(batch_)) {
    loss += heldOutPasses_->findLoss(average_, batch_);
    notes += given;
  }
  return static_cast<float>(loss / static_cast<double>(notes));
}

}  // namespace glia
