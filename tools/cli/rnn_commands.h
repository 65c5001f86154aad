// The program's commands for recurrent networks.
#pragma once

#include "tools/cli/commands.h"

namespace glia::cli {

// Each file is a sequence.
void trainOnSequences(const Options& options);
void describeRnn(const Record& model, Report& report);

}  // namespace glia::cli
