// Trains a circuit by backpropagation, a neuron at a time. Worker threads only.
#pragma once

#include "core/data/table.h"
#include "core/learning/training_loop.h"
#include "core/networks/circuit.h"

namespace glia {

// Throws an Error unless the circuit can learn from examples of that many values.
void checkShape(const Circuit& circuit, int values);

// Each row of the table is the circuit's inputs and then its outputs, as numbers. The weights are
// in the user's units throughout, so the neurons need no scaling beside them.
//
// A step has no slope, so such neurons learn as sigmoids. They become steps again if the circuit
// then does as well; otherwise they stay sigmoids.
//
// A single step is the textbook's: the example after the `stepsTaken` so far and, by default, plain
// gradient descent. It tells `example <row>` and, for each neuron that learns, `activations`,
// `deltas` and `changes`: its number among the units, and then its output, its delta, or what was
// added to its weights and its threshold.
TrainingResult trainCircuit(Circuit& circuit, const Table& table, const TrainingSettings& settings,
                            TrainingMonitor& monitor, size_t stepsTaken = 0);

}  // namespace glia
