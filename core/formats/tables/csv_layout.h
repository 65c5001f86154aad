// Working out how a text table is laid out, from its first rows. Where it would have to guess, it
// throws an Error that names the line and the setting that decides.
#pragma once

#include "core/formats/tables/csv_fields.h"

namespace glia::csv {

struct Layout {
  char separator = ',';
  char decimalMark = '.';
  size_t firstLine = 1;  // of the rows, below any title and header
  int width = 0;         // fields in a row
  // The columns to take, and the place of each among the fields.
  std::vector<Column> columns;
  std::vector<int> places;
  int inputs = 0;
};

Layout findLayout(std::string_view text, const TableOptions& options);

// The first records of a text.
struct Sampled {
  size_t line = 0;
  std::vector<std::string> fields;
  bool divided = false;

  int width() const { return static_cast<int>(fields.size()); }
  std::string_view operator[](int place) const {
    return place < width() ? std::string_view(fields[place]) : std::string_view();
  }
};

// The record that names the columns, if any, among records whose rows are `width` wide.
std::optional<size_t> findHeader(const std::vector<Sampled>& sample, int width, bool pdFile,
                                 std::optional<bool> told);

}  // namespace glia::csv
