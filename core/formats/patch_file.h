// Rules and networks as Pd abstractions: a list goes in, and the answer comes out. Worker threads.
#pragma once

#include <string>

#include "core/learning/rules/rule_set.h"

namespace glia {

constexpr size_t maxPatchLinks = 4096;

// Of vanilla objects only.
std::string patchOf(const RuleSet& rules);
// An MLP or a perceptron as wired [glia.neuron] boxes. `options` are those of a model file.
// Throws an Error for another kind of network, or one past the limit.
std::string patchOf(const Network& network, const Record& options);

// By the path's extension: .pd is an abstraction, .txt a rule a line, and any other a model file.
void writeRules(const std::string& path, const RuleSet& rules);

}  // namespace glia
