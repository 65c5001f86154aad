// The hot loops, as a table of functions: kernels().softmax(scores). They are written once, in
// simd/, and compiled for each instruction set. Any thread; none of them allocates.
#pragma once

#include <cstdint>

#include "core/math/activation.h"
#include "core/math/matrix.h"

namespace glia {

// result = activation(left × right + bias), the one matrix product behind every layer.
struct Product {
  ConstView left;  // may be unpadded
  ConstView right;
  View result;
  bool transposeLeft = false;
  bool accumulate = false;         // adds to the result, before the activation
  const float* bias = nullptr;     // padded, one for each column
  const float* rowBias = nullptr;  // or one for each row
  Activation activation = Activation::linear;
};

// One update of one matrix of weights. With g = gradientScale × gradient:
//   mean = meanKept × mean + meanGain × g             (g itself if there are no `means`)
//   square = squareKept × square + (1 - squareKept) × g²
//   weight = weightKept × weight - rate × mean / √(square + epsilon²)   (or / 1 without `squares`)
struct Descent {
  View weights;
  float* means = nullptr;  // these three are laid out as the weights are
  float* squares = nullptr;
  const float* mask = nullptr;  // multiplies the new weights
  float rate = 0;
  float gradientScale = 1;
  float weightKept = 1;
  float meanKept = 0;
  float meanGain = 1;
  float squareKept = 0;
  float epsilon = 1e-8F;
};

// value = (value + before) × factor + after, kept from low to high.
struct Rescaling {
  float before = 0, factor = 1, after = 0, low = 0, high = 0;
};

// One time step of a gated cell, with a row for each stream. The sums hold the gates side by side
// in PyTorch's order, and need a spare rowAlignment floats after each row.
struct CellStep {
  View fromInput;    // forward: the weighted sums; backward: receives their deltas
  View fromState;    // likewise, but an LSTM's deltas all go to fromInput
  View gates;        // 4 × padded(units): what forward saves for backward
  ConstView before;  // the GRU's output or the LSTM's memory, one step earlier
  View output;       // backward: its gradient, and the GRU leaves there that of `before`
  View memory;       // the LSTM's; backward: its gradient, and receives that of `before`
};

// Many steps of one stream through a gated cell, products included.
struct CellStream {
  CellStep step;    // of one row. Its output and memory are the state, and the rest is scratch
  ConstView input;  // a column for each step
  View outputs;     // a row for each step
  ConstView inputWeights, stateWeights;
  const float* inputBias;
  const float* stateBias;
  float gain;  // of the state's weights
};

struct Kernels {
  const char* name;

  void (*product)(const Product& product);
  void (*transpose)(const ConstView& from, const View& to);
  // sums[column] = the sum down that column. `sums` is padded.
  void (*sumRows)(const ConstView& values, float* sums);
  // NaN or infinite if any value is.
  float (*sumOfSquares)(const ConstView& values);
  // to += scale × from
  void (*addScaled)(const ConstView& from, float scale, const View& to);
  // to[row] = table[indices[row]]. The table may be unpadded.
  void (*pickRows)(const ConstView& table, const int* indices, const View& to);
  // to[row] += table[indices[row]], and the reverse. Both skip a negative index.
  void (*gatherRows)(const ConstView& table, const int* indices, const View& to);
  void (*scatterRows)(const ConstView& from, const int* indices, const View& table);

  void (*activate)(Activation activation, const View& values);
  // deltas ×= slopeAt(activation, outputs)
  void (*applySlope)(Activation activation, const ConstView& outputs, const View& deltas);
  // Zeroes a share of the values and scales up the rest. The seed and the shape decide which, so
  // the backward pass makes the same call on the deltas. `from` may be `to`.
  void (*dropOut)(const ConstView& from, const View& to, float share, uint64_t seed);
  // Takes a NaN or an infinity for 0, and then returns false.
  bool (*rescale)(const Rescaling& rescaling, const View& values);
  void (*softmax)(const View& rows);
  // See loss.h.
  float (*crossEntropy)(const ConstView& logits, const int* classes, float scale,
                        const View& deltas);
  float (*squaredError)(const ConstView& outputs, const ConstView& targets, float scale,
                        const View& deltas);

  void (*descend)(const Descent& descent, const ConstView& gradient);
  // The same for the gradient inputsᵀ × deltas, which never leaves the cache.
  void (*descendAlong)(const Descent& descent, const ConstView& inputs, const ConstView& deltas);

  void (*gruForward)(const CellStep& step);
  void (*gruBackward)(const CellStep& step);
  void (*gruStream)(const CellStream& stream);
  void (*lstmForward)(const CellStep& step);
  void (*lstmBackward)(const CellStep& step);
  void (*lstmStream)(const CellStream& stream);
};

// Every set that this CPU can run, the fastest last.
std::span<const Kernels* const> availableKernels();
// The fastest, or the one that GLIA_KERNELS names: sse2, avx2, avx512 or neon.
const Kernels& kernels();

}  // namespace glia
