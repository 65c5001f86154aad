// Answering a table in batches, and comparing the answers with its targets.
#include "core/learning/scoring.h"

#include <algorithm>

#include "core/data/column_choice.h"
#include "core/learning/examples.h"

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

}  // namespace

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
