// The program's commands that shrink, grow and explain a network.
#pragma once

#include "core/learning/growth/growth.h"
#include "core/learning/pruning/pruning.h"
#include "core/learning/rules/extraction.h"
#include "tools/cli/commands.h"

namespace glia::cli {

// Both start from a new MLP, unless the first of the options' files is a model.
Report pruneModel(const Options& options, const PruningOptions& pruning);
Report growModel(const Options& options, const GrowthOptions& growth);

// Prints them.
void findRules(const Options& options, const RuleOptions& rules);
Report evaluateRules(const Record& model, const Options& options);
void describeRules(const Record& model, Report& report);

void writePatch(const Options& options);

}  // namespace glia::cli
