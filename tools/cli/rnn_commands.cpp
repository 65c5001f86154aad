// The program's commands for recurrent networks.
#include "tools/cli/rnn_commands.h"

#include "core/error.h"
#include "core/formats/model_file.h"
#include "core/learning/rnn_training.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/table_commands.h"

namespace glia::cli {

void trainOnSequences(const Options& options) {
  if (!options.validation.empty()) throw Error("--valid: an rnn holds out part of its own data");
  const Table table = readTables(options.data, options.table);
  std::vector<int> sizes = options.hidden;
  if (sizes.size() > 1) {
    const bool predictsNext = table.inputs() == 0 || table.targets() == 0;
    sizes.insert(sizes.begin(), predictsNext ? table.columns() : table.inputs());
    sizes.push_back(predictsNext ? table.columns() : table.targets());
  }
  Rnn network(options.cell.value_or(Cell::gru), sizes);
  {
    ProgressBar bar;
    trainRnn(network, table, options.settings, {}, bar);
  }
  writeModel(options.output, modelRecord(network, options.settings));
}

void describeRnn(const Record& model, Report& report) {
  const Rnn network(networkOf(model, Rnn::kindName));

  report.set("cell", std::string(nameOf(network.cell)));
  describeShape(network, report);
  report.set("inputs", network.inputs.columns());
  report.set("outputs", network.targets.columns());
  if (network.targets.isLabel())
    report.set("labels", network.targets.fields()[0].categories.words());
  if (network.sampleRate > 0) report.set("samplerate", network.sampleRate);
}

}  // namespace glia::cli
