// Links, the gradients behind the Hessian, and Optimal Brain Damage.
#include "core/learning/pruning/links.h"

#include <algorithm>

namespace glia {
namespace {

constexpr int batchRows = 128;
constexpr int mostSamples = 4096;
constexpr int mostSamplesOfEachExample = 8;

float randomSign(Random& random) { return random.chance(0.5F) ? 1 : -1; }

// Squared error curves alike in every direction, and cross-entropy by diag(p) - p pᵀ.
void drawDirection(bool classes, std::span<const float> outputs, float* direction, Random& random) {
  float sum = 0;
  for (size_t unit = 0; unit < outputs.size(); ++unit) {
    sum += direction[unit] = randomSign(random) * (classes ? std::sqrt(outputs[unit]) : 1);
  }
  if (!classes) return;
  for (size_t unit = 0; unit < outputs.size(); ++unit) direction[unit] -= sum * outputs[unit];
}

void square(Matrix& matrix) {
  for (float& value : matrix.storage()) value *= value;
}

}  // namespace

std::vector<Link> linksOf(const Mlp& network) {
  std::vector<Link> links;
  links.reserve(network.links());
  for (int layer = 0; layer < network.depth(); ++layer) {
    const Dense& dense = network.layers[layer];
    for (int input = 0; input <= dense.inputs(); ++input) {
      for (int output = 0; output < dense.outputs(); ++output) {
        if (!dense.isPruned(input, output)) links.push_back({layer, input, output});
      }
    }
  }
  return links;
}

float& weightOf(Mlp& network, const Link& link) {
  Dense& layer = network.layers[link.layer];
  return (link.input == layer.inputs() ? layer.bias[0] : layer.weights[link.input])[link.output];
}

void cut(Mlp& network, const Link& link) {
  network.layers[link.layer].prune(link.input, link.output);
}

void sampleGradients(const Mlp& network, const Examples& examples, Random& random,
                     TrainingMonitor& monitor, const std::function<void(GradientBatch&)>& use) {
  const int repeats = examples.targetUnits == 1 ? 1 : mostSamplesOfEachExample;
  const int samples = std::min(std::min(examples.rows, mostSamples) * repeats, mostSamples);
  GradientBatch batch{0, 1.0F / static_cast<float>(samples), MlpPass(network, batchRows)};
  std::vector<DenseGradient> scratch;
  for (const Dense& layer : network.layers) {
    batch.deltas.emplace_back(batchRows, layer.outputs());
    scratch.emplace_back(layer);
  }
  for (int first = 0; first < samples && !monitor.cancelled(); first += batchRows) {
    const int rows = batch.rows = std::min(batchRows, samples - first);
    for (int at = 0; at < rows; ++at) {
      const auto row = static_cast<int>(int64_t{first + at} * examples.rows / samples);
      copy(examples.input(row), batch.pass.units(0).rowRange(at, 1));
    }
    batch.pass.forward(network, rows);
    for (int at = 0; at < rows; ++at) {
      drawDirection(network.classifies(), batch.pass.output().row(at), batch.deltas.back()[at],
                    random);
    }
    for (int layer = network.depth() - 1; layer > 0; --layer) {
      const View below = batch.deltas[layer - 1].rowRange(0, rows);
      network.layers[layer].backward(batch.deltas[layer].rowRange(0, rows), below, scratch[layer]);
      kernels().applySlope(network.layers[layer - 1].activation,
                           batch.pass.units(layer).rowRange(0, rows), below);
    }
    use(batch);
  }
}

std::vector<float> damageSaliencies(const Mlp& network, const Examples& examples, Random& random,
                                    TrainingMonitor& monitor) {
  // The diagonal has the network's own shape: Σ activation² × delta² for each link.
  Mlp diagonal = network;
  std::vector<DenseGradient> sums;
  for (Dense& layer : diagonal.layers) {
    sums.emplace_back(layer);
    layer.weights.clear();
    layer.bias.clear();
  }
  sampleGradients(network, examples, random, monitor, [&](GradientBatch& batch) {
    for (int layer = 0; layer < network.depth(); ++layer) {
      square(batch.pass.units(layer));
      square(batch.deltas[layer]);
      network.layers[layer].findGradient(batch.pass.units(layer).rowRange(0, batch.rows),
                                         batch.deltas[layer].rowRange(0, batch.rows), sums[layer]);
      kernels().addScaled(sums[layer].weights, batch.share, diagonal.layers[layer].weights);
      kernels().addScaled(sums[layer].bias, batch.share, diagonal.layers[layer].bias);
    }
  });
  std::vector<float> saliencies;
  for (const Link& link : linksOf(network)) {
    const float weight = network.layers[link.layer].weight(link.input, link.output);
    saliencies.push_back(weight * weight * weightOf(diagonal, link) / 2);
  }
  return saliencies;
}

}  // namespace glia
