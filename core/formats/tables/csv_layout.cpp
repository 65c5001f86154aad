// The separator, the columns and the decimal mark of a text table.
#include "core/formats/tables/csv_layout.h"

#include <algorithm>
#include <map>

#include "core/error.h"

namespace glia::csv {
namespace {

constexpr auto nowhere = std::string_view::npos;

std::vector<Sampled> sampleOf(std::string_view text, char separator, size_t records) {
  constexpr size_t enoughFields = 8'000;
  constexpr size_t leastRecords = 12;
  std::vector<Sampled> sample;
  Splitter splitter(text, separator);
  for (size_t fields = 0;
       sample.size() < (fields < enoughFields ? records : leastRecords) && splitter.next();) {
    sample.push_back({splitter.line(),
                      {splitter.fields().begin(), splitter.fields().end()},
                      splitter.divided()});
    fields += splitter.fields().size();
  }
  return sample;
}

// Every semicolon ends its line.
bool isPdText(std::string_view text) {
  const size_t last = text.find_last_not_of(" \t\r\n");
  if (last == nowhere || (text[last] != ';' && text.find(',') != nowhere)) return false;
  bool any = false;
  for (size_t at = 0; (at = text.find_first_of(";\\", at)) < 1 << 20; ++at) {
    if (text[at] == '\\') {
      ++at;
      continue;
    }
    const size_t next = text.find_first_not_of(' ', at + 1);
    if (next != nowhere && text[next] != '\n' && text[next] != '\r') return false;
    any = true;
  }
  return any;
}

// Of those that divide most lines, the one that uncovers the most numbers.
char findSeparator(std::string_view text) {
  if (text.starts_with("sep=") && text.size() > 4) return text[4];
  if (isPdText(text)) return pdText;
  char best = 0;
  ptrdiff_t mostNumbers = -1;
  for (const char separator : {'\t', ';', ',', '|', blanks}) {
    if ((separator == blanks && best) || text.substr(0, 1 << 20).find(separator) == nowhere) {
      continue;
    }
    ptrdiff_t balance = 0;
    ptrdiff_t numbers = 0;
    try {
      for (const Sampled& record : sampleOf(text, separator, 50)) {
        const auto here = std::count_if(record.fields.begin(), record.fields.end(), isNumber);
        // A line of words alone may be a title, and weighs little.
        balance += (record.divided ? 4 : -1) * (here > 0 ? 2 : 1);
        numbers += here;
      }
    } catch (const Error&) {
      balance = 1;  // an open quote is named once the separator is chosen
    }
    if (balance <= 0 || numbers <= mostNumbers || (separator == blanks && numbers == 0)) continue;
    best = separator;
    mostNumbers = numbers;
  }
  return best ? best : '\t';
}

// One column with decimal commas looks like two of whole numbers. A single name above them, or a
// second value such as 05, speaks for the one.
bool hasOneColumnOfFractions(const std::vector<Sampled>& sample, Decimal told) {
  const auto isDigits = [](std::string_view field) {
    return field.find_first_not_of("0123456789") == nowhere;
  };
  const Sampled* sign = nullptr;
  bool named = false;
  for (const Sampled& record : sample) {
    if (&record == sample.data() && record.width() == 1 && !isNumber(record[0])) {
      named = true;
    } else if (record.width() > 2 || !isDigits(record[1]) ||
               !isDigits(record[0].substr(record[0].starts_with('-')))) {
      return false;
    } else if (!sign && !record[1].empty() &&
               (named || (record[1].size() > 1 && record[1][0] == '0'))) {
      sign = &record;
    }
  }
  if (told != Decimal::automatic || !sign) return told == Decimal::comma;
  throw Error("line {}: '{},{}' may be one number or two; say which with 'decimal' comma or point",
              sign->line, (*sign)[0], (*sign)[1]);
}

// The usual width of the records with numbers, or of all if there are none.
int findWidth(const std::vector<Sampled>& sample) {
  std::map<int, int> votes;
  for (const Sampled& record : sample) {
    const bool numbers = std::any_of(record.fields.begin(), record.fields.end(), isNumber);
    votes[record.width()] += numbers ? 3 : record.width() > 1 ? 2 : 1;
  }
  return std::max_element(votes.rbegin(), votes.rend(),
                          [](auto& a, auto& b) { return a.second < b.second; })
      ->first;
}

bool holdsCategories(std::span<const Sampled> rows, int place, bool target) {
  int numbers = 0;
  int words = 0;
  Vocabulary numberLike;  // such as 12 Hz or 1.2.3
  const Sampled* firstLike = nullptr;
  for (const Sampled& row : rows) {
    const std::string_view field = row[place];
    if (isMissing(field)) continue;
    ++(isNumber(field) ? numbers : words);
    if (isNumber(field) || field.find_first_of("0123456789") > 1 ||
        field.find_first_of("0123456789+-.$") != 0) {
      continue;
    }
    numberLike.add(field);
    if (!firstLike) firstLike = &row;
  }
  if (words > numbers && numberLike.size() * 2 > words && (!target || words >= 8)) {
    throw Error("line {}: '{}' is not a number; if it is a class, name its column in 'categories'",
                firstLike->line, (*firstLike)[place]);
  }
  return words > numbers || (target && words >= 2 && words * 4 > numbers && numberLike.size() == 0);
}

// The first number that can be read in only one way decides.
char findDecimalMark(std::string_view text, const Layout& layout) {
  const bool semicolons = layout.separator == ';';
  const bool commas = text.find(layout.separator == ',' ? '"' : ',') != nowhere;
  if (!commas && (!semicolons || text.find('.') == nowhere)) return '.';
  std::string doubt;
  for (Splitter splitter(text, layout.separator); splitter.next();) {
    if (splitter.line() < layout.firstLine) continue;
    for (size_t at = 0; at < layout.places.size(); ++at) {
      if (layout.columns[at].categorical || layout.places[at] >= std::ssize(splitter.fields())) {
        continue;
      }
      const std::string_view field = splitter.fields()[layout.places[at]];
      if (field.find_first_of(".,") == nowhere) continue;
      const bool point = parseNumber(field, '.').has_value();
      if (point != parseNumber(field, ',').has_value()) return point ? '.' : ',';
      // Semicolons go with decimal commas, and every other separator with points.
      if (point && doubt.empty() && field.find(semicolons ? '.' : ',') != nowhere) {
        doubt = formatted("line {}: '{}'", splitter.line(), field);
      }
    }
  }
  if (doubt.empty()) return semicolons ? ',' : '.';
  throw Error("{} may be a fraction or thousands; say which with 'decimal' point or comma", doubt);
}

// The fields that are columns: not empty margins, nor the row numbers that pandas and R put first.
std::vector<int> usedPlaces(const Sampled* header, std::span<const Sampled> rows, int width) {
  std::vector<int> places;
  for (int place = 0; place < width; ++place) {
    const bool named = header && !(*header)[place].empty();
    const bool filled = std::any_of(rows.begin(), rows.end(),
                                    [&](const Sampled& row) { return !row[place].empty(); });
    const bool rowNumbers = header && place == 0;
    if (named || (filled && !rowNumbers)) places.push_back(place);
  }
  return places;
}

void pickColumns(Layout& layout, const Sampled* header, std::span<const Sampled> rows,
                 const TableOptions& options) {
  const std::vector<int> used = usedPlaces(header, rows, layout.width);
  const int count = static_cast<int>(used.size());
  const Table unnamed(std::max(count - 1, 1), count > 1 ? 1 : 0);
  std::vector<std::string> names;
  for (int at = 0; at < count; ++at) {
    names.emplace_back(header ? unguarded((*header)[used[at]]) : unnamed.columnName(at));
    if (!isUtf8(names.back())) throw Error("line {}: the text is not UTF-8", header->line);
  }
  ChosenColumns chosen;
  if (header && options.choice.empty()) {
    chosen = {matchColumns(names, options.like), options.likeInputs};
  }
  if (chosen.places.empty()) chosen = chooseColumns(names, options.choice);
  layout.inputs = chosen.inputs;

  std::vector<bool> forced(count);
  for (const auto& name : options.categories) {
    forced[chooseColumns(names, {.inputs = {name}}).places[0]] = true;
  }
  const bool alike = options.like.size() == chosen.places.size();
  for (int at = 0; at < std::ssize(chosen.places); ++at) {
    const int column = chosen.places[at];
    const bool categorical = forced[column] || (alike && options.like[at].categorical) ||
                             holdsCategories(rows, used[column], at >= chosen.inputs);
    const bool named = header || !options.choice.empty();
    layout.columns.push_back({named ? names[column] : "", categorical});
    layout.places.push_back(used[column]);
  }
}

}  // namespace

Layout findLayout(std::string_view text, const TableOptions& options) {
  if (text.substr(0, 4096).find('\0') != nowhere) {
    throw Error("not a table in UTF-8 text; save it as CSV in UTF-8");
  }
  Layout layout;
  layout.separator = findSeparator(text);
  auto sample = sampleOf(text, layout.separator, 1000);
  const bool stated = text.starts_with("sep=");
  if (layout.separator == ',' && !stated && hasOneColumnOfFractions(sample, options.decimal)) {
    layout.separator = '\t';
    sample = sampleOf(text, layout.separator, 1000);
  }
  if (stated) sample.erase(sample.begin());
  if (sample.empty()) throw Error("holds no rows");
  layout.width = findWidth(sample);
  const auto headerAt =
      findHeader(sample, layout.width, layout.separator == pdText, options.header);
  const Sampled* header = headerAt ? &sample[*headerAt] : nullptr;
  if (header) layout.width = header->width();

  // Without a header, only lines of a few words can be told from rows, as titles.
  std::span<const Sampled> rows(sample);
  if (header) rows = rows.subspan(*headerAt + 1);
  while (!header && rows[0].width() == 1 && layout.width > 1 && !isNumber(rows[0][0])) {
    rows = rows.subspan(1);
  }
  if (rows.empty()) throw Error("holds a header, but no rows");
  layout.firstLine = rows[0].line;
  pickColumns(layout, header, rows, options);
  layout.decimalMark = options.decimal == Decimal::automatic ? findDecimalMark(text, layout)
                       : options.decimal == Decimal::comma   ? ','
                                                             : '.';
  return layout;
}

}  // namespace glia::csv
