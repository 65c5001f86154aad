// The dense layer's passes, and its care: storing, pruning, resizing and injury.
#include "core/networks/dense.h"

#include <numeric>

#include "core/error.h"

namespace glia {
namespace {

Matrix ones(int rows, int columns) {
  Matrix matrix(rows, columns);
  fill(matrix, 1);
  return matrix;
}

}  // namespace

void checkLayerSize(int inputs, int outputs) {
  if (inputs < 1 || outputs < 1) throw Error("a layer needs at least one unit");
  if (inputs > maxLayerUnits || outputs > maxLayerUnits ||
      static_cast<size_t>(inputs) * outputs > maxLayerLinks) {
    throw Error("a layer of {} by {} is past the limit of {} units and {} links", inputs, outputs,
                maxLayerUnits, maxLayerLinks);
  }
}

void injureWeights(View weights, const Injury& injury, uint64_t& link) {
  const float count = static_cast<float>(weights.rows) * weights.columns;
  const float scale = std::sqrt(kernels().sumOfSquares(weights) / count);
  for (int row = 0; row < weights.rows; ++row) {
    for (float& weight : weights.row(row)) weight = injury.apply(weight, link++, scale);
  }
}

Dense::Dense(int inputs, int outputs, Activation function) : activation(function) {
  checkLayerSize(inputs, outputs);
  weights = Matrix(inputs, outputs);
  bias = Matrix(1, outputs);
}

Dense::Dense(const Record& record) : activation(fromName<Activation>(record.text("activation"))) {
  const int rows = record.integer("inputs", 1, maxLayerUnits);
  const int columns = record.integer("outputs", 1, maxLayerUnits);
  checkLayerSize(rows, columns);
  weights = Matrix(rows, columns, record.floats("weights", static_cast<size_t>(rows) * columns));
  bias = Matrix(1, columns, record.floats("bias", columns));
  if (!record.has("mask")) return;
  const float* inUse = record.floats("mask", (rows + size_t{1}) * columns).data();
  for (int input = 0; input <= rows; ++input) {
    for (int output = 0; output < columns; ++output) {
      if (*inUse++ == 0) prune(input, output);
    }
  }
}

Record Dense::store() const {
  Record record;
  record.setNumber("inputs", inputs()).setNumber("outputs", outputs());
  record.setText("activation", nameOf(activation));
  record.set("weights", weights.values()).set("bias", bias.values());
  if (pruned_ > 0) {
    auto mask = weightMask.values();
    mask.insert(mask.end(), biasMask[0], biasMask[0] + outputs());
    record.set("mask", std::move(mask));
  }
  return record;
}

void Dense::findGradient(ConstView input, ConstView deltas, DenseGradient& gradient) const {
  kernels().product({.left = input.columnRange(0, inputs()),
                     .right = deltas,
                     .result = gradient.weights,
                     .transposeLeft = true});
  kernels().sumRows(deltas, gradient.bias[0]);
}

void Dense::backward(ConstView deltas, View inputGradient, DenseGradient& scratch,
                     bool accumulate) const {
  kernels().transpose(weights, scratch.transposed);
  kernels().product({.left = deltas,
                     .right = scratch.transposed,
                     .result = inputGradient,
                     .accumulate = accumulate});
}

void Dense::randomize(Random& random, float gain) {
  const int fan = activation == Activation::relu ? inputs() : inputs() + outputs();
  const float limit = gain * std::sqrt(6.0F / fan);
  for (int input = 0; input < inputs(); ++input) {
    for (float& weight : weights.row(input)) weight = random.uniform(-limit, limit);
  }
  fill(bias, 0);
  weightMask = biasMask = {};
  pruned_ = 0;
}

void Dense::injure(const Injury& injury, uint64_t& link) {
  injureWeights(weights, injury, link);
  injureWeights(bias, injury, link);
  for (int input = 0; pruned_ > 0 && input <= inputs(); ++input) {
    for (int output = 0; output < outputs(); ++output) {
      if (isPruned(input, output)) prune(input, output);  // noise must not bring it back
    }
  }
}

void Dense::prune(int input, int output) {
  if (weightMask.empty()) {
    weightMask = ones(inputs(), outputs());
    biasMask = ones(1, outputs());
  }
  if (!isPruned(input, output)) ++pruned_;
  if (input == inputs()) {
    bias[0][output] = biasMask[0][output] = 0;
  } else {
    weights[input][output] = weightMask[input][output] = 0;
  }
}

void Dense::restore(int input, int output) {
  if (!isPruned(input, output)) return;
  (input == inputs() ? biasMask[0] : weightMask[input])[output] = 1;
  --pruned_;
}

bool Dense::isPruned(int input, int output) const {
  return pruned_ > 0 && (input == inputs() ? biasMask[0] : weightMask[input])[output] == 0;
}

Dense Dense::withUnits(std::span<const int> keptInputs, std::span<const int> keptOutputs) const {
  Dense result(keptInputs.size(), keptOutputs.size(), activation);
  for (int input = 0; input <= result.inputs(); ++input) {
    const bool isBias = input == result.inputs();
    const int source = isBias ? inputs() : keptInputs[input];
    if (source < 0) continue;
    const float* from = isBias ? bias[0] : weights[source];
    float* to = isBias ? result.bias[0] : result.weights[input];
    for (int output = 0; output < result.outputs(); ++output) {
      if (keptOutputs[output] < 0) continue;
      to[output] = from[keptOutputs[output]];
      if (isPruned(source, keptOutputs[output])) result.prune(input, output);
    }
  }
  return result;
}

DenseGradient::DenseGradient(const Dense& layer)
    : weights(layer.inputs(), layer.outputs()),
      bias(1, layer.outputs()),
      transposed(layer.outputs(), layer.inputs()) {}

std::vector<int> allOf(int count) {
  std::vector<int> units(count);
  std::iota(units.begin(), units.end(), 0);
  return units;
}

}  // namespace glia
