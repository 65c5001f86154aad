// The examples as a layer of the tiling algorithm sees them: each distinct pattern once, with the
// yes-or-no answers that it should get. Worker threads.
#pragma once

#include "core/learning/examples.h"
#include "core/learning/monitor.h"

namespace glia {

struct Prototypes {
  // Where examples with the same inputs disagree it takes the commonest answer, and tells
  // `contradiction <row outvoted> <row followed>`. Throws an Error for targets that are quantities.
  Prototypes(const Mlp& network, const Table& table, TrainingMonitor& monitor);

  int size() const { return inputs.rows(); }
  int width() const { return inputs.columns() - 1; }
  // Two classes make one question. Otherwise each output unit is one.
  int questions() const { return static_cast<int>(answers.front().size()); }

  // Goes up a layer, whose units gave each prototype these outputs. Those that it does not tell
  // apart become one.
  void recode(const std::vector<std::vector<bool>>& codes);
  // A layer of threshold units for the real inputs, from weights for these.
  Dense layerOf(std::span<const std::vector<float>> units) const;

  Matrix inputs;  // within ±1, and then a column of 1 for the bias
  std::vector<std::vector<bool>> answers;
  std::vector<int> counts;  // of examples

 private:
  std::vector<float> middles_, gains_;  // input = (real input - middle) × gain
};

}  // namespace glia
