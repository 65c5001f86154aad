// The training loop. A run is one or more tries; a try is epochs of updates, with checkpoints at
// which the weights are judged and the best are copied aside.
#include "core/learning/training_loop.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/denormals.h"
#include "core/stopwatch.h"
#include "core/text.h"

namespace glia {
namespace {

using End = TrainingResult::End;

constexpr float infinity = std::numeric_limits<float>::infinity();
// A tiny network's update takes no longer than a checkpoint or a look at the clock, so both are
// spaced out: by a number of updates, and by a number of weights updated.
constexpr int checkpointUpdates = 32;
constexpr size_t pollWeights = 16384;
// The loss has stopped falling when it has not lost this share in this many updates.
constexpr float plateauShare = 0.01F;
constexpr int plateauUpdates = 400;
// Weights or a loss beyond these are on their way to infinity.
constexpr float largestWeight = 1e15F;
constexpr float largestLoss = 1e30F;
// An epoch's loss this many times the first one is divergence too, though it is still finite.
constexpr float explosion = 1e4F;

using Weights = std::vector<std::span<float>>;

bool areSound(const Weights& weights) {
  int wild = 0;
  for (const auto part : weights) {
    for (const float weight : part) wild |= !(std::abs(weight) < largestWeight);
  }
  return wild == 0;
}

struct Checkpoint {
  std::vector<float> values;
  float loss = infinity;
  std::optional<float> validationLoss;

  float score() const { return validationLoss.value_or(loss); }

  void take(const Weights& weights) {
    values.clear();
    for (const auto part : weights) values.insert(values.end(), part.begin(), part.end());
  }

  void putBack(const Weights& weights) const {
    const float* next = values.data();
    for (const auto part : weights) {
      std::copy_n(next, part.size(), part.begin());
      next += part.size();
    }
  }
};

struct Mean {
  double sum = 0;
  int count = 0;

  void add(float value) {
    sum += value;
    ++count;
  }
  float take() { return static_cast<float>(std::exchange(sum, 0) / std::exchange(count, 0)); }
};

class Run {
 public:
  Run(Learner& learner, const TrainingPlan& plan, TrainingMonitor& monitor)
      : learner_(learner), plan_(plan), monitor_(monitor) {}

  TrainingResult train() {
    Checkpoint best;
    for (;; ++result_.restarts) {
      const bool again = runTry();
      if (best.values.empty() || try_.kept.score() < best.score()) best = std::move(try_.kept);
      if (!again) break;
      learner_.restart();
    }
    best.putBack(weights_);
    result_.loss = std::isfinite(best.loss) ? best.loss : firstLoss_;
    result_.validationLoss = best.validationLoss;
    if (result_.end == End::diverged) {
      monitor_.warn(
          formatted("training diverged at update {} and kept its last good weights: "
                    "try a learnrate below {:g}",
                    result_.updates, plan_.learnRate));
    } else if (result_.updates > 0) {
      const float share = result_.end == End::cancelled ? shownShare_ : 1;
      monitor_.report({share, result_.loss, result_.validationLoss});
    }
    return result_;
  }

 private:
  struct Try {
    Checkpoint kept;
    Mean losses;  // since the last checkpoint
    double startSeconds = 0;
    int epoch = 0, keptEpoch = 0;
    int64_t updates = 0, plateauStart = 0;
    float plateauLoss = infinity;
    bool stuck = false;
  };

  // Returns whether another try should follow.
  bool runTry() {
    weights_ = learner_.weights();
    try_ = {.startSeconds = seconds_};
    try_.kept.take(weights_);
    pollEvery_ = std::clamp<size_t>(pollWeights / (try_.kept.values.size() + 1), 1, 16);
    if (plan_.pace > 0) pollEvery_ = 1;
    timeShare_ = 0;

    std::optional<End> end;
    if (plan_.epochs == 0 || plan_.seconds == 0.0F) end = End::limit;
    if (plan_.singleStep) end.reset();
    if (monitor_.cancelled()) end = End::cancelled;
    while (!end) end = runEpoch();
    if (end != End::diverged && try_.losses.count > 0 && checkpoint(true) == End::diverged) {
      end = End::diverged;
    }
    result_.end = *end;
    const bool mayRestart = (end == End::limit || end == End::patience) && timeShare_ < 1;
    return mayRestart && try_.updates > 0 && (try_.stuck || isStuck(try_.kept.loss));
  }

  std::optional<End> runEpoch() {
    const int updates = learner_.beginEpoch();
    const double shareOfUpdate = plan_.epochs ? 1.0 / updates / *plan_.epochs : 0;
    for (int index = 0; index < updates; ++index) {
      const double done = (static_cast<double>(try_.epoch) * updates + index + 0.5) * shareOfUpdate;
      const auto share = static_cast<float>(std::max(done, timeShare_));
      if (const auto end = update(index, share)) return end;
      if (try_.losses.count == plan_.validateEvery && index + 1 < updates) {
        if (const auto end = checkpoint(false)) return end;
      }
    }
    ++result_.epochs;
    if (learner_.solved()) return End::goal;
    if (++try_.epoch == plan_.epochs) return End::limit;
    const bool due = validates_ || plan_.pace > 0 || try_.losses.count >= checkpointUpdates;
    return due ? checkpoint(false) : std::nullopt;
  }

