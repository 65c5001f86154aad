// Kernels for learning: the softmax, the losses and the optimisers' update.
#pragma once

#include "core/math/simd/product.h"

namespace glia::GLIA_TARGET {

struct Exponentials {
  Vector largest, sum;
};

// to = exp(from - largest), which cannot overflow.
GLIA_INLINE Exponentials exponentiate(const float* from, float* to, int columns) {
  const int last = (columns - 1) / lanes * lanes;
  Vector largest = firstLanes(columns - last, load(from + last), from[0]);
  for (int at = 0; at < last; at += lanes) largest = xsimd::max(largest, load(from + at));
  largest = laneMax(largest);
  Vector sum = firstLanes(columns - last, xsimd::exp(load(from + last) - largest));
  store(to + last, sum);
  for (int at = 0; at < last; at += lanes) {
    const Vector value = xsimd::exp(load(from + at) - largest);
    store(to + at, value);
    sum += value;
  }
  return {largest, laneSum(sum)};
}

GLIA_KERNEL void softmax(const View& rows) {
  for (int row = 0; row < rows.rows; ++row) {
    float* values = rows[row];
    const Vector share = Vector(1) / exponentiate(values, values, rows.columns).sum;
    for (int at = 0; at < rows.columns; at += lanes) store(values + at, load(values + at) * share);
  }
}

GLIA_KERNEL float crossEntropy(const ConstView& logits, const int* classes, float scale,
                               const View& deltas) {
  const int columns = logits.columns;
  double loss = 0;
  double sums = 1;  // multiplied up, so that a batch takes one logarithm
  for (int row = 0; row < logits.rows; ++row) {
    float* delta = deltas[row];
    if (classes[row] < 0) {
      for (int at = 0; at < columns; at += lanes) store(delta + at, Vector(0));
      continue;
    }
    const float right = logits[row][classes[row]];
    const Exponentials all = exponentiate(logits[row], delta, columns);
    const Vector share = Vector(scale) / all.sum;
    for (int at = 0; at < columns; at += lanes) store(delta + at, load(delta + at) * share);
    delta[classes[row]] -= scale;
    loss += firstLane(all.largest) - right;
    sums *= firstLane(all.sum);
    if (sums > 1e250) loss += __builtin_log(std::exchange(sums, 1));
  }
  return static_cast<float>(loss + __builtin_log(sums));
}

GLIA_KERNEL float squaredError(const ConstView& outputs, const ConstView& targets, float scale,
                               const View& deltas) {
  const ConstView actual = outputs;
  const ConstView wanted = targets;
  const View result = deltas;
  Vector sum(0);
  for (int at = 0; at < actual.columns; at += lanes) {
    for (int row = 0; row < actual.rows; ++row) {
      const Vector error = load(actual[row] + at) - load(wanted[row] + at);
      sum += error * error;
      store(result[row] + at, error * scale);
    }
  }
  return firstLane(laneSum(sum));
}

// For the part of the weights that starts at (top, left) and is as large as `gradient`.
template <bool HasMeans, bool HasSquares>
GLIA_INLINE void descendPart(const Descent descent, ConstView gradient, int top, int left) {
  const Vector squareGain(1 - descent.squareKept);
  const Vector floor(descent.epsilon * descent.epsilon);
  if (gradient.stride == descent.weights.stride &&
      gradient.stride == vectorsIn(gradient.columns) * lanes) {
    gradient.columns = std::exchange(gradient.rows, 1) * gradient.stride;  // one long row
  }
  for (int row = 0; row < gradient.rows; ++row) {
    ptrdiff_t at = (top + row) * descent.weights.stride + left;
    for (int column = 0; column < gradient.columns; column += lanes, at += lanes) {
      const Vector slope = load(gradient[row] + column) * descent.gradientScale;
      Vector change = slope;
      if constexpr (HasMeans) {
        change = xsimd::fma(load(descent.means + at), Vector(descent.meanKept),
                            slope * descent.meanGain);
        store(descent.means + at, change);
      }
      if constexpr (HasSquares) {
        const Vector square = xsimd::fma(load(descent.squares + at), Vector(descent.squareKept),
                                         slope * slope * squareGain);
        store(descent.squares + at, square);
        change *= roughInverseRoot(square + floor);
      }
      float* weights = descent.weights.data + at;
      Vector moved = xsimd::fnma(change, Vector(descent.rate), load(weights) * descent.weightKept);
      if (descent.mask) moved *= load(descent.mask + at);
      store(weights, moved);
    }
  }
}

GLIA_KERNEL void descendAt(const Descent& descent, const ConstView& gradient, int top, int left) {
  if (descent.means && descent.squares)
    return descendPart<true, true>(descent, gradient, top, left);
  if (descent.means) return descendPart<true, false>(descent, gradient, top, left);
  if (descent.squares) return descendPart<false, true>(descent, gradient, top, left);
  descendPart<false, false>(descent, gradient, top, left);
}

GLIA_KERNEL void descend(const Descent& descent, const ConstView& gradient) {
  descendAt(descent, gradient, 0, 0);
}

GLIA_KERNEL void descendAlong(const Descent& descent, const ConstView& inputs,
                              const ConstView& deltas) {
  constexpr int height = 24;
  constexpr int width = 128;
  alignas(64) float block[height * width];
  for (int left = 0; left < deltas.columns; left += width) {
    const int columns = smaller(width, deltas.columns - left);
    for (int top = 0; top < inputs.columns; top += height) {
      const int rows = smaller(height, inputs.columns - top);
      const View gradient = {block, rows, columns, padded(columns)};
      multiply({.left = inputs.columnRange(top, rows),
                .right = deltas.columnRange(left, columns),
                .result = gradient,
                .transposeLeft = true},
               rows);
      descendAt(descent, gradient, top, left);
    }
  }
}

}  // namespace glia::GLIA_TARGET
