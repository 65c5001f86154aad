// The Boltzmann learning rule: a weight grows by how much more often its two units are on together
// with the patterns clamped than when the machine runs free.
//
// Two things make it quick. Units are counted from their means (Montavon and Müller 2012). And the
// free phase draws its samples just as a user will, annealed from noise, so that those match the
// patterns even where a chain would be slow to mix (Decelle, Furtlehner and Seoane 2021).
#include "core/learning/contrastive.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/learning/optimizer.h"

namespace glia {
namespace {

constexpr int contrastiveUpdates = 3000;
constexpr int contrastiveBatch = 32;  // and the fewest free samples for one update

// Sums weight × (unit - centre) × (unit - centre) over states, a block of them at a time.
class Correlations {
 public:
  explicit Correlations(const Boltzmann& machine)
      : pairs(machine.units(), machine.units()),
        singles(1, machine.units()),
        centres(1, machine.units()),
        machine_(machine),
        states_(block, machine.units()),
        weighted_(block, machine.units()),
        sums_(1, machine.units()) {}

  Matrix pairs;
  Matrix singles;
  Matrix centres;

  void clear() {
    pairs.clear();
    singles.clear();
  }

  // The place for one more state. A restricted machine's hidden units need not be filled in.
  std::span<float> add(float weight) {
    if (count_ == block) flush();
    weights_[count_] = weight;
    return states_.row(count_++);
  }

  void flush() {
    const View states = states_.rowRange(0, std::exchange(count_, 0));
    const View weighted = weighted_.rowRange(0, states.rows);
    if (machine_.restricted()) expectHidden(states, weighted);
    for (int row = 0; row < states.rows; ++row) {
      for (int unit = 0; unit < states.columns; ++unit) {
        weighted[row][unit] = weights_[row] * (states[row][unit] -= centres[0][unit]);
      }
    }
    kernels().product({.left = weighted,
                       .right = states,
                       .result = pairs,
                       .transposeLeft = true,
                       .accumulate = true});
    kernels().sumRows(weighted, sums_[0]);
    kernels().addScaled(sums_, 1, singles);
  }

 private:
  static constexpr int block = 128;

  // Their probabilities are known exactly, and less noisy than samples.
  void expectHidden(View states, View scratch) const {
    kernels().product({.left = states,
                       .right = machine_.weights(),
                       .result = scratch,
                       .bias = machine_.bias()[0],
                       .activation = Activation::sigmoid});
    copy(scratch.columnRange(machine_.visible(), machine_.hidden()),
         states.columnRange(machine_.visible(), machine_.hidden()));
  }

  const Boltzmann& machine_;
  Matrix states_;
  Matrix weighted_;
  Matrix sums_;
  std::array<float, block> weights_{};
  int count_ = 0;
};

class ContrastiveLearner : public Learner {
 public:
  ContrastiveLearner(Boltzmann& machine, ConstView patterns, const Annealing& annealing,
                     const TrainingSettings& settings, TrainingMonitor& monitor);

  bool exact() const { return exact_; }
  int updatesPerEpoch() const { return exact_ ? 1 : (patterns_.rows + batch_ - 1) / batch_; }

  const Network& network() override;
  std::vector<std::span<float>> weights() override { return optimizer_.weights(); }
  int beginEpoch() override;
  float update(int index, float rate) override;
  bool stuck(float loss) override { return exact_ && loss > 0.05F; }
  void restart() override;

 private:
  void countPatterns();
  double addListed(std::span<const float> cue, float weight);
  float countExactly();
  float countSamples(int first);

