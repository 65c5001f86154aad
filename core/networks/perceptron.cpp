// The perceptron's first weights. learning/perceptron_rule.cpp changes them.
#include "core/networks/perceptron.h"

#include "core/error.h"

namespace glia {

Perceptron::Perceptron(int inputCount, int outputCount, Random& random) {
  layers.emplace_back(inputCount, outputCount, Activation::step);
  inputs = Encoding(inputCount);
  targets = Encoding(outputCount);
  automatic = false;
  Perceptron::randomize(random);
}

Perceptron::Perceptron(const Record& record) : Mlp(record) {
  if (depth() != 1 || layer().activation != Activation::step) {
    throw Error("the stored perceptron is not one layer of threshold units");
  }
}

void Perceptron::setThresholds(std::span<const float> thresholds) {
  std::vector<float> biases;
  for (const float threshold : thresholds) biases.push_back(-threshold);
  if (biases.size() == 1) biases.assign(layer().outputs(), -thresholds[0]);
  setBiases(1, biases);
}

void Perceptron::randomize(Random& random) {
  layer() = Dense(layer().inputs(), layer().outputs(), Activation::step);
  for (int unit = 0; unit < layer().outputs(); ++unit) {
    for (int input = 0; input < layer().inputs(); ++input) {
      layer().weights[input][unit] = random.uniform(-0.5F, 0.5F);
    }
    layer().bias[0][unit] = random.uniform(-0.5F, 0.5F);
  }
  fresh = true;
  stepsTaken = 0;
}

}  // namespace glia
