// The tiling algorithm (Mézard and Nadal 1989). Each layer begins with a master unit, which answers
// as well as one unit can. Ancillary units follow until the layer is faithful: examples that need
// different answers get different patterns. The next master can then do strictly better.
// Several outputs have a master each. Worker threads.
#pragma once

#include "core/learning/rounds.h"

namespace glia {

// Replaces the layers of a network that is fitted to the table, with unscaled targets.
// Returns whether it got every example right, contradictions apart, within `mostUnits`.
bool growTiles(Mlp& network, const Table& table, int mostUnits, bool showsEach, Rounds& rounds);

}  // namespace glia
