// What a Table does by walking all of its rows, and so only on worker threads.
#include "core/data/table.h"
#include "core/error.h"

namespace glia {

std::vector<size_t> Table::sequenceStarts() const {
  std::vector<size_t> starts;
  for (size_t index = 0; index < rows(); ++index) {
    if (startsSequence(index)) starts.push_back(index);
  }
  return starts;
}

Table Table::withColumns(std::span<const int> chosen, int inputs) const {
  std::vector<Column> kept;
  kept.reserve(chosen.size());
  for (const int index : chosen) kept.push_back(column(index));
  Table result(std::move(kept), inputs);
  std::vector<Value> values(chosen.size());
  for (size_t index = 0; index < rows(); ++index) {
    const Row from = row(index);
    for (size_t at = 0; at < chosen.size(); ++at) values[at] = from[chosen[at]];
    if (startsSequence(index)) result.startSequence();
    result.add(values);
  }
  return result;
}

Table Table::withTargets(const Table& other) const {
  if (other.rows() != rows()) throw Error("{} targets for {} rows", other.rows(), rows());
  std::vector<Column> both = allColumns();
  for (int at = 0; at < other.columns(); ++at) both.push_back(other.column(at));
  Table result(std::move(both), columns());
  result.imageWidth_ = imageWidth_;
  std::vector<Value> values(result.columns());
  for (size_t index = 0; index < rows(); ++index) {
    const Row left = row(index);
    const Row right = other.row(index);
    for (int at = 0; at < left.size(); ++at) values[at] = left[at];
    for (int at = 0; at < right.size(); ++at) values[left.size() + at] = right[at];
    if (startsSequence(index)) result.startSequence();
    result.add(values);
  }
  return result;
}

Table Table::withRows(std::span<const size_t> chosen) const {
  Table result;
  result.columns_ = columns_;
  result.inputs_ = inputs_;
  result.imageWidth_ = imageWidth_;
  for (const size_t index : chosen) result.add(row(index).values());
  return result;
}

Vocabulary Table::categories(int column, int limit) const {
  Vocabulary found;
  for (size_t index = 0; index < rows(); ++index) {
    if (found.add(Spelling(row(index)[column]).text()) >= limit) {
      throw Error("column {} has more than the limit of {} categories", columnName(column), limit);
    }
  }
  return found;
}

}  // namespace glia
