// Backpropagation through a multilayer perceptron (Rumelhart, Hinton and Williams 1986), in
// mini-batches. Classes are learned by cross-entropy and quantities by squared error.
#pragma once

#include "core/learning/examples.h"
#include "core/learning/optimizer.h"
#include "core/learning/training_loop.h"

namespace glia {

// Every choice of one training run.
struct MlpRecipe {
  TrainingPlan plan;
  OptimizerOptions optimizer;
  int batch = 32;
  float dropout = 0;     // share of hidden units
  float validation = 0;  // share of the examples
  int heldOut = 0;       // or, if there are any, this many at their end
  // Noise on the inputs rises while the loss is under this share of what guessing would have, and
  // falls while it is over. So classes get the widest margins that they have room for.
  float jitterLoss = 0;
  int imageWidth = 0;  // inputs that are such images are shown a little shifted, every other time
  uint64_t seed = 1;
};

// The network must be fitted to the examples, and keep its shape and masks while this lives.
class Backpropagation : public Learner {
 public:
  Backpropagation(Mlp& network, const Examples& examples, const MlpRecipe& recipe);

  const Network& network() override { return network_; }
  std::vector<std::span<float>> weights() override { return optimizer_.weights(); }
  int beginEpoch() override;
  float update(int index, float rate) override;
  std::optional<float> validate() override;
  bool stuck(float loss) override;
  void restart() override;

  // One update from those examples, at most a batch of them. Returns their mean loss before it.
  float learn(std::span<const int> rows, float rate);
  // After it: the outputs of the units and the loss's gradient at their net sums, from layer 1 up.
  const Matrix& activations(int layer) const { return units_[layer]; }
  const Matrix& deltas(int layer) const { return deltas_[layer]; }

  float meanLoss(std::span<const int> rows);
  const std::vector<int>& trainingRows() const { return training_; }

 private:
  void load(std::span<const int> rows);
  void shiftImage(const float* image, float* shifted);
  float forward(int rows, bool training);
  void backward(int rows, float rate);
  ConstView seenAbove(int layer, int rows, bool training) const;

  Mlp& network_;
  const Examples& examples_;
  MlpRecipe recipe_;
  Random random_;
  std::vector<int> training_, validation_;
  float chanceLoss_ = 0;  // of always answering with the mean

  Optimizer optimizer_;
  std::vector<DenseGradient> gradients_;
  std::vector<Matrix> units_, thinned_, deltas_;  // by layer, a row for each example of the batch
  Matrix targets_, noise_;
  std::vector<int> classes_;
  float jitter_ = 0;  // the present deviation of the noise, in encoded units
  uint64_t dropSeed_ = 0;
};

}  // namespace glia
