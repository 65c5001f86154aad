// Backpropagation (Rumelhart, Hinton and Williams 1986) through neurons joined in any shape.
#include "core/learning/circuit_training.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "core/learning/circuit_scaling.h"
#include "core/learning/optimizer.h"

namespace glia {
namespace {

constexpr int circuitUpdates = 3000;
constexpr int smallWork = 20'000;  // links × examples, up to which it restarts when stuck

class CircuitLearner : public Learner {
 public:
  CircuitLearner(Circuit& circuit, const Table& table, const TrainingSettings& settings,
                 TrainingMonitor& monitor);

  int updatesPerEpoch() const { return (std::ssize(training_) + batch_ - 1) / batch_; }
  float trainingLoss() { return meanLoss(training_); }
  void showOnly(size_t example) { training_.assign(1, example); }

  const Network& network() override;
  std::vector<std::span<float>> weights() override { return optimizer_.weights(); }
  int beginEpoch() override;
  float update(int index, float rate) override;
  std::optional<float> validate() override;
  bool stuck(float loss) override { return loss > 0.02F; }
  void restart() override;

 private:
  float forward(size_t example);
  void backward(float share);
  float meanLoss(std::span<const size_t> examples);
  void explain(const Circuit& before);

  Circuit& circuit_;
  const Table& table_;
  TrainingMonitor& monitor_;
  CircuitScaling scaling_;
  Random random_;
  Optimizer optimizer_;
  bool explains_;
  int batch_;
  std::vector<size_t> training_;
  std::vector<size_t> heldOut_;
  Matrix weights_;     // [unit][link], scaled
  Matrix thresholds_;  // [0][unit], scaled
  Matrix weightSlopes_;
  Matrix thresholdSlopes_;
  std::vector<float> values_;  // by node
  std::vector<float> deltas_;  // by node: the loss's slope at its output, and then at its net
};

CircuitLearner::CircuitLearner(Circuit& circuit, const Table& table,
                               const TrainingSettings& settings, TrainingMonitor& monitor)
    : circuit_(circuit),
      table_(table),
      monitor_(monitor),
      scaling_(circuit, table, settings.scaling.value_or(true)),
      random_(settings.seed.value_or(1)),
      optimizer_({.kind = settings.optimizer.value_or(settings.singleStep ? OptimizerKind::sgd
                                                                          : OptimizerKind::adam),
                  .decay = settings.decay.value_or(0),
                  .beta2 = 0.99F}),
      explains_(settings.singleStep),
      batch_(std::min<size_t>(settings.batch.value_or(32), table.rows())),
      training_(table.rows()),
      values_(circuit.nodes()),
      deltas_(circuit.nodes()) {
  std::iota(training_.begin(), training_.end(), 0);
  random_.shuffle(training_);
  const auto held = static_cast<size_t>(settings.validation.value_or(0) * table.rows());
  heldOut_.assign(training_.end() - held, training_.end());
  training_.resize(table.rows() - held);

  const auto units = circuit.units();
  int widest = 0;
  for (const auto& unit : units) widest = std::max(widest, unit.neuron.inputs());
  weights_ = weightSlopes_ = Matrix(std::ssize(units), widest);
  thresholds_ = thresholdSlopes_ = Matrix(1, std::ssize(units));
  for (int unit = 0; unit < std::ssize(units); ++unit) {
    Neuron scaled = scaling_.scaled(unit, units[unit].neuron);
    if (std::exchange(units[unit].blank, false)) scaled.randomize(random_);
    std::copy(scaled.weights.begin(), scaled.weights.end(), weights_[unit]);
    thresholds_[0][unit] = scaled.threshold;
  }
  optimizer_.add(weights_, weightSlopes_);
  optimizer_.add(thresholds_, thresholdSlopes_, false);
}

const Network& CircuitLearner::network() {
  for (int unit = 0; unit < weights_.rows(); ++unit) {
    Circuit::Unit& target = circuit_.units()[unit];
    if (!target.fixed) scaling_.unscale(unit, weights_[unit], thresholds_[0][unit], target.neuron);
  }
  return circuit_;
}

void CircuitLearner::restart() {
  for (int unit = 0; unit < weights_.rows(); ++unit) {
    Neuron drawn = circuit_.units()[unit].neuron;
    drawn.randomize(random_);
    std::copy(drawn.weights.begin(), drawn.weights.end(), weights_[unit]);
    thresholds_[0][unit] = drawn.threshold;
  }
  optimizer_.reset();
}

int CircuitLearner::beginEpoch() {
  random_.shuffle(training_);
  return updatesPerEpoch();
}

// Returns the mean squared error, and leaves output - target in the deltas of the outputs.
float CircuitLearner::forward(size_t example) {
  const auto row = table_.row(example).numbers();
  std::copy_n(row.begin(), circuit_.inputs(), values_.begin());
  circuit_.evaluate(values_);
  std::fill(deltas_.begin(), deltas_.end(), 0);
  float loss = 0;
  auto target = row.begin() + circuit_.inputs();
  for (const int node : circuit_.outputs()) {
    const float spread = scaling_.ofOutput(node - circuit_.inputs()).spread;
    deltas_[node] = (values_[node] - *target++) / spread;
    loss += deltas_[node] * deltas_[node];
  }
  return loss / circuit_.outputs().size();
}

// A neuron's delta is its slope times the weighted deltas of the neurons that it feeds, and the
// slope of the loss along a link is that delta times the link's input.
void CircuitLearner::backward(float share) {
  for (int unit = weights_.rows() - 1; unit >= 0; --unit) {
    const auto& [neuron, cords, fixed, blank, box] = circuit_.units()[unit];
    if (fixed) continue;
    const int node = circuit_.inputs() + unit;
    const float delta = deltas_[node] *= slopeAt(neuron.activation, values_[node]);
    for (const auto& [from, link] : cords) {
      const float spread = scaling_.ofLink(unit, link).spread;
      const float input = (values_[from] - scaling_.centreOf(from)) / spread;
      deltas_[from] += delta * weights_[unit][link] / spread;
      weightSlopes_[unit][link] += share * delta * input;
    }
    thresholdSlopes_[0][unit] -= share * delta;
  }
}

float CircuitLearner::update(int index, float rate) {
  network();
  fill(weightSlopes_, 0);
  fill(thresholdSlopes_, 0);
  const auto rest = std::span(training_).subspan(size_t{1} * index * batch_);
  const auto batch = rest.first(std::min<size_t>(batch_, rest.size()));
  float loss = 0;
  for (const size_t example : batch) {
    loss += forward(example);
    backward(1.0F / batch.size());
  }
  optimizer_.step(rate);
  if (explains_) explain(Circuit(circuit_));
  return loss / batch.size();
}

void CircuitLearner::explain(const Circuit& before) {
  network();
  monitor_.tell({"example", {1.0 * training_[0]}});
  for (int unit = 0; unit < weights_.rows(); ++unit) {
    if (circuit_.units()[unit].fixed) continue;
    const Neuron& was = before.units()[unit].neuron;
    const Neuron& is = circuit_.units()[unit].neuron;
    Event changes{"changes", {1.0 * unit}};
    for (int link = 0; link < is.inputs(); ++link) {
      changes.values.emplace_back(is.weights[link] - was.weights[link]);
    }
    changes.values.emplace_back(is.threshold - was.threshold);
    monitor_.tell({"activations", {1.0 * unit, values_[circuit_.inputs() + unit]}});
    monitor_.tell({"deltas", {1.0 * unit, 0 - deltas_[circuit_.inputs() + unit]}});
    monitor_.tell(changes);
  }
}

float CircuitLearner::meanLoss(std::span<const size_t> examples) {
  double loss = 0;
  for (const size_t example : examples) loss += forward(example);
  return static_cast<float>(loss / examples.size());
}

std::optional<float> CircuitLearner::validate() {
  if (heldOut_.empty()) return {};
  network();
  return meanLoss(heldOut_);
}

}  // namespace

void checkShape(const Circuit& circuit, int values) {
  const int outputs = static_cast<int>(circuit.outputs().size());
  if (circuit.links() == 0) throw Error("no [glia.neuron] in this patch has weights to learn");
  if (values != circuit.inputs() + outputs) {
    throw Error("{} values in an example, but the circuit has {} inputs and {} outputs", values,
                circuit.inputs(), outputs);
  }
}

TrainingResult trainCircuit(Circuit& circuit, const Table& table, const TrainingSettings& settings,
                            TrainingMonitor& monitor, size_t stepsTaken) {
  if (table.empty()) throw Error("there are no examples");
  checkShape(circuit, table.columns());
  std::vector<Neuron*> steps;
  for (auto& unit : circuit.units()) {
    if (unit.neuron.activation == Activation::step) steps.push_back(&unit.neuron);
  }
  const auto makeSteps = [&](Activation activation) {
    for (Neuron* neuron : steps) neuron->activation = activation;
  };
  makeSteps(Activation::sigmoid);

  CircuitLearner learner(circuit, table, settings, monitor);
  if (settings.singleStep) learner.showOnly(stepsTaken % table.rows());
  const TrainingPlan plan{.epochs = std::max(1, circuitUpdates / learner.updatesPerEpoch()),
                          .learnRate = 0.1F,
                          .restarts = circuit.links() * table.rows() <= smallWork ? 8 : 0,
                          .goal = 1e-5F};
  const TrainingResult result = runTraining(learner, plan.overriddenBy(settings), monitor);
  learner.network();
  if (steps.empty()) return result;

  const float smooth = learner.trainingLoss();
  makeSteps(Activation::step);
  if (settings.singleStep || learner.trainingLoss() > smooth) makeSteps(Activation::sigmoid);
  return result;
}

}  // namespace glia