  Boltzmann& machine_;
  ConstView patterns_;
  Annealing annealing_;
  TrainingMonitor& monitor_;
  Sampler sampler_{machine_};
  Correlations gradient_{machine_};  // free minus clamped
  Random random_;
  Optimizer optimizer_;
  bool exact_;
  int batch_;
  Matrix weights_ = machine_.weights();
  Matrix centredBias_{1, machine_.units()};  // a unit's net input when all are at their centres
  Matrix bias_{1, machine_.units()};
  Matrix linked_{machine_.units(), machine_.units()};
  std::vector<int> order_;
  std::map<std::vector<float>, float> shares_;  // of each different pattern, if exact
};

ContrastiveLearner::ContrastiveLearner(Boltzmann& machine, ConstView patterns,
                                       const Annealing& annealing, const TrainingSettings& settings,
                                       TrainingMonitor& monitor)
    : machine_(machine),
      patterns_(patterns),
      annealing_(annealing),
      monitor_(monitor),
      random_(settings.seed.value_or(1)),
      optimizer_({.kind = settings.optimizer.value_or(OptimizerKind::adam),
                  .decay = settings.decay.value_or(0),
                  .beta2 = 0.99F}),
      exact_(sampler_.canList(machine)),
      batch_(std::min(settings.batch.value_or(contrastiveBatch), patterns.rows)),
      order_(patterns.rows) {
  std::iota(order_.begin(), order_.end(), 0);
  for (int from = 0; from < machine.units(); ++from) {
    for (int to = 0; to < machine.units(); ++to) linked_[from][to] = machine.linked(from, to);
  }
  countPatterns();
  optimizer_.add(weights_, gradient_.pairs, true, &linked_);
  optimizer_.add(centredBias_, gradient_.singles, false);
  kernels().product({.left = gradient_.centres,
                     .right = weights_,
                     .result = centredBias_,
                     .bias = machine.bias()[0]});
  if (countLinks(weights_) == 0) ContrastiveLearner::restart();
}

void ContrastiveLearner::countPatterns() {
  Matrix sums(1, patterns_.columns);
  kernels().sumRows(patterns_, sums[0]);
  fill(gradient_.centres, 0.5F);
  for (int unit = 0; unit < patterns_.columns; ++unit) {
    gradient_.centres[0][unit] = (sums[0][unit] + 0.1F) / (patterns_.rows + 0.2F);
  }
  for (int row = 0; exact_ && row < patterns_.rows; ++row) {
    const auto pattern = patterns_.row(row);
    shares_[{pattern.begin(), pattern.end()}] += 1.0F / patterns_.rows;
  }
}

// Patterns such as parity show nothing in pairs of units, and small weights find no slope there.
void ContrastiveLearner::restart() {
  const float deviation = 6.0F / machine_.visible();
  for (int from = 0; from < machine_.units(); ++from) {
    for (int to = from; to < machine_.units(); ++to) {
      const bool across = from < machine_.visible() && to >= machine_.visible();
      weights_[from][to] = across ? deviation * random_.normal() : 0;
    }
    const float centre = gradient_.centres[0][from];
    centredBias_[0][from] = std::log(centre / (1 - centre));
    if (from >= machine_.visible()) centredBias_[0][from] = deviation * random_.normal();
  }
  makeSymmetric(weights_);
  optimizer_.reset();
}

const Network& ContrastiveLearner::network() {
  kernels().product({.left = gradient_.centres, .right = weights_, .result = bias_});
  for (int unit = 0; unit < machine_.units(); ++unit) {
    bias_[0][unit] = centredBias_[0][unit] - bias_[0][unit];
  }
  machine_.setWeights(weights_, bias_);
  return machine_;
}

int ContrastiveLearner::beginEpoch() {
  if (!exact_) random_.shuffle(order_);
  return updatesPerEpoch();
}

// Adds every state that agrees with the cue, by its probability. Returns their log partition.
double ContrastiveLearner::addListed(std::span<const float> cue, float weight) {
  sampler_.clamp(cue);
  const auto probabilities = sampler_.list(machine_, 1);
  for (int state = 0; state < std::ssize(probabilities); ++state) {
    if (probabilities[state] < 1e-7F) continue;
    sampler_.writeListed(machine_, state, gradient_.add(weight * probabilities[state]));
  }
  return sampler_.logPartition();
}

float ContrastiveLearner::countExactly() {
  const double whole = addListed({}, 1);
  double divergence = 0;
  for (const auto& [pattern, share] : shares_) {
    divergence += share * (std::log(share) - (addListed(pattern, -share) - whole));
  }
  return static_cast<float>(std::max(divergence, 0.0));
}

float ContrastiveLearner::countSamples(int first) {
  const auto addState = [&](float weight) {
    const auto values = sampler_.state().values();
    std::copy(values.begin(), values.end(), gradient_.add(weight).begin());
  };
  // With the pattern clamped, a restricted machine's hidden units settle in one sweep.
  const Annealing settling{annealing_.heat, machine_.restricted() ? 1 : 12};
  const int chains = (contrastiveBatch + batch_ - 1) / batch_ * batch_;  // as many for each pattern
  double surprise = 0;
  for (int chain = 0; chain < chains && !monitor_.cancelled(); ++chain) {
    sampler_.clamp({});
    sampler_.anneal(machine_, 1, annealing_, random_);
    addState(1.0F / chains);

    sampler_.clamp(patterns_.row(order_[(first + chain % batch_) % patterns_.rows]));
    sampler_.anneal(machine_, 1, settling, random_);
    addState(-1.0F / chains);
    for (int unit = 0; unit < machine_.visible(); ++unit) {
      const float against = sampler_.state().nets()[unit] * (1 - 2 * sampler_.pattern()[unit]);
      surprise += softplus(against);
    }
  }
  return static_cast<float>(surprise / chains);
}

float ContrastiveLearner::update(int index, float rate) {
  network();
  gradient_.clear();
  const float loss = exact_ ? countExactly() : countSamples(index * batch_);
  gradient_.flush();
  makeSymmetric(gradient_.pairs);
  if (!monitor_.cancelled()) optimizer_.step(rate);
  return loss;
}

}  // namespace

TrainingResult trainBoltzmann(Boltzmann& machine, ConstView patterns, const Annealing& annealing,
                              const TrainingSettings& settings, TrainingMonitor& monitor) {
  ContrastiveLearner learner(machine, patterns, annealing, settings, monitor);
  const TrainingPlan plan{.epochs = std::max(1, contrastiveUpdates / learner.updatesPerEpoch()),
                          .learnRate = std::min(0.1F, 0.8F / std::sqrt(1.0F * machine.units())),
                          .restarts = learner.exact() ? 4 : 0,
                          .goal = learner.exact() ? 0.01F : 0};
  const TrainingResult result = runTraining(learner, plan.overriddenBy(settings), monitor);
  learner.network();
  return result;
}

}  // namespace glia
