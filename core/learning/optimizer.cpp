// Turns each optimiser's rule into the coefficients of the one descent kernel.
#include "core/learning/optimizer.h"

#include <algorithm>

namespace glia {

void Optimizer::add(Matrix& weights, const Matrix& gradient, bool decays, const Matrix* mask) {
  Parameter& added = parameters_.emplace_back(Parameter{&weights, &gradient, mask, decays});
  const OptimizerKind kind = options_.kind;
  if (kind == OptimizerKind::momentum || kind == OptimizerKind::adam) {
    added.means = Matrix(weights.rows(), weights.columns());
  }
  if (kind == OptimizerKind::rmsprop || kind == OptimizerKind::adam) {
    added.squares = Matrix(weights.rows(), weights.columns());
  }
}

void Optimizer::add(Dense& layer, const DenseGradient& gradient) {
  add(layer.weights, gradient.weights, true, &layer.weightMask);
  add(layer.bias, gradient.bias, false, &layer.biasMask);
}

void Optimizer::add(Recurrent& layer, const RecurrentGradient& gradient) {
  add(layer.fromInput, gradient.fromInput);
  add(layer.fromState, gradient.fromState);
  if (layer.cell == Cell::jordan) add(layer.toOutput, gradient.toOutput);
}

void Optimizer::beginStep(float rate) {
  shared_ = {.rate = rate,
             .weightKept = std::max(0.0F, 1 - rate * options_.decay),
             .meanKept = options_.beta1,
             .squareKept = options_.beta2};
  // The running means start from zero. Scaling the rate corrects for that.
  beta1Power_ *= options_.beta1;
  beta2Power_ *= options_.beta2;
  if (options_.kind == OptimizerKind::rmsprop || options_.kind == OptimizerKind::adam) {
    shared_.rate *= std::sqrt(static_cast<float>(1 - beta2Power_));
  }
  if (options_.kind == OptimizerKind::adam) {
    shared_.meanGain = 1 - options_.beta1;
    shared_.rate /= static_cast<float>(1 - beta1Power_);
  }
}

Descent Optimizer::descentOf(Parameter& parameter) const {
  Descent descent = shared_;
  descent.weights = *parameter.weights;
  if (!parameter.means.empty()) descent.means = parameter.means[0];
  if (!parameter.squares.empty()) descent.squares = parameter.squares[0];
  if (parameter.mask && !parameter.mask->empty()) descent.mask = (*parameter.mask)[0];
  if (!parameter.decays) descent.weightKept = 1;
  return descent;
}

void Optimizer::step(float rate) {
  beginStep(rate);
  if (options_.clip > 0) {
    float squares = 0;
    for (const Parameter& each : parameters_) squares += kernels().sumOfSquares(*each.gradient);
    shared_.gradientScale = options_.clip / std::max(std::sqrt(squares), options_.clip);
  }
  for (Parameter& each : parameters_) kernels().descend(descentOf(each), *each.gradient);
}

void Optimizer::descend(const Dense& layer, ConstView input, ConstView deltas,
                        DenseGradient& scratch) {
  const Kernels& run = kernels();
  Parameter* parameter = parameters_.data();
  while (parameter->weights != &layer.weights) ++parameter;
  run.sumRows(deltas, scratch.bias[0]);
  run.descendAlong(descentOf(parameter[0]), input.columnRange(0, layer.inputs()), deltas);
  run.descend(descentOf(parameter[1]), scratch.bias);
}

void Optimizer::reset() {
  beta1Power_ = beta2Power_ = 1;
  for (Parameter& each : parameters_) {
    each.means.clear();
    each.squares.clear();
  }
}

std::vector<std::span<float>> Optimizer::weights() const {
  std::vector<std::span<float>> all;
  all.reserve(parameters_.size());
  for (const Parameter& each : parameters_) all.push_back(each.weights->storage());
  return all;
}

}  // namespace glia
