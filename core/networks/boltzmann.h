// A Boltzmann machine (Ackley, Hinton and Sejnowski 1985): units of 0 or 1, joined by symmetric
// weights, that are in each state with a probability proportional to exp(-energy / temperature).
// The visible units come first. A restricted machine has links only between visible and hidden.
#pragma once

#include "core/networks/symmetric.h"

namespace glia {

class Boltzmann : public Network {
 public:
  static constexpr std::string_view kindName = "boltzmann";

  // With zero weights.
  Boltzmann(int visible, int hidden, bool restricted);
  explicit Boltzmann(const Record& record);

  std::string_view kind() const override { return kindName; }
  std::unique_ptr<Network> clone() const override { return std::make_unique<Boltzmann>(*this); }
  Record store() const override;
  std::vector<int> layerSizes() const override { return {visible(), hidden()}; }
  size_t links() const override;
  // Zero weights, under which every pattern is as likely as any other. Training breaks the tie.
  void randomize(Random& random) override;
  void injure(const Injury& injury) override;

  int visible() const { return visible_; }
  int hidden() const { return units() - visible_; }
  int units() const { return weights_.rows(); }
  bool restricted() const { return restricted_; }
  bool linked(int from, int to) const {
    return restricted_ ? (from < visible_) != (to < visible_) : from != to;
  }
  // Restricting drops the links within each layer.
  void setRestricted(bool restricted);

  const Matrix& weights() const { return weights_; }
  const Matrix& bias() const { return bias_; }  // one row
  // The weights must be symmetric, and zero between units that are not linked().
  void setWeights(const Matrix& weights, const Matrix& bias);
  void setUnit(int unit, float bias, std::span<const float> links);

 private:
  int visible_;
  bool restricted_;
  Matrix weights_;
  Matrix bias_;
};

}  // namespace glia
