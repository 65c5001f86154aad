// Tables for feed-forward networks: fitting, encoding and scoring.
#include "core/learning/examples.h"

#include <algorithm>

#include "core/data/column_choice.h"
#include "core/error.h"

namespace glia {
namespace {

// Gives `use` the network's answer to each row.
void answerRows(const Mlp& network, const Table& table, auto&& use) {
  constexpr int batch = 96;
  MlpPass pass(network, batch);
  std::vector<Value> answer(network.targets.columns());
  for (size_t first = 0; first < table.rows(); first += batch) {
    const int count = static_cast<int>(std::min<size_t>(batch, table.rows() - first));
    for (int at = 0; at < count; ++at) {
      const Row row = table.row(first + at);
      const int misfit = network.inputs.encode(row, 0, pass.units(0)[at]);
      // A new category is "none of those known", but a word for a number is a misreading.
      if (misfit >= 0 && !network.inputs.fields()[misfit].categorical()) {
        throw Error("row {}: {}", first + at + 1, network.inputs.misfit(misfit, row[misfit]));
      }
    }
    pass.forward(network, count);
    for (int at = 0; at < count; ++at) {
      network.targets.decode(pass.output()[at], answer, true);
      use(table.row(first + at), answer);
    }
  }
}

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

void Scorer::add(const Row& row, std::span<const Value> answer) {
  const int first = row.size() - targets_.columns();
  bool all = true;
  for (int at = 0; at < targets_.columns(); ++at) {
    const Value truth = row[first + at];
    if (targets_.fields()[at].categorical()) {
      all = all && Spelling(truth).text() == Spelling(answer[at]).text();
      continue;
    }
    if (truth.isWord()) throw Error("{}", targets_.misfit(at, truth));
    const double error = static_cast<double>(answer[at].number) - truth.number;
    squares_ += error * error;
    ++quantities_;
    classes_ = classes_ && (truth.number == 0 || truth.number == 1);
    all = all && std::abs(error) < 0.5;
  }
  right_ += all;
  ++rows_;
}

Score Scorer::score() const {
  Score score{rows_};
  if (classes_) score.accuracy = static_cast<double>(right_) / static_cast<double>(rows_);
  if (quantities_ > 0) score.rmse = std::sqrt(squares_ / static_cast<double>(quantities_));
  return score;
}

Score evaluate(const Mlp& network, const Table& table) {
  const int first = network.inputs.columns();
  const auto& fields = network.targets.fields();
  const Table split = splitFor(network, table);
  if (split.columns() != first + std::ssize(fields)) {
    throw Error("the table has {} columns, but the network has {} in and {} out", split.columns(),
                first, fields.size());
  }
  Scorer scorer(network.targets);
  answerRows(network, split,
             [&](const Row& row, std::span<const Value> answer) { scorer.add(row, answer); });
  return scorer.score();
}

Table predict(const Mlp& network, const Table& table) {
  const int inputs = network.inputs.columns();
  const Table asked = arrangedLike(table, columnsOf(network.inputs), inputs);
  if (asked.columns() != inputs && asked.columns() != inputs + network.targets.columns()) {
    throw Error("the table has {} columns, but the network has {} inputs", asked.columns(), inputs);
  }
  std::vector<Column> columns = columnsOf(network.targets);
  for (int at = 0; at < std::ssize(columns); ++at)
    columns[at].name = network.targets.nameOf(at, 'y');
  Table answers(std::move(columns), network.targets.columns());
  answerRows(network, asked, [&](const Row&, std::span<const Value> row) { answers.add(row); });
  return answers;
}

}  // namespace glia
