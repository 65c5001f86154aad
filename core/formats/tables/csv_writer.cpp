// Writing a table as text that a spreadsheet, and the reader, take back as it was.
#include <algorithm>

#include "core/formats/tables/csv_fields.h"
#include "core/formats/tables/readers.h"

namespace glia {

namespace {

void writeWord(std::string& text, std::string_view word) {
  const bool quoted = word.find_first_of(",;\"\t\r\n| ") != std::string_view::npos;
  if (quoted) text += '"';
  if (csv::needsGuard(word)) text += '\'';
  for (const char letter : word) text.append(letter == '"' ? 2 : 1, letter);
  if (quoted) text += '"';
}

}  // namespace

std::string encodeCsv(const Table& table, char separator) {
  std::string text;
  for (int at = 0; at < table.columns(); ++at) {
    writeWord(text, table.columnName(at));
    text += separator;
  }
  text.back() = '\n';
  for (size_t index = 0; index < table.rows(); ++index) {
    if (index > 0 && table.startsSequence(index)) text += "# sequence\n";
    const Row row = table.row(index);
    for (int at = 0; at < row.size(); ++at) {
      const Spelling spelling(row[at]);
      table.column(at).categorical ? writeWord(text, spelling.text())
                                   : void(text += spelling.text());
      text += separator;
    }
    text.back() = '\n';
  }
  // Without the mark, spreadsheets on Windows garble every letter beyond ASCII.
  const bool ascii = std::none_of(text.begin(), text.end(), [](char c) { return c & 0x80; });
  return ascii ? text : "\xEF\xBB\xBF" + text;
}

}  // namespace glia
