// Trains a Boltzmann machine of either kind. Worker threads only.
#pragma once

#include "core/learning/training_loop.h"
#include "core/networks/gibbs.h"

namespace glia {

// `patterns` has one of 0 and 1 in each row. The loss is in nats a pattern: for a machine whose
// states can be listed, the divergence of its distribution from that of the patterns, and for a
// larger one the surprise at each visible unit, given the others and the hidden ones.
// A larger one learns to give the patterns under this very `annealing`.
TrainingResult trainBoltzmann(Boltzmann& machine, ConstView patterns, const Annealing& annealing,
                              const TrainingSettings& settings, TrainingMonitor& monitor);

}  // namespace glia
