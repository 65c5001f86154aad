// A table as a record.

#include "core/data/table.h"
#include "core/error.h"

namespace glia {

// A categorical cell is stored as its place among "words".
Record Table::store() const {
  Record::Texts names;
  Record::Floats categorical;
  for (int index = 0; index < columns(); ++index) {
    names.push_back(column(index).name);
    categorical.push_back(column(index).categorical ? 1 : 0);
  }
  Vocabulary words;
  Record::Floats cells;
  cells.reserve(rows() * columns());
  for (size_t index = 0; index < rows(); ++index) {
    const Row from = row(index);
    for (int at = 0; at < columns(); ++at) {
      cells.push_back(categorical[at] != 0 ? words.add(Spelling(from[at]).text())
                                           : from[at].number);
    }
  }
  const auto starts = sequenceStarts();
  Record record;
  record.set("names", std::move(names)).set("categorical", std::move(categorical));
  record.setNumber("inputs", inputs_).set("words", words.words()).set("cells", std::move(cells));
  record.setNumber("imageWidth", imageWidth_);
  record.set("sequences", Record::Numbers(starts.begin(), starts.end()));
  return record;
}

Table::Table(const Record& record) {
  const auto& names = record.texts("names");
  if (names.empty()) return;
  const auto& categorical = record.floats("categorical", names.size());
  std::vector<Column> stored;
  stored.reserve(names.size());
  for (size_t at = 0; at < names.size(); ++at) stored.push_back({names[at], categorical[at] != 0});
  *this = Table(std::move(stored), record.integer("inputs", 1, maxColumns));
  if (record.has("imageWidth")) imageWidth_ = record.integer("imageWidth", 0, maxColumns);

  const auto& words = record.texts("words");
  const auto& cells = record.floats("cells");
  if (cells.size() % names.size() != 0) throw Error("the stored table ends within a row");
  const auto& starts = record.numbers("sequences");
  auto start = starts.begin();
  std::vector<Value> values(names.size());
  for (auto cell = cells.begin(); cell != cells.end();) {
    for (size_t at = 0; at < values.size(); ++at, ++cell) {
      if (categorical[at] != 0 && (*cell < 0 || *cell >= static_cast<float>(words.size()))) {
        throw Error("the stored table has a category without a name");
      }
      values[at] = categorical[at] != 0 ? valueOf(words[static_cast<size_t>(*cell)]) : *cell;
    }
    if (start != starts.end() && *start == static_cast<double>(rows())) {
      startSequence();
      ++start;
    }
    add(values);
  }
}

}  // namespace glia
