// Optimal Brain Surgeon (Hassibi and Stork 1993). With the whole inverse Hessian it knows how the
// other weights can make up for a link, and moves them as it cuts. Worker threads.
#pragma once

#include "core/learning/pruning/links.h"

namespace glia {

// The Hessian has a row and a column for each link: 300 MB at this size, and seconds to invert.
constexpr size_t maxSurgeonLinks = 5000;

// Cuts the `count` least salient links, one after another, but first passes over `spared` of them.
// Cuts fewer when cancelled.
void operate(Mlp& network, const Examples& examples, int count, int spared, Random& random,
             TrainingMonitor& monitor);

}  // namespace glia
