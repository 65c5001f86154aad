// Any network as a bounded number of units and links, and their picture. Quick enough for Pd's
// thread, whatever the size of the network.
#pragma once

#include <functional>
#include <span>

#include "core/networks/network.h"
#include "core/views/shape.h"

namespace glia {

constexpr int maxLayersShown = 9;
constexpr int maxUnitsShown = 20;   // of a layer: its first ones
constexpr int maxLinksShown = 240;  // the strongest

// The latest values of a layer's units, or none. For a circuit, layer 0 has all its nodes.
using UnitValues = std::function<std::span<const float>(int layer)>;

struct Diagram {
  struct Layer {
    int size = 0;
    std::vector<float> values;  // of the units that are shown
  };
  struct Place {
    int layer = 0;
    int unit = 0;
  };
  struct Link {
    Place from, to;
    float weight = 0;  // 0 if it is pruned or cut
  };

  Diagram(const Network& network, const UnitValues& values, int unitsShown);

  std::vector<Layer> layers;
  std::vector<Link> links;
  bool ring = false;  // one layer, whose units are linked to each other
  size_t linksInUse = 0;
};

int unitsThatFit(Size size);
// Units beyond the `earlier` size of their layer are marked as new.
Shapes drawDiagram(Diagram diagram, Size size, std::span<const int> earlier);

}  // namespace glia
