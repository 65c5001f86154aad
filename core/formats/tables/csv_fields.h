// Cutting text into records and fields, and reading numbers as people write them.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "core/formats/table_file.h"

namespace glia::csv {

// Beside ',', ';' and '\t', there are two separators that stand for any run of blanks.
constexpr char blanks = ' ';
constexpr char pdText = 'P';  // a record ends at a semicolon, and a backslash escapes

class Splitter {
 public:
  Splitter(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  // Moves to the next record that holds anything. Throws an Error for a quote left open.
  bool next();
  // The quick way. Takes the next line if it is plain: `numbers` full of numbers, and then for each
  // of `rest` a number or, where `isText` says so, a word without escapes.
  bool nextPlain(char decimalMark, std::span<float> numbers, std::span<const char> isText,
                 std::span<Value> rest);

  // Without quotes, outer blanks, or empty fields at the end. Valid until the next move.
  const std::vector<std::string_view>& fields() const { return fields_; }
  bool divided() const { return divided_; }  // it had a separator, if only at its end
  size_t line() const { return line_; }      // where the record starts, from 1
  // A comment line "# sequence" stood before it.
  bool startsSequence() const { return startsSequence_; }

 private:
  bool skipComment();
  void splitDelimited(const char*& at, const char* end);
  void splitPdText(const char*& at, const char* end);
  void keep(std::string_view field);

  std::string_view rest_;
  char separator_;
  size_t line_ = 0;
  size_t nextLine_ = 1;
  bool startsSequence_ = false;
  bool divided_ = false;
  std::vector<std::string_view> fields_;
  std::deque<std::string> unescaped_;
};

// Also takes thousands in groups, signs as typesetters and accountants write them, and per cent.
std::optional<float> parseNumber(std::string_view text, char decimalMark);
inline bool isNumber(std::string_view text) {
  return parseNumber(text, '.') || parseNumber(text, ',');
}
// Empty, or one of the usual marks for a value that is missing.
bool isMissing(std::string_view text);
bool isUtf8(std::string_view text);

// A spreadsheet would take this word for a formula, a number or a date. It is written with an
// apostrophe in front.
bool needsGuard(std::string_view word);
inline std::string_view unguarded(std::string_view field) {
  return field.starts_with('\'') && needsGuard(field.substr(1)) ? field.substr(1) : field;
}

}  // namespace glia::csv
