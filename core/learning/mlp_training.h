// Training a multilayer perceptron on a table, with defaults that suit the table. Worker threads.
#pragma once

#include "core/learning/backpropagation.h"

namespace glia {

// So few examples are there to be met exactly, and none can be held back.
constexpr int handfulOfExamples = 32;

// The defaults for this network and this many examples, under what the user has set. They depend
// on sizes alone and never on the clock, so that a seed always gives the same network.
MlpRecipe recipeFor(const Mlp& network, int rows, const TrainingSettings& settings);

// Fits the network to the table and goes on from its present weights. A single step is one update
// from the next example, and tells:
//   example <row>
//   activations <layer> <output of each unit>       from layer 0, the encoded input
//   deltas <layer> <delta of each unit>             from the top; positive where it should rise
//   changes <layer> <unit> <of each weight> <of the bias>
TrainingResult trainMlp(Mlp& network, const Table& table, const TrainingSettings& settings,
                        TrainingMonitor& monitor, const Table& validation = {});

}  // namespace glia
