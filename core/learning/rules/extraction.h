// Rules from a trained network. Worker threads.
#pragma once

#include "core/learning/examples.h"
#include "core/learning/rules/rule_set.h"
#include "core/learning/scoring.h"

namespace glia {

constexpr int maxRules = 256;

struct RuleOptions {
  int limit = 32;  // of rules
  int seed = 1;
};

// The table only shows which inputs matter; it needs no targets. When cancelled, it returns the
// rules found so far.
RuleSet extractRules(const Network& network, const Table& table, const RuleOptions& options,
                     TrainingMonitor& monitor);

Score evaluate(const RuleSet& rules, const Table& table);

}  // namespace glia
