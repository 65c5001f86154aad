// Finds the units and links of each kind of network.
#include "core/views/diagram.h"

#include <algorithm>

#include "core/networks/boltzmann.h"
#include "core/networks/circuit.h"
#include "core/networks/hopfield.h"
#include "core/networks/mlp.h"
#include "core/networks/rnn.h"

namespace glia {
namespace {

int shown(const Diagram& diagram, int layer) {
  return layer < std::ssize(diagram.layers) ? static_cast<int>(diagram.layers[layer].values.size())
                                            : 0;
}

// The links from a layer to the next. `weights` is [input][output].
void addLayer(Diagram& diagram, int layer, ConstView weights) {
  for (int from = 0; from < std::min(shown(diagram, layer), weights.rows); ++from) {
    for (int to = 0; to < std::min(shown(diagram, layer + 1), weights.columns); ++to) {
      diagram.links.push_back({{layer, from}, {layer + 1, to}, weights[from][to]});
    }
  }
}

void addRing(Diagram& diagram, const Matrix& weights) {
  diagram.ring = true;
  for (int from = 0; from < shown(diagram, 0); ++from) {
    for (int to = 0; to < from; ++to)
      diagram.links.push_back({{0, from}, {0, to}, weights[from][to]});
  }
}

// Of a gated cell, the links that carry its new content. Feedback is not drawn.
void addRecurrent(Diagram& diagram, const Rnn& network) {
  int layer = 0;
  for (const Recurrent& cells : network.layers) {
    const int first = gatesOf(cells.cell) > 1 ? 2 * cells.units() : 0;
    addLayer(diagram, layer++, cells.fromInput.weights.view().columnRange(first, cells.units()));
  }
  if (layer == 0) return;
  const bool jordan = network.readout.weights.empty();
  addLayer(diagram, layer, (jordan ? network.layers.back().toOutput : network.readout).weights);
}

// A unit lies one layer beyond the deepest that feeds it, and an input unit is its input.
void addCircuit(Diagram& diagram, const Circuit& circuit, std::span<const float> values) {
  std::vector<Diagram::Place> places;
  std::vector<int> filled(circuit.nodes() + 1);
  const auto isShown = [&](Diagram::Place place) {
    return place.unit < shown(diagram, place.layer);
  };
  const auto put = [&](int layer) {
    const Diagram::Place place{layer, filled[layer]++};
    if (isShown(place) && places.size() < values.size()) {
      diagram.layers[layer].values[place.unit] = values[places.size()];
    }
    places.push_back(place);
  };
  for (int input = 0; input < circuit.inputs(); ++input) put(0);
  for (const Circuit::Unit& unit : circuit.units()) {
    if (unit.fixed) {
      places.push_back(places[unit.cords[0].from]);
      continue;
    }
    int deepest = 0;
    for (const auto& cord : unit.cords) deepest = std::max(deepest, places[cord.from].layer);
    put(deepest + 1);
    for (const auto& cord : unit.cords) {
      if (!isShown(places[cord.from]) || !isShown(places.back())) continue;
      diagram.links.push_back({places[cord.from], places.back(), unit.neuron.weights[cord.link]});
    }
  }
}

}  // namespace

Diagram::Diagram(const Network& network, const UnitValues& values, int unitsShown)
    : linksInUse(network.links()) {
  const auto* circuit = dynamic_cast<const Circuit*>(&network);
  for (const int size : network.layerSizes()) {
    if (layers.size() == maxLayersShown) break;
    Layer layer{size, std::vector<float>(std::min(size, unitsShown))};
    const auto latest =
        circuit ? std::span<const float>() : values(static_cast<int>(layers.size()));
    std::copy_n(latest.begin(), std::min(latest.size(), layer.values.size()), layer.values.begin());
    layers.push_back(std::move(layer));
  }
  if (circuit) {
    addCircuit(*this, *circuit, values(0));
  } else if (const auto* mlp = dynamic_cast<const Mlp*>(&network)) {
    for (int layer = 0; layer < mlp->depth(); ++layer)
      addLayer(*this, layer, mlp->layers[layer].weights);
  } else if (const auto* rnn = dynamic_cast<const Rnn*>(&network)) {
    addRecurrent(*this, *rnn);
  } else if (const auto* hopfield = dynamic_cast<const Hopfield*>(&network)) {
    addRing(*this, hopfield->weights());
  } else if (const auto* machine = dynamic_cast<const Boltzmann*>(&network)) {
    addLayer(*this, 0,
             machine->weights().view().columnRange(machine->visible(), machine->hidden()));
  }
}

}  // namespace glia
