// Pruning an MLP or a perceptron in rounds of cutting and retraining. Worker threads.
#pragma once

#include "core/learning/examples.h"
#include "core/learning/monitor.h"

namespace glia {

enum class PruningMethod { obd, obs, magnitude };
constexpr auto namesOf(PruningMethod) { return names("obd", "obs", "magnitude"); }

struct PruningOptions {
  PruningMethod method = PruningMethod::obd;
  // The size to end at, as a count or as a share of the present links. Without either, it goes as
  // far as accuracy holds.
  std::optional<int> links;
  std::optional<float> keep;
  std::optional<float> tolerance;  // how much the error may rise
  bool retrains = true;
};

// Trains the network first if it is untrained. A single step is one round. Tells
//   round <links> <error after the cut> <error after retraining>     the first before any cut
//   pruned <links before> <links now> <error>
// with the errors of Exercise::error(). When cancelled it leaves the best network so far.
void prune(Mlp& network, const Table& table, const PruningOptions& options,
           const TrainingSettings& settings, TrainingMonitor& monitor);

}  // namespace glia
