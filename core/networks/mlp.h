// The multilayer perceptron: dense layers between two encodings, which map the user's values to
// its first units and from its last. Layers may be of threshold units, and may be pruned.
#pragma once

#include "core/data/encoding.h"
#include "core/networks/dense.h"

namespace glia {

constexpr int maxMlpLayers = 64;
// Fewer inputs are mostly gestures, which want smooth curves. More are mostly pictures or spectra.
constexpr int manyInputs = 32;

class Mlp : public Network {
 public:
  static constexpr std::string_view kindName = "mlp";

  // Has no layers until it is fitted to examples, which choose its sizes.
  Mlp() = default;
  // Sizes from the input to the output. Without an activation, one is chosen to suit the inputs.
  Mlp(std::span<const int> sizes, std::optional<Activation> hidden, Random& random);
  explicit Mlp(const Record& record);

  std::string_view kind() const override { return kindName; }
  std::unique_ptr<Network> clone() const override { return std::make_unique<Mlp>(*this); }
  Record store() const override;
  std::vector<int> layerSizes() const override;
  size_t links() const override;
  void randomize(Random& random) override;
  void injure(const Injury& injury) override;

  // Its outputs are the scores of classes: the net sums of the last layer, whatever its activation.
  bool classifies() const { return targets.isLabel(); }
  int depth() const { return static_cast<int>(layers.size()); }
  // It narrows and widens again to the size of its input: examples may be their own targets.
  bool reproduces() const;
  bool endsInSteps() const {
    return !layers.empty() && layers.back().activation == Activation::step;
  }

  void setActivation(Activation hidden);
  // The links into a layer, counted from 1. These three throw an Error for what does not fit.
  Dense& layerAt(int number);
  // One unit after another. Pruned links stay at zero.
  void setWeights(int layer, std::span<const float> weights);
  void setBiases(int layer, std::span<const float> biases);

  // Leaves a hidden layer, counted from 1, with the listed units. -1 is a new one, without weights.
  void keepUnits(int layer, std::span<const int> units);
  // Takes on new encodings. The end layers are resized to match, and keep the weights of every
  // unit that means what it did. Without layers, or other columns if `automatic`, it is built anew.
  void recode(Encoding newInputs, Encoding newTargets, Random& random);

  std::vector<Dense> layers;
  Encoding inputs;
  Encoding targets;
  std::optional<Activation> activation;  // of the hidden layers, if the user chose one
  bool automatic = true;                 // the examples choose the sizes
  bool fresh = true;                     // the weights are random, so nothing is lost with them
  size_t stepsTaken = 0;                 // single steps go through the examples in order

 private:
  void build(std::span<const int> sizes, Random& random);
};

// The activations of every layer for some rows of inputs. Any thread, one at a time.
class MlpPass {
 public:
  MlpPass() = default;
  explicit MlpPass(const Mlp& network, int rows = 1);

  bool suits(const Mlp& network) const;
  // Layer 0 is the encoded input, and layer depth() the output.
  Matrix& units(int layer) { return units_[layer]; }
  const Matrix& units(int layer) const { return units_[layer]; }
  const Matrix& output() const { return units_.back(); }

  // Computes every layer above `from`. A classifier ends in probabilities. Allocates nothing.
  void forward(const Mlp& network, int rows = 1, int from = 0);

 private:
  std::vector<Matrix> units_;
};

}  // namespace glia
