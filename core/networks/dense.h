// A fully connected layer: outputs = activation(inputs × weights + bias), an example to a row.
// It holds weights only, so threads can share a constant one. No pass allocates.
#pragma once

#include "core/math/kernels.h"
#include "core/networks/network.h"

namespace glia {

constexpr int maxLayerUnits = 1 << 20;
constexpr size_t maxLayerLinks = size_t{1} << 26;

// Throws an Error for a layer that is empty or past the limits.
void checkLayerSize(int inputs, int outputs);
// Scales the noise by the weights' root mean square. `link` numbers the first weight, and is
// advanced past the last.
void injureWeights(View weights, const Injury& injury, uint64_t& link);

struct DenseGradient;

struct Dense {
  Matrix weights;  // [input][output]
  Matrix bias;     // [0][output]
  Activation activation = Activation::linear;
  // 1 for a link in use and 0 for a pruned one. Both are empty until a link is pruned.
  Matrix weightMask;
  Matrix biasMask;

  Dense() = default;
  // With zero weights.
  Dense(int inputs, int outputs, Activation function = Activation::linear);
  explicit Dense(const Record& record);
  Record store() const;

  int inputs() const { return weights.rows(); }
  int outputs() const { return weights.columns(); }
  size_t links() const { return (inputs() + size_t{1}) * outputs() - pruned_; }

  // `input` may be unpadded. The batch is its rows, and `output` has at least as many.
  void forward(ConstView input, View output) const {
    kernels().product({.left = input,
                       .right = weights,
                       .result = output,
                       .bias = bias[0],
                       .activation = activation});
  }
  // The same with an example to a column, which suits signals and very narrow layers.
  void forwardColumns(ConstView input, View output, Activation function) const {
    kernels().product({.left = weights,
                       .right = input,
                       .result = output,
                       .transposeLeft = true,
                       .rowBias = bias[0],
                       .activation = function});
  }

  // `deltas` is the loss's gradient at this layer's net sums: kernels().applySlope() makes it from
  // the gradient at its outputs. Overwrites the gradient's weights and bias.
  void findGradient(ConstView input, ConstView deltas, DenseGradient& gradient) const;
  // inputGradient = deltas × weightsᵀ, or += with `accumulate`.
  void backward(ConstView deltas, View inputGradient, DenseGradient& scratch,
                bool accumulate = false) const;

  // Uniform weights at Glorot's scale (He's for relu) times `gain`, no bias, nothing pruned.
  void randomize(Random& random, float gain = 1);
  void injure(const Injury& injury, uint64_t& link);

  // For these four, the input numbered inputs() is the bias.
  float weight(int input, int output) const {
    return (input == inputs() ? bias[0] : weights[input])[output];
  }
  void prune(int input, int output);
  void restore(int input, int output);
  bool isPruned(int input, int output) const;
  // A copy with the listed inputs and outputs, in that order. -1 is a new one, with zero weights.
  Dense withUnits(std::span<const int> keptInputs, std::span<const int> keptOutputs) const;

 private:
  size_t pruned_ = 0;
};

// What training needs beside a layer, sized once.
struct DenseGradient {
  Matrix weights;
  Matrix bias;
  Matrix transposed;  // the layer's weights, as backward() last saw them

  DenseGradient() = default;
  explicit DenseGradient(const Dense& layer);
};

// The numbers of `count` units, for a reshaping that keeps them all.
std::vector<int> allOf(int count);

}  // namespace glia
