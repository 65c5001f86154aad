// Using and storing an Encoding. encoding_fit.cpp learns one.
#include "core/data/encoding.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace glia {
namespace {

std::vector<Encoding::Field> restoreFields(const Record& record) {
  const auto& names = record.texts("names");
  const auto& scales = record.floats("scales", names.size() * 4);
  const auto& counts = record.floats("counts", names.size());
  const auto& categories = record.texts("categories");
  auto category = categories.begin();
  std::vector<Encoding::Field> fields(names.size());
  for (size_t at = 0; at < fields.size(); ++at) {
    const float* scale = &scales[at * 4];
    fields[at] = {names[at], 0, {}, scale[0], scale[1], scale[2], scale[3]};
    if (counts[at] < 0 || counts[at] > static_cast<float>(categories.end() - category) ||
        scale[1] < 0 || scale[2] > scale[3]) {
      throw Error("the stored scaling of column {} makes no sense", at + 1);
    }
    for (int left = static_cast<int>(counts[at]); left > 0; --left) {
      fields[at].categories.add(*category++);
    }
  }
  return fields;
}

}  // namespace

Encoding::Encoding(int count) : Encoding(std::vector<Field>(count)) {}

Encoding::Encoding(std::vector<Field> fields) : fields_(std::move(fields)) {
  for (Field& field : fields_) {
    field.unit = units_;
    units_ += field.units();
    numeric_ = numeric_ && !field.categorical();
    centres_.push_back(field.centre);
    gains_.push_back(field.spread > 0 ? 1 / field.spread : 0);
  }
}

Encoding::Encoding(const Record& record) : Encoding(restoreFields(record)) {}

Record Encoding::store() const {
  Record::Texts names;
  Record::Floats scales;
  Record::Floats counts;
  Record::Texts categories;
  for (const Field& field : fields_) {
    const auto& words = field.categories.words();
    names.push_back(field.name);
    scales.insert(scales.end(), {field.centre, field.spread, field.low, field.high});
    counts.push_back(static_cast<float>(words.size()));
    categories.insert(categories.end(), words.begin(), words.end());
  }
  Record record;
  record.set("names", std::move(names)).set("scales", std::move(scales));
  record.set("counts", std::move(counts)).set("categories", std::move(categories));
  return record;
}

std::vector<Column> columnsOf(const Encoding& first, const Encoding& second) {
  std::vector<Column> columns;
  for (const Encoding* encoding : {&first, &second}) {
    for (const auto& field : encoding->fields())
      columns.push_back({field.name, field.categorical()});
  }
  return columns;
}

std::string Encoding::nameOf(int column, char letter) const {
  return fields_[column].name.empty() ? formatted("{}{}", letter, column + 1)
                                      : fields_[column].name;
}

std::vector<int> Encoding::originsIn(const Encoding& earlier) const {
  std::vector<int> origins(units_, -1);
  for (int column = 0; column < std::min(columns(), earlier.columns()); ++column) {
    const Field& now = fields_[column];
    const Field& then = earlier.fields_[column];
    if (!now.categorical() && !then.categorical()) origins[now.unit] = then.unit;
    for (int category = 0; category < now.categories.size(); ++category) {
      const int found = then.categories.find(now.categories[category]);
      if (found >= 0) origins[now.unit + category] = then.unit + found;
    }
  }
  return origins;
}

template <typename Values>
int Encoding::encodeFrom(const Values& values, int first, float* units) const {
  int firstMisfit = -1;
  for (int column = columns() - 1; column >= 0; --column) {
    const Value value = values[first + column];
    if (numeric_ || !fields_[column].categorical()) {
      const bool fits = !value.isWord() && std::isfinite(value.number);
      units[numeric_ ? column : fields_[column].unit] = fits ? scale(column, value.number) : 0;
      if (!fits) firstMisfit = column;
      continue;
    }
    const Field& field = fields_[column];
    const int category = field.categories.find(Spelling(value).text());
    std::fill_n(units + field.unit, field.units(), 0.0F);
    if (category >= 0) units[field.unit + category] = 1;
    if (category < 0) firstMisfit = column;
  }
  return firstMisfit;
}

int Encoding::encode(std::span<const Value> values, float* units) const {
  return encodeFrom(values, 0, units);
}

int Encoding::encode(const Row& row, int first, float* units) const {
  return encodeFrom(row, first, units);
}

std::vector<float> Encoding::encode(const Table& table, int first) const {
  if (table.rows() * units_ > maxEncodedValues) {
    throw Error("{} rows of {} units are more than the limit of {} values", table.rows(), units_,
                maxEncodedValues);
  }
  std::vector<float> encoded(table.rows() * units_);
  for (size_t row = 0; row < table.rows(); ++row) {
    encode(table.row(row), first, encoded.data() + row * units_);
  }
  return encoded;
}

std::string Encoding::misfit(int column, Value value) const {
  const Field& field = fields_[column];
  const std::string name = field.name.empty() ? formatted("value {}", column + 1) : field.name;
  if (!field.categorical()) {
    return formatted("{} must be a finite number, not '{}'", name, textOf(value));
  }
  constexpr int shown = 8;
  std::string known;
  for (int at = 0; at < std::min(field.units(), shown); ++at) known += " " + field.categories[at];
  return formatted("{} was never '{}' in the examples, only{}{}", name, textOf(value), known,
                   field.units() > shown ? " ..." : "");
}

void Encoding::decode(const float* units, std::span<Value> values, bool hold) const {
  for (int column = 0; column < columns(); ++column) {
    const Field& field = fields_[column];
    values[column] = field.categorical() ? valueOf(field.categories[field.strongest(units)])
                                         : unscale(column, units[field.unit], hold);
  }
}

}  // namespace glia
