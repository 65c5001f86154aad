// Examples in rows: named columns of numbers or categories, the inputs first and then the targets.
//
// Rows lie in chunks that copies of a table share, and a change copies only the chunk that it
// touches. So a copy is a snapshot for a job, and copying, add, set, remove and append are all
// quick enough for Pd's thread. Dropping the last copy of a large table is not.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/data/record.h"
#include "core/data/value.h"
#include "core/data/vocabulary.h"

namespace glia {

constexpr int maxColumns = 1 << 20;
constexpr size_t maxTableCells = size_t{1} << 28;

struct Column {
  std::string name;          // may be empty
  bool categorical = false;  // its values name classes, even those that are numbers
};

// A view of one row, valid until its table changes.
class Row {
 public:
  Row(std::span<const float> cells, const Vocabulary& words) : cells_(cells), words_(&words) {}

  int size() const { return static_cast<int>(cells_.size()); }
  Value operator[](int column) const {
    const auto bits = std::bit_cast<uint32_t>(cells_[column]);
    if (bits >> wordBits != wordTag) return cells_[column];
    return std::string_view((*words_)[static_cast<int>(bits - (wordTag << wordBits))]);
  }
  std::vector<Value> values() const;
  // The quick way through columns that are not categorical. A word shows here as a NaN.
  std::span<const float> numbers() const { return cells_; }

  static float cellOfWord(int number) { return std::bit_cast<float>(wordTag << wordBits | number); }

 private:
  // A table holds no NaN, so a quiet one can carry the number of a word in its chunk.
  static constexpr int wordBits = 22;
  static constexpr uint32_t wordTag = 0x1ff;

  std::span<const float> cells_;
  const Vocabulary* words_;
};

// A change that throws an Error leaves the table as it was.
class Table {
 public:
  // Takes its shape from the first row, whose last value is the target, or from the first append.
  Table() = default;
  // Columns without names. Those where the first row has a word become categorical.
  Table(int inputs, int targets);
  Table(std::vector<Column> columns, int inputs);
  explicit Table(const Record& record);
  Record store() const;

  int columns() const { return columns_ ? static_cast<int>(columns_->size()) : 0; }
  int inputs() const { return inputs_; }
  int targets() const { return columns() - inputs_; }
  const Column& column(int index) const { return (*columns_)[index]; }
  // A copy, which is slow for a very wide table.
  std::vector<Column> allColumns() const { return columns_ ? *columns_ : std::vector<Column>(); }
  // Its own name, or else x1, x2... for inputs and y1, y2... for targets.
  std::string columnName(int index) const;
  // Moves the line between inputs and targets.
  void setInputs(int inputs);
  void setColumns(std::vector<Column> columns);
  // If the inputs are the pixels of an image, row by row, its width; otherwise 0.
  int imageWidth() const { return imageWidth_ > 0 && inputs_ % imageWidth_ == 0 ? imageWidth_ : 0; }
  void setImageWidth(int width) { imageWidth_ = width; }

  size_t rows() const { return ends_.empty() ? 0 : ends_.back(); }
  bool empty() const { return ends_.empty(); }
  Row row(size_t index) const;

  void add(std::span<const Value> values);
  // Quicker, for a row that starts with numbers.
  void add(std::span<const float> numbers, std::span<const Value> rest = {});
  void set(size_t index, std::span<const Value> values);
  void remove(size_t index);
  // Drops every row from `count` on.
  void truncate(size_t count);
  // Shares the rows of `other`, which start a sequence. Columns are matched by position, and this
  // table keeps its split.
  void append(const Table& other);

  // Makes the next row that is added the start of a sequence, as the first row always is.
  void startSequence() { starting_ = true; }
  bool startsSequence(size_t index) const;
  // The first row of each sequence. Worker threads.
  std::vector<size_t> sequenceStarts() const;

  // Those columns in that order, the first `inputs` of them as inputs. Worker threads.
  Table withColumns(std::span<const int> chosen, int inputs) const;
  // With the columns of `other`, which has as many rows, as the targets. Worker threads.
  Table withTargets(const Table& other) const;
  // Those rows in that order, as one sequence. Worker threads.
  Table withRows(std::span<const size_t> chosen) const;
  // The distinct values of a column, spelled out, in the order in which they appear. Throws an
  // Error past `limit`. Worker threads.
  Vocabulary categories(int column, int limit) const;

 private:
  struct Chunk;
  struct Place {
    size_t chunk;
    size_t row;
  };

  Place placeOf(size_t index) const;
  Chunk& own(size_t chunk);
  Chunk& addRow();
  void check(std::span<const Value> values) const;
  void checkRoom(size_t more, size_t width) const;
  void adoptKinds(std::span<const Value> values);

  std::shared_ptr<const std::vector<Column>> columns_;
  int inputs_ = 0;
  int imageWidth_ = 0;
  std::vector<std::shared_ptr<Chunk>> chunks_;  // none is empty
  std::vector<size_t> ends_;                    // rows up to the end of each chunk
  bool starting_ = false;
};

}  // namespace glia
