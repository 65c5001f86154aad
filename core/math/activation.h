// The activation functions, for one unit. kernels.h applies the same ones to whole layers.
#pragma once

#include <cmath>

#include "core/names.h"

namespace glia {

enum class Activation { step, sigmoid, tanh, linear, relu };
constexpr auto namesOf(Activation) { return names("step", "sigmoid", "tanh", "linear", "relu"); }

inline float activate(Activation activation, float net) {
  switch (activation) {
    case Activation::step:
      return net > 0 ? 1 : 0;
    case Activation::sigmoid:
      return 1 / (1 + std::exp(-net));
    case Activation::tanh:
      return std::tanh(net);
    case Activation::relu:
      return net > 0 ? net : 0;
    default:
      return net;
  }
}

// The derivative, from the unit's output. A step has none to learn from, and passes the error on
// unchanged, as the perceptron rule does.
inline float slopeAt(Activation activation, float output) {
  switch (activation) {
    case Activation::sigmoid:
      return output * (1 - output);
    case Activation::tanh:
      return 1 - output * output;
    case Activation::relu:
      return output > 0 ? 1 : 0;
    default:
      return 1;
  }
}

}  // namespace glia
