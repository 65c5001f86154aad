// Telling a table's header from its titles and from its first row.
#include <algorithm>

#include "core/error.h"
#include "core/formats/tables/csv_layout.h"

namespace glia::csv {
namespace {

bool hasNumber(const Sampled& record) {
  return std::any_of(record.fields.begin(), record.fields.end(), isNumber);
}

auto filled(const Sampled& record) {
  return record.width() - std::count(record.fields.begin(), record.fields.end(), "");
}

Error undecided(const Sampled& record) {
  return Error("line {}: '{}' may be a column's name or a value; say which with 'header' 1 or 0",
               record.line, record.fields.back());
}

// 0, 1, 2...: how pandas names columns that have no names.
int countsFromZero(const Sampled& record, int first) {
  int count = 0;
  while (record[first + count] == std::to_string(count)) ++count;
  return count;
}

bool recursBelow(std::span<const Sampled> records, int place) {
  return std::any_of(records.begin() + 1, records.end(),
                     [&](const Sampled& row) { return row[place] == records[0][place]; });
}

// Among words alone, a name is what never comes again in a column whose values do.
bool namesWords(std::span<const Sampled> records, int width) {
  int recurring = 0;
  bool repetitive = false;
  for (int place = 0; place < width; ++place) {
    Vocabulary values;
    for (const Sampled& row : records.subspan(1)) values.add(row[place]);
    repetitive = repetitive || values.size() * 2 < std::ssize(records);
    recurring += recursBelow(records, place);
  }
  if (recurring * 2 > width) return false;
  if (recurring == 0 && repetitive) return true;
  throw undecided(records[0]);
}

bool namesByNumber(std::span<const Sampled> records) {
  const Sampled& first = records[0];
  if (first[0].empty()) return countsFromZero(first, 1) >= 2;
  const int count = countsFromZero(first, 0);
  if (records.size() < 2 || count < 2) return false;
  if (count < first.width() && !isNumber(first[count]) && isNumber(records[1][count])) return true;
  const bool fractionsBelow = records[1][0].find_first_of(".,") != std::string_view::npos;
  if (count >= first.width() - 1 && count >= (fractionsBelow ? 3 : 8)) throw undecided(first);
  return false;
}

}  // namespace

std::optional<size_t> findHeader(const std::vector<Sampled>& sample, int width, bool pdFile,
                                 std::optional<bool> told) {
  if (told == false) return {};
  const auto wide = [&](const Sampled& record) { return record.width() >= width; };
  const auto firstWide = std::find_if(sample.begin(), sample.end(), wide);
  const auto firstRow = std::find_if(firstWide, sample.end(), [&](const Sampled& record) {
    return wide(record) && hasNumber(record);
  });
  if (firstRow != sample.end() && firstRow != firstWide && firstRow - firstWide <= 8) {
    // Of a header in several rows, the names are the fullest.
    const auto names = std::max_element(firstWide, firstRow,
                                        [](auto& a, auto& b) { return filled(a) < filled(b); });
    return names - sample.begin();
  }
  const std::span rest(firstWide, sample.end());
  const bool named = told || (!pdFile && (firstRow == firstWide ? namesByNumber(rest)
                                          : rest.size() == 1    ? true
                                                                : namesWords(rest, width)));
  return named ? std::optional<size_t>(firstWide - sample.begin()) : std::nullopt;
}

}  // namespace glia::csv
