// The one training loop: limits, the rate's schedule, validation, restarts and divergence.
// It heeds the clock only if `seconds` is given, so the same seed and epochs give the same bits.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/learning/monitor.h"
#include "core/learning/settings.h"

namespace glia {

// A network together with its examples and its rule for one update.
class Learner {
 public:
  virtual ~Learner() = default;

  // To publish, with the weights as they stand.
  virtual const Network& network() = 0;
  // All that update() changes. The loop checks these, keeps the best and writes them back.
  virtual std::vector<std::span<float>> weights() = 0;

  // Shuffles, and returns the number of updates in the epoch: at least 1.
  virtual int beginEpoch() = 0;
  // Update `index` of the epoch. Returns the batch's mean loss before it.
  virtual float update(int index, float rate) = 0;
  // The mean loss on the examples held out, if any are.
  virtual std::optional<float> validate() { return {}; }

  // Asked after each epoch: is nothing left to learn?
  virtual bool solved() { return false; }

  // These two matter only with `restarts`. stuck() is asked when the training loss has stopped
  // falling, or a try has ended: is this a poor minimum? restart() draws new weights, in place.
  virtual bool stuck(float /*loss*/) { return false; }
  virtual void restart() {}
};

struct TrainingPlan {
  // Training ends at the first limit met. Each restart has the epochs anew, but not the seconds.
  std::optional<int> epochs;
  std::optional<float> seconds;
  float learnRate = 0.01F;
  // The rate rises over the share `warmUp` of the budget, then falls in a line to `finalRate`
  // times itself. 0 and 1 keep it constant.
  float warmUp = 0.05F;
  float finalRate = 0;
  int patience = 0;       // epochs without a better validation loss; 0 never stops early
  int validateEvery = 0;  // updates, where an epoch is too long to wait for; 0 is once an epoch
  int restarts = 0;
  float goal = 0;  // a training loss below this is good enough to stop
  float pace = 0;
  bool publishes = true;    // offers the monitor weights on the way
  bool singleStep = false;  // one update at the full rate

  // This plan, as a rule's defaults, with what the user has set. Either limit replaces both.
  TrainingPlan overriddenBy(const TrainingSettings& settings) const;
};

struct TrainingResult {
  enum class End { limit, goal, patience, cancelled, diverged };

  End end = End::limit;
  float loss = 0;
  std::optional<float> validationLoss;
  int epochs = 0;  // completed, over all tries
  int64_t updates = 0;
  int restarts = 0;
};

// Leaves the learner with the best weights: by validation if there is any, and otherwise the last
// of the best try. After divergence it leaves the last good ones, and warns.
TrainingResult runTraining(Learner& learner, const TrainingPlan& plan, TrainingMonitor& monitor);

}  // namespace glia
