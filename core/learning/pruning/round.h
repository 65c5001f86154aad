// One round of pruning: cut, clear idle units away, retrain. Worker threads.
#pragma once

#include "core/learning/pruning/pruning.h"
#include "core/learning/rounds.h"

namespace glia {

struct PruningStage {
  Mlp network;
  float errorAfterCut = 0;
  float error = 0;
};

// A smaller network, if possible of no fewer than `fewestLinks`. Nothing when cancelled.
std::optional<PruningStage> pruneOnce(const PruningStage& from, size_t fewestLinks,
                                      const Exercise& exercise, const PruningOptions& options,
                                      Rounds& rounds);

}  // namespace glia
