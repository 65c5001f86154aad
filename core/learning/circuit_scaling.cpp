// Scaling that is folded into a circuit's weights.
#include "core/learning/circuit_scaling.h"

#include <algorithm>

#include "core/data/encoding.h"
#include "core/error.h"

namespace glia {
namespace {

using Scale = CircuitScaling::Scale;

// Values that are already about ±1 stay as they are, so a lesson's numbers are the textbook's.
Scale scaleOf(const Encoding::Field& field) {
  const float range = field.high - field.low;
  if (field.low >= -1 && field.high <= 1 && (range >= 0.5F || range == 0)) return {};
  return {field.centre, field.spread > 0 ? field.spread : std::max(1.0F, std::abs(field.centre))};
}

void checkReach(Activation activation, const Encoding::Field& field, int output) {
  if (activation == Activation::linear) return;
  const float lowest = activation == Activation::tanh ? -1 : 0;
  if (field.low >= lowest && (field.high <= 1 || activation == Activation::relu)) return;
  throw Error("output {} cannot reach targets from {} to {}: give its neuron 'activation linear'",
              output + 1, field.low, field.high);
}

}  // namespace

CircuitScaling::CircuitScaling(const Circuit& circuit, const Table& table, bool scaling)
    : nodes_(circuit.nodes()), outputs_(circuit.units().size()) {
  const Encoding encoding(table, 0, table.columns(), {.scaling = true, .classes = false});
  if (!encoding.numeric())
    throw Error("a circuit learns from numbers, and the examples hold words");
  const auto& fields = encoding.fields();
  for (int input = 0; scaling && input < circuit.inputs(); ++input) {
    nodes_[input] = scaleOf(fields[input]);
  }
  int node = circuit.inputs();
  for (const auto& [neuron, cords, fixed, blank, box] : circuit.units()) {
    auto& links = links_.emplace_back(neuron.inputs(), Scale{0, 0});
    for (const auto& [from, link] : cords) {
      links[link].centre += nodes_[from].centre;
      links[link].spread = std::max(links[link].spread, nodes_[from].spread);
    }
    if (fixed && scaling && neuron.weights[0] != 0) {
      nodes_[node] = {links[0].centre * neuron.weights[0] - neuron.threshold,
                      links[0].spread * std::abs(neuron.weights[0])};
    }
    ++node;
  }
  for (int output = 0; output < std::ssize(circuit.outputs()); ++output) {
    const int unit = circuit.outputs()[output] - circuit.inputs();
    const Activation activation = circuit.units()[unit].neuron.activation;
    const auto& field = fields[circuit.inputs() + output];
    checkReach(activation, field, output);
    if (scaling && (activation == Activation::linear || activation == Activation::relu)) {
      outputs_[unit] = scaleOf(field);
    }
  }
}

// net - threshold = output.centre + output.spread × (the scaled net - the scaled threshold)
Neuron CircuitScaling::scaled(int unit, Neuron neuron) const {
  const Scale& output = outputs_[unit];
  const float atCentres = neuron.net([&](int link) { return links_[unit][link].centre; });
  neuron.threshold = (neuron.threshold - atCentres + output.centre) / output.spread;
  for (int link = 0; link < neuron.inputs(); ++link) {
    neuron.weights[link] *= links_[unit][link].spread / output.spread;
  }
  return neuron;
}

void CircuitScaling::unscale(int unit, const float* weights, float threshold,
                             Neuron& neuron) const {
  const Scale& output = outputs_[unit];
  for (int link = 0; link < neuron.inputs(); ++link) {
    neuron.weights[link] =
        Neuron::bounded(weights[link] * output.spread / links_[unit][link].spread);
  }
  const float atCentres = neuron.net([&](int link) { return links_[unit][link].centre; });
  neuron.threshold = Neuron::bounded(threshold * output.spread + atCentres - output.centre);
}

}  // namespace glia
