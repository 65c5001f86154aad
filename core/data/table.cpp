// Examples in rows, in chunks that copies share.
#include "core/data/table.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"

namespace glia {
namespace {

// A chunk is closed at either size, so that copying one stays far below a block's time.
constexpr size_t chunkCells = 1 << 15;
constexpr int chunkWords = 512;

void checkShape(int64_t inputs, int64_t targets) {
  if (inputs < 1 || targets < 0) {
    throw Error("a table needs at least one input, not {} and {} targets", inputs, targets);
  }
  if (inputs + targets > maxColumns) {
    throw Error("{} columns are more than the limit of {}", inputs + targets, maxColumns);
  }
}

}  // namespace

struct Table::Chunk {
  float cellOf(Value value) {
    return value.isWord() ? Row::cellOfWord(words.add(value.word)) : value.number;
  }

  std::vector<float> cells;
  std::vector<bool> starts;  // of a sequence, for each row
  Vocabulary words;
};

std::vector<Value> Row::values() const {
  std::vector<Value> all(size());
  for (int column = 0; column < size(); ++column) all[column] = (*this)[column];
  return all;
}

Table::Table(int inputs, int targets) : inputs_(inputs) {
  checkShape(inputs, targets);
  columns_ = std::make_shared<std::vector<Column>>(inputs + targets);
}

Table::Table(std::vector<Column> columns, int inputs)
    : columns_(std::make_shared<std::vector<Column>>(std::move(columns))) {
  setInputs(inputs);
}

std::string Table::columnName(int index) const {
  if (!column(index).name.empty()) return column(index).name;
  return index < inputs_ ? formatted("x{}", index + 1) : formatted("y{}", index - inputs_ + 1);
}

void Table::setInputs(int inputs) {
  checkShape(inputs, columns() - inputs);
  inputs_ = inputs;
}

void Table::setColumns(std::vector<Column> columns) {
  if (std::ssize(columns) != this->columns()) {
    throw Error("{} names for {} columns", columns.size(), this->columns());
  }
  columns_ = std::make_shared<std::vector<Column>>(std::move(columns));
}

Table::Place Table::placeOf(size_t index) const {
  if (index >= rows()) throw Error("there is no row {} among {}, counted from 0", index, rows());
  const size_t chunk = std::upper_bound(ends_.begin(), ends_.end(), index) - ends_.begin();
  return {chunk, index - (chunk > 0 ? ends_[chunk - 1] : 0)};
}

Row Table::row(size_t index) const {
  const Place place = placeOf(index);
  const Chunk& chunk = *chunks_[place.chunk];
  return {std::span(chunk.cells).subspan(place.row * columns(), columns()), chunk.words};
}

bool Table::startsSequence(size_t index) const {
  const Place place = placeOf(index);
  return index == 0 || chunks_[place.chunk]->starts[place.row];
}

Table::Chunk& Table::own(size_t chunk) {
  // A worker may have been reading it until a moment ago. Dropping this pointer orders our writes
  // after those reads, which use_count() alone does not.
  const std::shared_ptr<Chunk> held = chunks_[chunk];
  if (held.use_count() > 2) chunks_[chunk] = std::make_shared<Chunk>(*held);
  return *chunks_[chunk];
}

Table::Chunk& Table::addRow() {
  if (empty() || chunks_.back()->cells.size() >= chunkCells ||
      chunks_.back()->words.size() >= chunkWords) {
    auto chunk = std::make_shared<Chunk>();
    if (!empty() && chunks_.back()->cells.size() >= chunkCells) {
      chunk->cells.reserve(chunks_.back()->cells.size());
    }
    chunks_.push_back(std::move(chunk));
    ends_.push_back(rows());
  }
  Chunk& chunk = own(chunks_.size() - 1);
  chunk.starts.push_back(std::exchange(starting_, false));
  ++ends_.back();
  return chunk;
}

void Table::checkRoom(size_t more, size_t width) const {
  if ((rows() + more) * width > maxTableCells) {
    throw Error("the table would pass the limit of {} values", maxTableCells);
  }
}

void Table::check(std::span<const Value> values) const {
  if (columns_ && std::ssize(values) != columns()) {
    throw Error("{} values for {} columns ({} in, {} out)", values.size(), columns(), inputs_,
                targets());
  }
  for (int index = 0; index < std::ssize(values); ++index) {
    const Value& value = values[index];
    if (!std::isfinite(value.number)) throw Error("value {} is not a finite number", index + 1);
    if (value.isWord() && !empty() && !column(index).categorical) {
      throw Error("'{}' is a word, but column {} holds numbers", value.word, columnName(index));
    }
  }
}

void Table::adoptKinds(std::span<const Value> values) {
  const int count = static_cast<int>(values.size());
  if (!columns_) *this = count > 1 ? Table(count - 1, 1) : Table(count, 0);
  if (!holdsWords(values)) return;
  std::vector<Column> kinds = *columns_;
  for (int index = 0; index < count; ++index) kinds[index].categorical |= values[index].isWord();
  setColumns(std::move(kinds));
}

void Table::add(std::span<const Value> values) {
  check(values);
  checkRoom(1, values.size());
  if (empty()) adoptKinds(values);
  Chunk& chunk = addRow();
  for (const Value& value : values) chunk.cells.push_back(chunk.cellOf(value));
}

void Table::add(std::span<const float> numbers, std::span<const Value> rest) {
  bool usual = !empty() && std::ssize(numbers) + std::ssize(rest) == columns();
  for (const float number : numbers) usual &= std::isfinite(number);
  for (size_t at = 0; usual && at < rest.size(); ++at) {
    usual = rest[at].isWord() ? (*columns_)[numbers.size() + at].categorical
                              : std::isfinite(rest[at].number);
  }
  if (!usual) {
    std::vector<Value> values(numbers.begin(), numbers.end());
    values.insert(values.end(), rest.begin(), rest.end());
    return add(values);
  }
  checkRoom(1, columns());
  Chunk& chunk = addRow();
  chunk.cells.insert(chunk.cells.end(), numbers.begin(), numbers.end());
  for (const Value& value : rest) chunk.cells.push_back(chunk.cellOf(value));
}

void Table::set(size_t index, std::span<const Value> values) {
  const Place place = placeOf(index);
  check(values);
  Chunk& chunk = own(place.chunk);
  float* cell = &chunk.cells[place.row * columns()];
  for (const Value& value : values) *cell++ = chunk.cellOf(value);
}

void Table::remove(size_t index) {
  const Place place = placeOf(index);
  if (chunks_[place.chunk]->starts[place.row] && index + 1 < rows()) {
    const Place next = placeOf(index + 1);
    own(next.chunk).starts[next.row] = true;
  }
  Chunk& chunk = own(place.chunk);
  const auto first = chunk.cells.begin() + place.row * columns();
  chunk.cells.erase(first, first + columns());
  chunk.starts.erase(chunk.starts.begin() + place.row);
  for (size_t later = place.chunk; later < ends_.size(); ++later) --ends_[later];
  if (!chunk.starts.empty()) return;
  chunks_.erase(chunks_.begin() + place.chunk);
  ends_.erase(ends_.begin() + place.chunk);
}

void Table::truncate(size_t count) {
  if (count >= rows()) return;
  const Place place = placeOf(count);
  if (place.row > 0) {
    Chunk& chunk = own(place.chunk);
    chunk.cells.resize(place.row * columns());
    chunk.starts.resize(place.row);
    ends_[place.chunk] = count;
  }
  chunks_.resize(place.chunk + (place.row > 0 ? 1 : 0));
  ends_.resize(chunks_.size());
}

void Table::append(const Table& other) {
  if (other.empty()) return;
  if (columns_ && other.columns() != columns()) {
    throw Error("{} columns for a table of {} ({} in, {} out)", other.columns(), columns(), inputs_,
                targets());
  }
  checkRoom(other.rows(), other.columns());
  for (int index = 0; index < columns() && !empty(); ++index) {
    if (other.column(index).categorical && !column(index).categorical) {
      throw Error("column {} holds numbers, and the new rows have categories there",
                  columnName(index));
    }
  }
  if (!columns_) inputs_ = other.inputs_;
  if (empty()) imageWidth_ = other.imageWidth_;
  if (!columns_ || (empty() && column(0).name.empty())) {
    columns_ = other.columns_;
  } else if (empty()) {
    std::vector<Column> kinds = *columns_;
    for (int at = 0; at < columns(); ++at) kinds[at].categorical |= other.column(at).categorical;
    setColumns(std::move(kinds));
  }
  const size_t before = rows();
  const size_t first = chunks_.size();
  for (size_t chunk = 0, count = other.chunks_.size(); chunk < count; ++chunk) {
    chunks_.push_back(other.chunks_[chunk]);
    ends_.push_back(before + other.ends_[chunk]);
  }
  if (before > 0 && !chunks_[first]->starts[0]) own(first).starts[0] = true;
  starting_ = true;
}

}  // namespace glia
