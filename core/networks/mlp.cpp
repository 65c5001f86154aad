// The multilayer perceptron's shape, its stored form and its forward pass.
#include "core/networks/mlp.h"

#include <algorithm>

#include "core/error.h"

namespace glia {
namespace {

std::vector<int> sizesFor(int inputs, int outputs) {
  if (inputs >= manyInputs)
    return {inputs, inputs > 1 << 16 ? 32 : inputs > 4096 ? 128 : 256, outputs};
  return {inputs, 32, 32, outputs};
}

// With few inputs, units whose bends all pass through the centre take long to part. These start
// out spread over the inputs' range (after Nguyen and Widrow 1990).
void spreadOut(Dense& layer, Random& random) {
  const float reach = 1.5F / std::sqrt(static_cast<float>(layer.inputs()));
  for (int input = 0; input < layer.inputs(); ++input) {
    for (float& weight : layer.weights.row(input)) weight = random.uniform(-reach, reach);
  }
  for (float& bias : layer.bias.row(0)) bias = random.uniform(-0.75F, 0.75F);
}

}  // namespace

Mlp::Mlp(std::span<const int> sizes, std::optional<Activation> hidden, Random& random)
    : activation(hidden), automatic(sizes.empty()) {
  if (automatic) return;
  if (sizes.size() < 2 || sizes.size() > maxMlpLayers) {
    throw Error("give 2 to {} sizes, from the inputs to the outputs, or none", maxMlpLayers);
  }
  build(sizes, random);
  inputs = Encoding(sizes.front());
  targets = Encoding(sizes.back());
}

void Mlp::build(std::span<const int> sizes, Random& random) {
  size_t total = 0;
  for (size_t at = 1; at < sizes.size(); ++at) {
    checkLayerSize(sizes[at - 1], sizes[at]);
    total += size_t{1} * sizes[at - 1] * sizes[at];
  }
  if (total > maxLayerLinks) throw Error("{} links are past the limit of {}", total, maxLayerLinks);
  const auto hidden =
      activation.value_or(sizes[0] >= manyInputs ? Activation::relu : Activation::tanh);
  layers.clear();
  for (size_t at = 1; at < sizes.size(); ++at) {
    layers.emplace_back(sizes[at - 1], sizes[at],
                        at + 1 < sizes.size() ? hidden : Activation::linear);
  }
  Mlp::randomize(random);
}

Mlp::Mlp(const Record& record)
    : inputs(record.record("inputs")),
      targets(record.record("targets")),
      automatic(record.number("automatic") != 0),
      fresh(record.number("fresh") != 0) {
  if (record.has("activation")) activation = fromName<Activation>(record.text("activation"));
  int units = inputs.units();
  for (const Record& layer : record.records("layers")) {
    if (layers.emplace_back(layer).inputs() != units || depth() > maxMlpLayers) {
      throw Error("the stored layers do not fit together");
    }
    units = layers.back().outputs();
  }
  if (units != targets.units() || layers.empty()) {
    throw Error("the stored layers do not fit the outputs");
  }
}

Record Mlp::store() const {
  Record::Records stored;
  for (const Dense& layer : layers) stored.push_back(layer.store());
  Record record;
  record.set("layers", std::move(stored));
  record.setRecord("inputs", inputs.store()).setRecord("targets", targets.store());
  record.setNumber("automatic", automatic).setNumber("fresh", fresh);
  if (activation) record.setText("activation", nameOf(*activation));
  return record;
}

std::vector<int> Mlp::layerSizes() const {
  if (layers.empty()) return {};
  std::vector<int> sizes{layers[0].inputs()};
  for (const Dense& layer : layers) sizes.push_back(layer.outputs());
  return sizes;
}

size_t Mlp::links() const {
  size_t count = 0;
  for (const Dense& layer : layers) count += layer.links();
  return count;
}

void Mlp::randomize(Random& random) {
  if (layers.empty()) return;
  // With many inputs, examples reach few directions, and whatever starts in the others stays.
  const bool wide = layers[0].inputs() >= manyInputs;
  for (Dense& layer : layers) layer.randomize(random, wide && &layer == &layers[0] ? 0.1F : 1);
  if (!wide && depth() > 1) spreadOut(layers[0], random);
  fresh = true;
  stepsTaken = 0;
}

void Mlp::injure(const Injury& injury) {
  uint64_t link = 0;
  for (Dense& layer : layers) layer.injure(injury, link);
}

void Mlp::setActivation(Activation hidden) {
  activation = hidden;
  for (int layer = 0; layer + 1 < depth(); ++layer) layers[layer].activation = hidden;
}

bool Mlp::reproduces() const {
  return !automatic && inputs.columns() == targets.columns() &&
         std::any_of(layers.begin(), layers.end(),
                     [&](const Dense& layer) { return layer.inputs() < inputs.units(); });
}

Dense& Mlp::layerAt(int number) {
  if (number < 1 || number > depth()) throw Error("the layers with links are 1 to {}", depth());
  return layers[number - 1];
}

void Mlp::setWeights(int layer, std::span<const float> weights) {
  Dense& links = layerAt(layer);
  if (std::ssize(weights) != links.inputs() * links.outputs()) {
    throw Error("{} weights for {} links", weights.size(), links.inputs() * links.outputs());
  }
  for (int at = 0; at < std::ssize(weights); ++at) {
    const int unit = at / links.inputs();
    const int input = at % links.inputs();
    if (!links.isPruned(input, unit)) links.weights[input][unit] = weights[at];
  }
  fresh = false;
}

void Mlp::setBiases(int layer, std::span<const float> biases) {
  Dense& links = layerAt(layer);
  if (std::ssize(biases) != links.outputs()) {
    throw Error("{} values for {} units", biases.size(), links.outputs());
  }
  for (int unit = 0; unit < links.outputs(); ++unit) {
    if (!links.isPruned(links.inputs(), unit)) links.bias[0][unit] = biases[unit];
  }
  fresh = false;
}

void Mlp::keepUnits(int layer, std::span<const int> units) {
  Dense& below = layers[layer - 1];
  Dense& above = layers[layer];
  below = below.withUnits(allOf(below.inputs()), units);
  above = above.withUnits(units, allOf(above.outputs()));
}

void Mlp::recode(Encoding newInputs, Encoding newTargets, Random& random) {
  const bool otherColumns =
      newInputs.columns() != inputs.columns() || newTargets.columns() != targets.columns();
  const bool otherUnits =
      newInputs.units() != inputs.units() || newTargets.units() != targets.units();
  // What pruning or growth made of it was meant for weights that are now forgotten.
  const bool startsAgain = fresh && kind() == Mlp::kindName;
  const std::vector<int> usual = sizesFor(newInputs.units(), newTargets.units());
  if (startsAgain && endsInSteps()) build(layerSizes(), random);
  if (automatic && (layers.empty() || otherColumns || (startsAgain && layerSizes() != usual))) {
    build(usual, random);
  } else if (!fresh || otherUnits) {
    Dense& first = layers.front();
    Dense& last = layers.back();
    first = first.withUnits(newInputs.originsIn(inputs), allOf(first.outputs()));
    last = last.withUnits(allOf(last.inputs()), newTargets.originsIn(targets));
    if (fresh) randomize(random);
  }
  inputs = std::move(newInputs);
  targets = std::move(newTargets);
}

MlpPass::MlpPass(const Mlp& network, int rows) {
  for (const int size : network.layerSizes()) units_.emplace_back(rows, size);
}

bool MlpPass::suits(const Mlp& network) const {
  if (std::ssize(units_) != network.depth() + 1) return false;
  bool same = units_[0].columns() == network.inputs.units();
  for (int layer = 0; layer < network.depth(); ++layer) {
    same = same && units_[layer + 1].columns() == network.layers[layer].outputs();
  }
  return same;
}

void MlpPass::forward(const Mlp& network, int rows, int from) {
  const int plain = network.depth() - (network.classifies() ? 1 : 0);
  for (int layer = from; layer < plain; ++layer) {
    network.layers[layer].forward(units_[layer].rowRange(0, rows), units_[layer + 1]);
  }
  if (!network.classifies()) return;
  const Dense& last = network.layers.back();
  const View scores = units_.back().rowRange(0, rows);
  kernels().product({.left = units_[plain].rowRange(0, rows),
                     .right = last.weights,
                     .result = scores,
                     .bias = last.bias[0]});
  kernels().softmax(scores);
}

}  // namespace glia