  std::optional<End> update(int index, float share) {
    const float loss = learner_.update(index, rateAt(share));
    ++try_.updates;
    ++result_.updates;
    if (!(std::abs(loss) < largestLoss)) return End::diverged;
    if (result_.updates == 1) firstLoss_ = loss;
    try_.losses.add(loss);
    recent_.add(loss);
    if (plan_.singleStep) return End::limit;
    if (--untilPoll_ > 0) return {};
    untilPoll_ = pollEvery_;
    return poll(share);
  }

  float rateAt(float share) const {
    if (plan_.singleStep) return plan_.learnRate;
    if (share < plan_.warmUp) return plan_.learnRate * std::max(share / plan_.warmUp, 0.01F);
    const float fallen = (share - plan_.warmUp) / (1 - plan_.warmUp);
    return plan_.learnRate * (1 - fallen * (1 - plan_.finalRate));
  }

  std::optional<End> poll(float share) {
    if (monitor_.due()) {
      if (!areSound(weights_)) return End::diverged;
      shownShare_ = std::max(shownShare_, share);
      monitor_.report({shownShare_, recent_.take(), latestValidation_});
      if (plan_.publishes) monitor_.publish(learner_.network());
    }
    if (plan_.pace > 0) monitor_.pause(plan_.pace);
    if (monitor_.cancelled()) return End::cancelled;
    if (!plan_.seconds) return {};
    seconds_ = stopwatch_.seconds();
    timeShare_ = (seconds_ - try_.startSeconds) / (*plan_.seconds - try_.startSeconds);
    return timeShare_ < 1 ? std::nullopt : std::optional(End::limit);
  }

  std::optional<End> checkpoint(bool last) {
    const float loss = try_.losses.take();
    if (!areSound(weights_) || loss > explosion * std::max(std::abs(firstLoss_), 1.0F)) {
      return End::diverged;
    }
    if (validates_) latestValidation_ = learner_.validate();
    validates_ = latestValidation_.has_value();
    if (validates_ && !std::isfinite(*latestValidation_)) return End::diverged;

    // Without validation the last weights are the best, however noisy their measured loss.
    const bool reached = plan_.goal > 0 && loss < plan_.goal;
    if (validates_ ? *latestValidation_ < try_.kept.score()
                   : last || reached || loss < try_.kept.loss) {
      try_.kept.take(weights_);
      try_.kept.loss = loss;
      try_.kept.validationLoss = latestValidation_;
      try_.keptEpoch = try_.epoch;
    }
    if (reached) return End::goal;
    if (validates_ && plan_.patience > 0 && try_.epoch - try_.keptEpoch >= plan_.patience) {
      return End::patience;
    }
    try_.stuck = isOnPlateau(loss) && isStuck(loss);
    return try_.stuck ? std::optional(End::limit) : std::nullopt;
  }

  bool isOnPlateau(float loss) {
    if (loss < try_.plateauLoss * (1 - plateauShare)) {
      try_.plateauLoss = loss;
      try_.plateauStart = try_.updates;
    }
    if (try_.updates - try_.plateauStart < plateauUpdates) return false;
    try_.plateauStart = try_.updates;
    return true;
  }

  bool isStuck(float loss) {
    return result_.restarts < plan_.restarts && !plan_.singleStep && learner_.stuck(loss);
  }

  Learner& learner_;
  const TrainingPlan& plan_;
  TrainingMonitor& monitor_;
  Weights weights_;
  Try try_;
  TrainingResult result_;
  Stopwatch stopwatch_;
  double seconds_ = 0, timeShare_ = 0;
  int pollEvery_ = 1, untilPoll_ = 1;
  Mean recent_;  // since the last report
  float firstLoss_ = 0, shownShare_ = 0;
  bool validates_ = true;  // until the learner says otherwise
  std::optional<float> latestValidation_;
};

}  // namespace

TrainingPlan TrainingPlan::overriddenBy(const TrainingSettings& settings) const {
  TrainingPlan plan = *this;
  if (settings.epochs || settings.seconds) {
    plan.epochs = settings.epochs;
    plan.seconds = settings.seconds;
  }
  plan.learnRate = settings.learnRate.value_or(learnRate);
  plan.patience = settings.patience.value_or(patience);
  plan.restarts = settings.restarts.value_or(restarts);
  plan.pace = settings.pace.value_or(pace);
  plan.singleStep = settings.singleStep;
  return plan;
}

TrainingResult runTraining(Learner& learner, const TrainingPlan& plan, TrainingMonitor& monitor) {
  const FlushDenormals flush;
  return Run(learner, plan, monitor).train();
}

}  // namespace glia
