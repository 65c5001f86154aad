// Tables for feed-forward networks: fitting and encoding.
#include "core/learning/examples.h"

#include <algorithm>

#include "core/data/column_choice.h"
#include "core/error.h"

namespace glia {
namespace {

bool holdsWholeNumbers(const Table& table, int column) {
  for (size_t row = 0; row < table.rows(); ++row) {
    const float number = table.row(row)[column].number;
    if (number != std::floor(number)) return false;
  }
  return true;
}

}  // namespace

Table splitFor(const Mlp& network, Table table) {
  if (table.empty()) throw Error("there are no examples");
  if (network.reproduces() && table.columns() == network.inputs.columns()) {
    return table.withTargets(table);
  }
  if (table.columns() < 2) throw Error("the examples have one column, and so no target");
  if (!network.fresh && (!network.automatic ||
                         table.columns() == network.inputs.columns() + network.targets.columns())) {
    table =
        arrangedLike(table, columnsOf(network.inputs, network.targets), network.inputs.columns());
  }
  const int inputs = network.inputs.columns();
  const int targets = network.targets.columns();
  if (table.columns() == inputs + targets && (!network.automatic || table.targets() <= 1)) {
    table.setInputs(inputs);
  }
  if (table.targets() == 0) table.setInputs(table.columns() - 1);
  return table;
}

Table fitToTable(Mlp& network, const Table& table, const TrainingSettings& settings) {
  Table split = splitFor(network, table);
  const Task task = settings.task.value_or(Task::automatic);
  const bool scaling = settings.scaling.value_or(true);
  // Threshold units can only ever answer 0 or 1.
  Encoding::Options forTargets{scaling && (network.fresh || !network.endsInSteps())};
  if (task != Task::automatic) forTargets.classes = task == Task::classify;
  // One column of whole numbers, for a network with several outputs, can only be numbered classes.
  const bool numbered = split.targets() == 1 && (network.classifies() || !network.automatic) &&
                        network.targets.units() > 1 && holdsWholeNumbers(split, split.inputs());
  if (task == Task::automatic && numbered) forTargets.classes = true;
  Encoding inputs(split, 0, split.inputs(), {scaling}, network.fresh ? nullptr : &network.inputs);
  Encoding targets(split, split.inputs(), split.targets(), forTargets,
                   network.fresh ? nullptr : &network.targets);

  const auto fits = [](const Encoding& now, const Encoding& before) {
    return now.columns() == before.columns() || now.units() == before.units();
  };
  if (!network.automatic &&
      !(fits(inputs, network.inputs) && (fits(targets, network.targets) || targets.isLabel()))) {
    throw Error("the examples have {} in and {} out, but the network has {} in and {} out",
                inputs.columns(), targets.columns(), network.inputs.columns(),
                network.targets.columns());
  }
  Random random(settings.seed.value_or(1));
  network.recode(std::move(inputs), std::move(targets), random);
  return split;
}

Examples::Examples(const Mlp& network, const Table& table)
    : rows(static_cast<int>(table.rows())),
      inputUnits(network.inputs.units()),
      targetUnits(network.targets.units()),
      inputs(network.inputs.encode(table, 0)) {
  const int first = network.inputs.columns();
  if (!network.classifies()) {
    targets = network.targets.encode(table, first);
    return;
  }
  const Vocabulary& labels = network.targets.fields()[0].categories;
  classes.resize(rows);
  for (int row = 0; row < rows; ++row) {
    classes[row] = labels.find(Spelling(table.row(row)[first]).text());
  }
}

}  // namespace glia
