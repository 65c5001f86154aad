// The perceptron rule (Rosenblatt 1958): weight += rate × input × (target - output).
#pragma once

#include "core/data/table.h"
#include "core/learning/training_loop.h"
#include "core/networks/perceptron.h"

namespace glia {

constexpr float defaultPerceptronRate = 0.1F;

struct PerceptronRule {
  float rate = defaultPerceptronRate;
  bool learnsThreshold = true;

  // One update, in encoded units. Leaves target - output for each unit in `errors`, which is
  // padded, and returns whether any was wrong. Allocates nothing.
  bool apply(Dense& layer, const float* input, const float* targets, float* errors) const;
};

// One update from the user's values, inputs and then targets. Returns what there is to tell:
// `error <target - output of each unit>`, then describeWeights(). Throws an Error for a misfit.
std::vector<Event> learnExample(Perceptron& network, std::span<const Value> example,
                                const PerceptronRule& rule);

// Shows the examples in their order, until a whole pass goes without an error. It then tells
// `converged 1`; if it meets a limit first, `converged 0`. A single step shows the next example,
// and tells `example <row>` and then as learnExample() does. Worker threads.
TrainingResult trainPerceptron(Perceptron& network, const Table& table,
                               const TrainingSettings& settings, bool learnsThreshold,
                               TrainingMonitor& monitor);

// `weights` and `threshold`. The weights of one unit follow those of the one before.
std::vector<Event> describeWeights(const Perceptron& network);

}  // namespace glia
