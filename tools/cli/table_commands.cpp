// The program's commands for tables.
#include "tools/cli/table_commands.h"

#include <cstdio>

#include "core/error.h"
#include "core/formats/model_file.h"
#include "core/formats/tables/readers.h"
#include "core/learning/mlp_training.h"
#include "core/networks/perceptron.h"
#include "tools/cli/progress_bar.h"

namespace glia::cli {

bool isFeedForward(const Record& model) {
  return model.text("kind") == Mlp::kindName || model.text("kind") == Perceptron::kindName;
}

std::unique_ptr<Mlp> feedForwardOf(const Record& model) {
  if (model.text("kind") == Perceptron::kindName) return networkIn<Perceptron>(model);
  return networkIn<Mlp>(model);
}

Table readTables(const std::vector<std::string>& paths, TableOptions options, const Mlp* network) {
  if (network) options.arrangeLike(network->inputs, network->targets);
  Table all;
  for (const auto& path : paths) {
    const TableReading reading = readTable(path, options);
    for (const auto& problem : reading.problems) warn(problem);
    try {
      all.append(reading.table);
    } catch (const Error& error) {
      throw Error("{}: {}", path, error.what());
    }
    options.arrangeLike(all);
  }
  return all;
}

Mlp newMlp(const Table& table, const Options& options) {
  std::vector<int> sizes = options.hidden;
  if (!sizes.empty()) {
    std::erase(sizes, 0);
    sizes.insert(sizes.begin(), table.inputs());
    sizes.push_back(std::max(table.targets(), 1));
  }
  Random random(options.settings.seed.value_or(1));
  return {sizes, options.activation, random};
}

void trainOnTable(const Options& options) {
  const Table table = readTables(options.data, options.table);
  TableOptions same = options.table;
  same.arrangeLike(table);
  const Table validation = readTables(options.validation, same);

  Mlp network = newMlp(table, options);
  {
    ProgressBar bar;
    trainMlp(network, table, options.settings, bar, validation);
  }
  writeModel(options.output, modelRecord(network, options.settings));
}

Report evaluateOnTable(const Record& model, const Options& options) {
  const auto network = feedForwardOf(model);
  Injury injury = options.injury;
  injury.seed = options.settings.seed.value_or(1);
  if (injury.any()) network->injure(injury);
  return reportOf(glia::evaluate(*network, readTables(options.data, options.table, network.get())));
}

Report reportOf(const Score& score) {
  Report report;
  report.set("rows", static_cast<double>(score.rows));
  if (score.accuracy) report.set("accuracy", *score.accuracy);
  if (score.rmse) report.set("rmse", *score.rmse);
  return report;
}

void predict(const Options& options) {
  const auto network = feedForwardOf(readModel(options.model));
  TableOptions reading = options.table;
  reading.arrangeLike(network->inputs);
  const TableReading asked = readTable(options.data.front(), reading);
  // Every later answer would stand beside the wrong row.
  if (asked.leftOut > 0) throw Error("{}", asked.problems[0]);
  const Table answers = glia::predict(*network, asked.table);
  if (!options.output.empty()) return writeTable(options.output, answers);
  const std::string text = encodeCsv(answers, ',');
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write the answers");
  }
}

Report inspectTable(const std::string& path, const TableOptions& options) {
  const Table table = readTables({path}, options);
  const int last = table.columns() - 1;
  const bool labelled = table.targets() == 1 && table.column(last).categorical;
  Report report;
  report.set("rows", static_cast<double>(table.rows()));
  report.set("inputs", table.inputs());
  report.set("outputs", table.targets());
  report.set("labels", (labelled ? table.categories(last, maxCategories) : Vocabulary()).words());
  std::vector<std::string> names;
  for (const Column& column : table.allColumns()) names.push_back(column.name);
  if (!names.back().empty()) report.set("columns", names);
  return report;
}

void describeFeedForward(const Record& model, Report& report) {
  const auto network = feedForwardOf(model);
  describeShape(*network, report);
  report.set("inputs", network->inputs.columns());
  report.set("outputs", network->targets.columns());
  if (network->classifies()) report.set("labels", network->targets.fields()[0].categories.words());
}

}  // namespace glia::cli
