// A network's links one by one, and how much its answers depend on each. Worker threads.
#pragma once

#include <functional>

#include "core/learning/examples.h"
#include "core/learning/monitor.h"

namespace glia {

struct Link {
  int layer;
  int input;  // the layer's inputs() for a bias
  int output;
};

// Those in use, layer by layer and then input by input.
std::vector<Link> linksOf(const Mlp& network);
float& weightOf(Mlp& network, const Link& link);
void cut(Mlp& network, const Link& link);

// The Gauss-Newton form of the loss's Hessian is the mean of g gᵀ, where g is the gradient of the
// outputs along a random direction, drawn with the loss's own curvature as its covariance.
// For a link, g is the activation below it times the delta above it.
struct GradientBatch {
  int rows = 0;
  float share = 0;  // of one row in the mean
  MlpPass pass;
  std::vector<Matrix> deltas;  // at the outputs of each layer
};
// Stops early when cancelled.
void sampleGradients(const Mlp& network, const Examples& examples, Random& random,
                     TrainingMonitor& monitor, const std::function<void(GradientBatch&)>& use);

// Optimal Brain Damage (LeCun, Denker and Solla 1990): cutting a link raises the loss by
// weight² × the Hessian's diagonal / 2. In the order of linksOf().
std::vector<float> damageSaliencies(const Mlp& network, const Examples& examples, Random& random,
                                    TrainingMonitor& monitor);

}  // namespace glia
