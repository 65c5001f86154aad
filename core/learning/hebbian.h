// Stores patterns in a Hopfield network. Each rule sees each pattern once. Worker threads only.
#pragma once

#include "core/learning/monitor.h"
#include "core/names.h"
#include "core/networks/hopfield.h"

namespace glia {

// The automatic rule is the pseudo-inverse. Given so many patterns that it would recall none, as
// in a folder of drumming, it stores only the commonest that are unlike each other, and warns.
enum class HopfieldRule { hebb, storkey, pseudoinverse, automatic };
constexpr auto namesOf(HopfieldRule) { return names("hebb", "storkey", "pseudoinverse", "auto"); }

// How many random patterns the rule can store in that many units and still recall from a cue.
int capacity(HopfieldRule rule, int units);

// `patterns` has one of 0 and 1 in each row. Throws an Error if cancelled. Tells
// `capacity <different patterns> <capacity>` and `stable <those that recall leaves unchanged>`,
// and warns if there are more than the capacity.
Hopfield storePatterns(ConstView patterns, HopfieldRule rule, TrainingMonitor& monitor);

// Those of a network's memories that are not among the patterns, and then the patterns.
Matrix joined(const Hopfield& network, const Matrix& patterns);

}  // namespace glia
