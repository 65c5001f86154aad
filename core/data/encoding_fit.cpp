// Learning an Encoding from the columns of a table. Worker threads.
#include <algorithm>
#include <cmath>

#include "core/data/encoding.h"
#include "core/error.h"

namespace glia {
namespace {

using Field = Encoding::Field;

// Of each column. Sums are taken from the first row, so that a large offset costs no digits.
struct Moments {
  Moments(const Table& table, int first, int count) : sum(count), squares(count) {
    const auto start = table.row(0).numbers().subspan(first, count);
    origin.assign(start.begin(), start.end());
    low = high = origin;
    for (size_t row = 0; row < table.rows(); ++row) {
      const float* values = &table.row(row).numbers()[first];
      for (int column = 0; column < count; ++column) {
        const double distance = static_cast<double>(values[column]) - origin[column];
        sum[column] += distance;
        squares[column] += distance * distance;
        low[column] = std::min(low[column], values[column]);
        high[column] = std::max(high[column], values[column]);
      }
    }
  }

  std::vector<double> sum, squares;
  std::vector<float> origin, low, high;
};

void fitScale(Field& field, const Moments& moments, int column, double rows) {
  const double mean = moments.sum[column] / rows;
  const double deviation = std::sqrt(std::max(0.0, moments.squares[column] / rows - mean * mean));
  const double range = static_cast<double>(field.high) - field.low;
  field.centre = static_cast<float>(moments.origin[column] + mean);
  // By the deviation alone, a column that is nearly always 0 would shout whenever it is not.
  field.spread = static_cast<float>(std::max(deviation, range / 3));
  // Differences in the last bits of a float are rounding, and must not be blown up.
  if (range <= 1e-6 * std::abs(field.centre) + 1e-30) field.spread = 0;
}

bool stillSuits(const Field& earlier, const Field& fitted) {
  return !earlier.categorical() && earlier.spread <= 2 * fitted.spread &&
         fitted.spread <= 2 * earlier.spread &&
         std::abs(earlier.centre - fitted.centre) <= fitted.spread / 2;
}

// Numbered classes go in the order of their numbers, and words as they appear.
void fitCategories(Field& field, const Table& table, int column, const Field* earlier) {
  const Vocabulary present = table.categories(column, maxCategories);
  std::vector<std::string> words = present.words();
  if (std::none_of(words.begin(), words.end(), [](auto& word) { return valueOf(word).isWord(); })) {
    std::sort(words.begin(), words.end(),
              [](auto& a, auto& b) { return valueOf(a).number < valueOf(b).number; });
  }
  for (int at = 0; earlier && at < earlier->categories.size(); ++at) {
    if (present.find(earlier->categories[at]) >= 0) field.categories.add(earlier->categories[at]);
  }
  for (const auto& word : words) field.categories.add(word);
}

std::vector<Field> fitFields(const Table& table, int first, int count,
                             const Encoding::Options& options, const Encoding* earlier) {
  if (table.empty()) throw Error("there are no examples");
  if (count == 0) return {};
  const Moments moments(table, first, count);
  std::vector<Field> fields(count);
  for (int column = 0; column < count; ++column) {
    Field& field = fields[column];
    const bool continued = earlier && earlier->columns() == count;
    const Field* before = continued ? &earlier->fields()[column] : nullptr;
    field.name = table.column(first + column).name;
    if (options.classes.value_or(table.column(first + column).categorical)) {
      fitCategories(field, table, first + column, before);
      continue;
    }
    if (std::isnan(moments.sum[column])) {
      throw Error("column {} holds words, which cannot be taken for quantities",
                  table.columnName(first + column));
    }
    field.low = moments.low[column];
    field.high = moments.high[column];
    if (!options.scaling) continue;
    fitScale(field, moments, column, static_cast<double>(table.rows()));
    if (before && stillSuits(*before, field)) {
      field.centre = before->centre;
      field.spread = before->spread;
    }
  }
  return fields;
}

}  // namespace

Encoding::Encoding(const Table& table, int first, int count, const Options& options,
                   const Encoding* earlier)
    : Encoding(fitFields(table, first, count, options, earlier)) {}

}  // namespace glia
