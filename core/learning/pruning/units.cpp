// Removing hidden units.
#include "core/learning/pruning/units.h"

#include <algorithm>
#include <tuple>

namespace glia {
namespace {

constexpr int mostRowsSampled = 512;

struct Unit {
  int layer;  // of which it is an output
  int index;
  float mean;
  float strength = 0;
};

bool feedsAny(const Dense& above, int unit) {
  for (int output = 0; output < above.outputs(); ++output) {
    if (!above.isPruned(unit, output)) return true;
  }
  return false;
}

bool isFed(const Dense& below, int unit) {
  for (int input = 0; input < below.inputs(); ++input) {
    if (!below.isPruned(input, unit)) return true;
  }
  return false;
}

// Cuts all its links, and leaves what it gave on average to the biases above.
void isolate(Mlp& network, const Unit& unit) {
  Dense& below = network.layers[unit.layer];
  Dense& above = network.layers[unit.layer + 1];
  for (int output = 0; output < above.outputs(); ++output) {
    const float given = unit.mean * above.weights[unit.index][output];
    if (given != 0) above.restore(above.inputs(), output);
    above.bias[0][output] += given;
    above.prune(unit.index, output);
  }
  for (int input = 0; input <= below.inputs(); ++input) below.prune(input, unit.index);
}

std::vector<Unit> measureUnits(const Mlp& network, const Examples& examples) {
  const int rows = std::min(examples.rows, mostRowsSampled);
  MlpPass pass(network, rows);
  for (int at = 0; at < rows; ++at) {
    const auto row = static_cast<int>(int64_t{at} * examples.rows / rows);
    copy(examples.input(row), pass.units(0).rowRange(at, 1));
  }
  pass.forward(network, rows);
  std::vector<Unit> units;
  for (int layer = 0; layer + 1 < network.depth(); ++layer) {
    const Matrix& outputs = pass.units(layer + 1);
    const size_t first = units.size();
    float total = 1e-30F;
    for (int index = 0; index < outputs.columns(); ++index) {
      float mean = 0;
      float squares = 0;
      for (int row = 0; row < rows; ++row) mean += outputs[row][index] / static_cast<float>(rows);
      for (int row = 0; row < rows; ++row) squares += std::pow(outputs[row][index] - mean, 2.0F);
      const ConstView fed = network.layers[layer + 1].weights.rowRange(index, 1);
      units.push_back({layer, index, mean, squares * kernels().sumOfSquares(fed)});
      total += units.back().strength;
    }
    for (size_t at = first; at < units.size(); ++at) units[at].strength /= total;
  }
  return units;
}

}  // namespace

int hiddenUnits(const Mlp& network) {
  int count = 0;
  for (int layer = 1; layer < network.depth(); ++layer) count += network.layers[layer].inputs();
  return count;
}

void removeIdleUnits(Mlp& network) {
  // Going up finds the units that nothing feeds, and going down those that feed nothing.
  for (int layer = 0; layer + 1 < network.depth(); ++layer) {
    const Dense& below = network.layers[layer];
    for (int unit = 0; unit < below.outputs(); ++unit) {
      if (isFed(below, unit)) continue;
      isolate(network, {layer, unit, activate(below.activation, below.bias[0][unit])});
    }
  }
  for (int layer = network.depth() - 2; layer >= 0; --layer) {
    std::vector<int> kept;
    for (int unit = 0; unit < network.layers[layer].outputs(); ++unit) {
      if (feedsAny(network.layers[layer + 1], unit)) kept.push_back(unit);
    }
    if (kept.empty()) isolate(network, {layer, kept.emplace_back(0), 0});
    network.keepUnits(layer + 1, kept);
  }
}

void removeWeakUnits(Mlp& network, const Examples& examples, int count, int spared) {
  std::vector<Unit> units = measureUnits(network, examples);
  std::ranges::sort(units, {}, [](const Unit& unit) {
    return std::tuple(unit.strength, unit.layer, unit.index);
  });
  std::vector<int> sizes = network.layerSizes();
  for (const Unit& unit : units) {
    if (sizes[unit.layer + 1] == 1 || spared-- > 0 || count-- <= 0) continue;
    --sizes[unit.layer + 1];
    isolate(network, unit);
  }
  removeIdleUnits(network);
}

}  // namespace glia
