// Rosenblatt's perceptron: one layer of threshold units, each with weights of its own. A unit fires
// when its weighted sum is above its threshold, which the layer holds as a bias of opposite sign.
#pragma once

#include "core/networks/mlp.h"

namespace glia {

class Perceptron : public Mlp {
 public:
  static constexpr std::string_view kindName = "perceptron";

  Perceptron(int inputCount, int outputCount, Random& random);
  explicit Perceptron(const Record& record);

  std::string_view kind() const override { return kindName; }
  std::unique_ptr<Network> clone() const override { return std::make_unique<Perceptron>(*this); }
  // Within ±0.5.
  void randomize(Random& random) override;

  Dense& layer() { return layers[0]; }
  const Dense& layer() const { return layers[0]; }
  float threshold(int unit) const { return 0 - layer().bias[0][unit]; }
  // One for each unit, or one for all.
  void setThresholds(std::span<const float> thresholds);
};

}  // namespace glia
