// One artificial neuron: activation(Σ weight × input - threshold). The threshold is the weight of
// one more link, whose input is always -1.
#pragma once

#include "core/math/activation.h"
#include "core/networks/network.h"

namespace glia {

constexpr int maxNeuronInputs = 1024;

struct Neuron {
  std::vector<float> weights;
  float threshold = 0;
  Activation activation = Activation::step;

  Neuron() = default;
  Neuron(std::vector<float> linkWeights, float firingThreshold, Activation function)
      : weights(std::move(linkWeights)), threshold(firingThreshold), activation(function) {}
  explicit Neuron(const Record& record);
  Record store() const;

  int inputs() const { return static_cast<int>(weights.size()); }

  // The weighted sum of input(0), input(1) and so on, without the threshold.
  float net(auto&& input) const {
    double sum = 0;
    for (int link = 0; link < inputs(); ++link) sum += double{weights[link]} * input(link);
    return bounded(sum);
  }
  float output(float net) const { return activate(activation, bounded(double{net} - threshold)); }

  void randomize(Random& random);
  // `place` tells this neuron's links from those of others under the same injury.
  void injure(const Injury& injury, uint64_t place);

  // A loop of linear neurons may grow without end, and must not reach infinity.
  static float bounded(double value) {
    return value > 1e30 ? 1e30F : value < -1e30 ? -1e30F : value;
  }

  bool operator==(const Neuron&) const = default;
};

}  // namespace glia
