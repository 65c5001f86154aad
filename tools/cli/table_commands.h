// The program's commands for tables, and for the networks that learn them.
#pragma once

#include "core/learning/examples.h"
#include "core/learning/scoring.h"
#include "tools/cli/commands.h"

namespace glia::cli {

// Whether the model is a multilayer perceptron or a perceptron.
bool isFeedForward(const Record& model);
std::unique_ptr<Mlp> feedForwardOf(const Record& model);

// All the files as one table, in the columns of `network` if there is one. Names what it leaves
// out.
Table readTables(const std::vector<std::string>& paths, TableOptions options,
                 const Mlp* network = nullptr);

// With the options' hidden layers, or else to be sized by the table.
Mlp newMlp(const Table& table, const Options& options);
Report reportOf(const Score& score);

void trainOnTable(const Options& options);
Report evaluateOnTable(const Record& model, const Options& options);
void predict(const Options& options);
Report inspectTable(const std::string& path, const TableOptions& options);
void describeFeedForward(const Record& model, Report& report);

}  // namespace glia::cli
