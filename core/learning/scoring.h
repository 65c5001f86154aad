// A feed-forward network's answers to a whole table, and how good they are. Worker threads.
#pragma once

#include "core/networks/mlp.h"

namespace glia {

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
