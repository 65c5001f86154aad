// Questions to the network, which is the oracle (Craven and Shavlik 1996): the examples' inputs,
// and many variations of them. The examples' labels are never looked at. Worker threads.
#pragma once

#include "core/learning/rules/rule_set.h"
#include "core/networks/mlp.h"

namespace glia {

using Points = std::vector<std::vector<float>>;

struct Queries {
  Points points;        // no two alike
  Table answers;        // the network's
  size_t examples = 0;  // the first points, which are not made up
};

struct Inquiry {
  Queries finding;
  // None of these is among the others. Empty where the others are all the inputs that there can be.
  Queries checking;
};

// `rules` has the network's inputs.
Inquiry inquire(const Mlp& network, const Table& table, const RuleSet& rules, Random& random);

}  // namespace glia
