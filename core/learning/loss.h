// The losses. Each returns its sum over the batch, and writes `scale` times its gradient to
// `deltas`, which may be the outputs themselves. A scale of 1 / rows descends the mean.
#pragma once

#include "core/math/kernels.h"

namespace glia {

// Returns Σ (output - target)². The deltas are output - target: the gradient of half of that.
inline float squaredError(ConstView outputs, ConstView targets, float scale, View deltas) {
  return kernels().squaredError(outputs, targets, scale, deltas);
}

// Returns -Σ log softmax(logits)[class], in nats. The deltas are probability - one-hot.
// A row whose class is negative counts for nothing.
inline float crossEntropy(ConstView logits, const int* classes, float scale, View deltas) {
  return kernels().crossEntropy(logits, classes, scale, deltas);
}

}  // namespace glia
