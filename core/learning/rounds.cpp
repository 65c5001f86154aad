// Training and judging the candidates of pruning and growth.
#include "core/learning/rounds.h"

#include <algorithm>
#include <numeric>

#include "core/learning/mlp_training.h"
#include "core/learning/scoring.h"

namespace glia {
namespace {

bool haveSameUnits(const Encoding& now, const Encoding& before) {
  std::vector<int> same(before.units());
  std::iota(same.begin(), same.end(), 0);
  return now.originsIn(before) == same;
}

float varianceOfTargets(const Examples& examples) {
  std::vector<double> means(examples.targetUnits);
  const std::vector<float>& targets = examples.targets;
  for (size_t at = 0; at < targets.size(); ++at) means[at % means.size()] += targets[at];
  double squares = 0;
  for (size_t at = 0; at < targets.size(); ++at) {
    squares += std::pow(targets[at] - means[at % means.size()] / examples.rows, 2);
  }
  return static_cast<float>(squares / examples.rows);
}

}  // namespace

Table fitGently(Mlp& network, const Table& table, const TrainingSettings& settings) {
  const Encoding inputs = network.inputs;
  const Encoding targets = network.targets;
  Table split = fitToTable(network, table, settings);
  if (!network.fresh && haveSameUnits(network.inputs, inputs) &&
      haveSameUnits(network.targets, targets)) {
    network.inputs = inputs;
    network.targets = targets;
  }
  return split;
}

Exercise::Exercise(const Mlp& network, const Table& table)
    : table_(table),
      examples_(network, table),
      classes_(network.classifies() ||
               (rows() > handfulOfExamples && evaluate(network, table).accuracy.has_value())),
      variance_(varianceOfTargets(examples_)) {}

std::pair<Exercise, Exercise> Exercise::split(const Mlp& network, int part, int count,
                                              uint64_t seed) const {
  std::vector<size_t> order(rows());
  std::iota(order.begin(), order.end(), 0);
  Random(seed).shuffle(order);
  std::vector<size_t> kept;
  std::vector<size_t> held;
  for (int at = 0; at < rows(); ++at) (at % count == part ? held : kept).push_back(order[at]);
  const auto with = [&](const std::vector<size_t>& chosen) {
    Exercise some(network, table_.withRows(chosen));
    some.classes_ = classes_;
    some.variance_ = variance_;
    return some;
  };
  return {with(kept), with(held)};
}

float Exercise::error(const Mlp& network) const {
  if (classes_) return static_cast<float>(1 - evaluate(network, table_).accuracy.value_or(0));
  return std::sqrt(loss(network) / (variance_ > 0 ? variance_ : 1));
}

float Exercise::loss(const Mlp& network) const {
  constexpr int batch = 96;
  constexpr float leastProbability = 1e-12F;
  MlpPass pass(network, batch);
  double sum = 0;
  for (int first = 0; first < rows(); first += batch) {
    const int count = std::min(batch, rows() - first);
    copy(examples_.input(first, count), pass.units(0).rowRange(0, count));
    pass.forward(network, count);
    for (int at = 0; at < count; ++at) {
      const float* output = pass.output()[at];
      if (network.classifies()) {
        sum -= std::log(std::max(output[examples_.classes[first + at]], leastProbability));
        continue;
      }
      for (int unit = 0; unit < examples_.targetUnits; ++unit) {
        sum += std::pow(output[unit] - examples_.target(first + at)[unit], 2);
      }
    }
  }
  return static_cast<float>(sum / rows());
}

Rounds::Rounds(Mlp& network, const TrainingSettings& settings, TrainingMonitor& monitor)
    : network_(network),
      settings_(settings),
      monitor_(monitor),
      random_(settings.seed.value_or(1)) {}

TrainingSettings Rounds::settingsOfEach() const {
  TrainingSettings each = settings_;
  each.seconds = each.pace = std::nullopt;
  each.singleStep = false;
  each.validation = 0;
  return each;
}

void Rounds::train(Mlp& candidate, const Exercise& exercise, float effort) {
  const TrainingSettings each = settingsOfEach();
  MlpRecipe recipe = recipeFor(candidate, exercise.rows(), each);
  recipe.seed = random_.bits();
  if (!each.epochs && recipe.plan.epochs) {
    recipe.plan.epochs = static_cast<int>(std::ceil(effort * *recipe.plan.epochs));
  }
  if (!candidate.fresh) recipe.plan.restarts = 0;
  candidate.fresh = false;
  const Activation top = candidate.layers.back().activation;  // a perceptron stays one
  Backpropagation rule(candidate, exercise.examples(), recipe);
  runTraining(rule, recipe.plan, *this);
  candidate.layers.back().activation = top;
}

void Rounds::show(const Mlp& candidate) {
  network_ = candidate;
  monitor_.publish(network_);
  if (settings_.pace > 0) monitor_.pause(*settings_.pace);
}

void Rounds::finish(float loss) { monitor_.report({monitor_.cancelled() ? share_ : 1, loss}); }

bool Rounds::cancelled() {
  return monitor_.cancelled() ||
         (settings_.seconds && stopwatch_.seconds() > *settings_.seconds * allowed_);
}

void Rounds::warn(const std::string& line) {
  if (!std::exchange(warned_, true)) monitor_.warn(line);
}

}  // namespace glia
