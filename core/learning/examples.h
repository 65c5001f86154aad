// A table in the units of a feed-forward network. Worker threads.
#pragma once

#include "core/learning/settings.h"
#include "core/networks/mlp.h"

namespace glia {

// The table, with the line between inputs and targets where a network of this shape needs it.
// Throws an Error that gives both shapes if it cannot fit.
Table splitFor(const Mlp& network, Table table);
// Learns the scaling and the categories, and resizes the network's ends to them. Returns
// splitFor().
Table fitToTable(Mlp& network, const Table& table, const TrainingSettings& settings);

struct Examples {
  Examples(const Mlp& network, const Table& table);

  ConstView input(int row, int count = 1) const {
    return {&inputs[size_t{1} * row * inputUnits], count, inputUnits, inputUnits};
  }
  const float* target(int row) const { return &targets[size_t{1} * row * targetUnits]; }

  int rows = 0;
  int inputUnits = 0;
  int targetUnits = 0;
  std::vector<float> inputs;   // rows x inputUnits, unpadded
  std::vector<float> targets;  // rows x targetUnits, unless the network classifies
  std::vector<int> classes;    // if it does; -1 for a label that it has never seen
};

}  // namespace glia
