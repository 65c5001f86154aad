// Taking hidden units out, so that a pruned network's matrices shrink too. Worker threads.
#pragma once

#include "core/learning/examples.h"

namespace glia {

int hiddenUnits(const Mlp& network);
// Those that feed nothing or that nothing feeds. The answers stay the same. A layer keeps one unit.
void removeIdleUnits(Mlp& network);
// The `count` units whose changes the next layer feels least, after passing over `spared` of them.
// The mean of each goes into the biases that it fed.
void removeWeakUnits(Mlp& network, const Examples& examples, int count, int spared = 0);

}  // namespace glia
