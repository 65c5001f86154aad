// The pocket rule (Gallant 1990): the perceptron rule, keeping "in its pocket" the best weights
// that it has met. So it ends well even where no straight line separates. Worker threads.
#pragma once

#include "core/learning/monitor.h"
#include "core/math/matrix.h"

namespace glia {

// Row `row` of the inputs should make the unit fire, or not. It stands for `count` examples.
struct Demand {
  int row;
  bool fires;
  int count;
};

// The inputs' last column is always 1, so that the last weight is the bias.
float netOf(const Matrix& inputs, int row, std::span<const float> weights);
// Starts from `weights`, and never returns worse ones.
std::vector<float> trainPocket(const Matrix& inputs, std::span<const Demand> demands,
                               std::vector<float> weights, Random& random,
                               TrainingMonitor& monitor);

}  // namespace glia
