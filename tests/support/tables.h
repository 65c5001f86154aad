// Tables spelled as text: "0 1 a; 1 0 b".
#pragma once

#include "core/data/table.h"

namespace glia::test {

// The words point into `text`.
inline std::vector<Value> valuesOf(std::string_view text) {
  std::vector<Value> values;
  for (size_t at = 0; (at = text.find_first_not_of(' ', at)) < text.size();) {
    const size_t end = text.find(' ', at);
    values.push_back(valueOf(text.substr(at, end - at)));
    at = end;
  }
  return values;
}

inline Table tableOf(int inputs, std::string_view text) {
  Table table;
  for (size_t at = 0, end = 0; end < text.size(); at = end + 1) {
    end = text.find(';', at);
    table.add(valuesOf(text.substr(at, end - at)));
  }
  table.setInputs(inputs);
  return table;
}

inline std::string rowsOf(const Table& table) {
  std::string text;
  for (size_t row = 0; row < table.rows(); ++row) {
    for (int at = 0; at < table.columns(); ++at) {
      text += (at > 0 ? " " : row > 0 ? "; " : "") + textOf(table.row(row)[at]);
    }
  }
  return text;
}

}  // namespace glia::test
