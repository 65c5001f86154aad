// A table in the units of a feed-forward network, and how well the network does on a table.
// Worker threads.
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

struct Score {
  size_t rows = 0;
  // The share of rows with every category right. A target that is only ever 0 or 1 counts as one.
  std::optional<double> accuracy;
  // Over the quantities, in the user's units.
  std::optional<double> rmse;
};

// Compares answers with the targets at the ends of rows.
class Scorer {
 public:
  explicit Scorer(const Encoding& targets) : targets_(targets) {}

  void add(const Row& row, std::span<const Value> answer);
  Score score() const;

 private:
  const Encoding& targets_;
  size_t rows_ = 0, right_ = 0, quantities_ = 0;
  double squares_ = 0;
  bool classes_ = true;
};

Score evaluate(const Mlp& network, const Table& table);
// The network's answers to the first columns of each row, under the names of its targets.
Table predict(const Mlp& network, const Table& table);

}  // namespace glia
