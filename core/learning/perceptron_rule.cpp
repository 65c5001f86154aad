// The perceptron rule, and passes of it through a table.
#include "core/learning/perceptron_rule.h"

#include <algorithm>

#include "core/error.h"
#include "core/learning/examples.h"

namespace glia {

bool PerceptronRule::apply(Dense& layer, const float* input, const float* targets,
                           float* errors) const {
  bool wrong = false;
  // `errors` first holds the outputs: 1 where the net input is over the threshold.
  layer.forward({input, 1, layer.inputs(), 0}, {errors, 1, layer.outputs(), 0});
  for (int unit = 0; unit < layer.outputs(); ++unit) {
    const float error = errors[unit] = targets[unit] - errors[unit];
    if (error == 0) continue;
    wrong = true;
    for (int link = 0; link < layer.inputs(); ++link) {
      if (!layer.isPruned(link, unit)) layer.weights[link][unit] += rate * input[link] * error;
    }
    // The threshold is the weight of one more link, whose input is always -1.
    if (learnsThreshold && !layer.isPruned(layer.inputs(), unit))
      layer.bias[0][unit] += rate * error;
  }
  return wrong;
}

namespace {

constexpr int mostEpochs = 1000;
constexpr double mostLinkUpdates = 4e9;  // some seconds

class Passes : public Learner {
 public:
  Passes(Perceptron& network, const Table& table, bool learnsThreshold, bool singleStep)
      : network_(network),
        examples_(network, table),
        learnsThreshold_(learnsThreshold),
        first_(singleStep ? static_cast<int>(network.stepsTaken++ % table.rows()) : 0),
        oneHot_(examples_.targetUnits),
        errors_(1, examples_.targetUnits) {}

  const Network& network() override { return network_; }
  std::vector<std::span<float>> weights() override {
    return {network_.layer().weights.storage(), network_.layer().bias.storage()};
  }
  int beginEpoch() override { return examples_.rows; }
  bool solved() override { return rightInARow_ >= examples_.rows; }

  float update(int index, float rate) override {
    const int row = first_ + index;
    if (network_.classifies()) {
      std::fill(oneHot_.begin(), oneHot_.end(), 0.0F);
      oneHot_[examples_.classes[row]] = 1;
    }
    const bool wrong = PerceptronRule{rate, learnsThreshold_}.apply(
        network_.layer(), examples_.input(row).data,
        network_.classifies() ? oneHot_.data() : examples_.target(row), errors_[0]);
    rightInARow_ = wrong ? 0 : rightInARow_ + 1;
    return wrong ? 1 : 0;
  }

  int first() const { return first_; }
  std::span<const float> errors() const { return errors_.row(0); }

 private:
  Perceptron& network_;
  Examples examples_;
  bool learnsThreshold_;
  int first_;
  int rightInARow_ = 0;
  std::vector<float> oneHot_;
  Matrix errors_;
};

std::vector<Event> explainUpdate(const Perceptron& network, std::span<const float> errors) {
  constexpr size_t mostWeightsTold = 1024;
  std::vector<Event> events;
  if (network.links() <= mostWeightsTold) events = describeWeights(network);
  Event& error = *events.insert(events.begin(), {"error"});
  for (const float value : errors) error.values.emplace_back(static_cast<double>(value));
  return events;
}

void checkTargets(const Table& table, const Encoding& targets) {
  for (int at = 0; at < targets.columns(); ++at) {
    for (size_t row = 0; row < table.rows() && !targets.fields()[at].categorical(); ++row) {
      const float target = table.row(row)[table.inputs() + at].number;
      if (target == 0 || target == 1) continue;
      throw Error("a perceptron's targets are 0, 1 or labels, but row {} has {}; try task classify",
                  row, target);
    }
  }
}

}  // namespace

TrainingResult trainPerceptron(Perceptron& network, const Table& table,
                               const TrainingSettings& settings, bool learnsThreshold,
                               TrainingMonitor& monitor) {
  TrainingSettings unscaled = settings;
  unscaled.scaling = false;
  const Table split = fitToTable(network, table, unscaled);
  checkTargets(split, network.targets);
  // Even if every target was 1, a unit that does not fire says 0.
  auto fields = network.targets.fields();
  for (auto& field : fields) field.low = 0, field.high = 1;
  network.targets = Encoding(std::move(fields));
  network.fresh = false;

  const double affordable =
      mostLinkUpdates / static_cast<double>(split.rows() * network.links() + 1);
  const TrainingPlan plan =
      TrainingPlan{.epochs = static_cast<int>(std::clamp<double>(affordable, 5, mostEpochs)),
                   .learnRate = defaultPerceptronRate,
                   .warmUp = 0,
                   .finalRate = 1}
          .overriddenBy(settings);
  Passes passes(network, split, learnsThreshold, settings.singleStep);
  const TrainingResult result = runTraining(passes, plan, monitor);
  if (settings.singleStep) {
    monitor.tell({"example", {static_cast<double>(passes.first())}});
    for (const Event& event : explainUpdate(network, passes.errors())) monitor.tell(event);
  } else if (result.end != TrainingResult::End::cancelled) {
    monitor.tell({"converged", {passes.solved() ? 1.0 : 0.0}});
    // Whoever sets a limit means to stop there.
    if (!passes.solved() && !settings.epochs && !settings.seconds) {
      monitor.warn(
          formatted("did not converge in {} epochs: no straight line seems to separate "
                    "these examples",
                    result.epochs));
    }
  }
  return result;
}

std::vector<Event> describeWeights(const Perceptron& network) {
  std::vector<Event> events{{"weights"}, {"threshold"}};
  const Dense& layer = network.layer();
  for (int unit = 0; unit < layer.outputs(); ++unit) {
    for (int link = 0; link < layer.inputs(); ++link) {
      events[0].values.emplace_back(static_cast<double>(layer.weights[link][unit]));
    }
    events[1].values.emplace_back(static_cast<double>(network.threshold(unit)));
  }
  return events;
}

std::vector<Event> learnExample(Perceptron& network, std::span<const Value> example,
                                const PerceptronRule& rule) {
  const int inputs = network.inputs.columns();
  const int targets = network.targets.columns();
  if (std::ssize(example) != inputs + targets) {
    throw Error("{} values for {} columns ({} in, {} out)", example.size(), inputs + targets,
                inputs, targets);
  }
  const auto encoded = [](const Encoding& encoding, std::span<const Value> values) {
    std::vector<float> units(encoding.units());
    const int misfit = encoding.encode(values, units.data());
    if (misfit >= 0) throw Error("{}", encoding.misfit(misfit, values[misfit]));
    return units;
  };
  const auto input = encoded(network.inputs, example.first(inputs));
  const auto wanted = encoded(network.targets, example.last(targets));
  for (const float target : wanted) {
    if (target != 0 && target != 1)
      throw Error("a perceptron's targets are 0 or 1, not {}", target);
  }
  Matrix errors(1, network.layer().outputs());
  rule.apply(network.layer(), input.data(), wanted.data(), errors[0]);
  if (!std::isfinite(kernels().sumOfSquares(network.layer().weights) +
                     kernels().sumOfSquares(network.layer().bias))) {
    throw Error("the weights would grow too large, and stay as they were");
  }
  network.fresh = false;
  return explainUpdate(network, errors.row(0));
}

}  // namespace glia
