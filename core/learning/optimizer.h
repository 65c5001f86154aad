// Gradient descent: plain, with momentum, RMSprop, and Adam (Kingma and Ba 2015), each with weight
// decay decoupled from the gradient (Loshchilov and Hutter 2019). Pruned links stay at zero.
#pragma once

#include "core/learning/settings.h"
#include "core/networks/recurrent.h"

namespace glia {

struct OptimizerOptions {
  OptimizerKind kind = OptimizerKind::adam;
  float decay = 0;       // an update shrinks weights, but not biases, by rate × decay
  float beta1 = 0.9F;    // of the mean gradient, and the momentum
  float beta2 = 0.999F;  // of the mean square
  float clip = 0;        // step() limits the whole gradient to this length; 0 does not
};

class Optimizer {
 public:
  explicit Optimizer(const OptimizerOptions& options = {}) : options_(options) {}

  // What is added must stay where it is, and in its shape, for as long as the optimiser is used.
  void add(Matrix& weights, const Matrix& gradient, bool decays = true,
           const Matrix* mask = nullptr);
  void add(Dense& layer, const DenseGradient& gradient);
  void add(Recurrent& layer, const RecurrentGradient& gradient);

  // One update of everything added, from the gradients as they stand.
  void step(float rate);

  // A faster update for dense layers, without clipping: beginStep(), then descend() in place of
  // each layer's findGradient(), and after its backward().
  void beginStep(float rate);
  void descend(const Dense& layer, ConstView input, ConstView deltas, DenseGradient& scratch);

  // Forgets the running means, for a start from new weights.
  void reset();
  // For Learner::weights().
  std::vector<std::span<float>> weights() const;

 private:
  struct Parameter {
    Matrix* weights;
    const Matrix* gradient;
    const Matrix* mask;
    bool decays;
    Matrix means, squares;
  };

  Descent descentOf(Parameter& parameter) const;

  OptimizerOptions options_;
  std::vector<Parameter> parameters_;
  Descent shared_;  // what this step's updates have in common
  double beta1Power_ = 1;
  double beta2Power_ = 1;
};

}  // namespace glia
