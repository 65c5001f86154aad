// Growing an MLP to the size that its examples need. Worker threads.
#pragma once

#include "core/learning/examples.h"
#include "core/learning/monitor.h"

namespace glia {

// Left to itself, it tiles where every column is a category or 0 and 1, and otherwise adds units.
enum class GrowthMethod { automatic, tiling, units };
constexpr auto namesOf(GrowthMethod) { return names("auto", "tiling", "units"); }

constexpr int maxGrownUnits = 4096;

struct GrowthOptions {
  GrowthMethod method = GrowthMethod::automatic;
  std::optional<int> limit;  // of units
};

// A single step adds one unit. Tells
//   unit <layer> <number> master|ancillary <examples that the masters get wrong>
//   unit <layer> <number> hidden <error, on examples held back if any are>
//   contradiction <row> <row>
//   grown <sizes of the layers...>
// When cancelled it leaves the best network so far.
void grow(Mlp& network, const Table& table, const GrowthOptions& options,
          const TrainingSettings& settings, TrainingMonitor& monitor);

}  // namespace glia
