// Cutting text into records and fields. Quoting follows RFC 4180.
#include "core/formats/tables/csv_fields.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <boost/spirit/home/x3/char.hpp>
#include <boost/spirit/home/x3/core.hpp>
#include <boost/spirit/home/x3/operator.hpp>
#include <cmath>

#include "core/error.h"

namespace glia::csv {
namespace {

namespace x3 = boost::spirit::x3;

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }
bool endsLine(char letter) { return letter == '\n' || letter == '\r'; }

inline std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
  while (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
  return text;
}

const char* pastLineEnd(const char* at, const char* end) {
  if (at != end && *at == '\r') ++at;
  return at != end && *at == '\n' ? at + 1 : at;
}

size_t countLines(const char* at, const char* end) {
  size_t lines = 0;
  while ((at = std::find_if(at, end, endsLine)) != end) at = pastLineEnd(at, end), ++lines;
  return lines;
}

// Returns where the number ends, or null. Short whole numbers, as in images, are most of the work.
const char* takeNumber(const char* at, const char* end, char decimalMark, float& number) {
  int whole = 0;
  const char* digit = at;
  for (; digit != end && digit < at + 7 && isDigit(*digit); ++digit) {
    whole = whole * 10 + (*digit - '0');
  }
  if (digit != at && digit != end && *digit != decimalMark && *digit < '<' && !isDigit(*digit)) {
    number = static_cast<float>(whole);
    return digit;
  }
  const fast_float::parse_options options(fast_float::chars_format::general, decimalMark);
  const auto result = fast_float::from_chars_advanced(at, end, number, options);
  return result.ec == std::errc() && std::isfinite(number) ? result.ptr : nullptr;
}

// Likewise, for a word that needs no unescaping and cannot be a comment.
const char* takeWord(const char* at, const char* end, char separator, Value& value) {
  const bool quoted = at != end && *at == '"';
  const char* const start = at += quoted;
  const char stop = quoted ? '"' : separator;
  uint8_t bits = 0;
  for (; at != end && *at != stop && static_cast<uint8_t>(*at) >= ' '; ++at) bits |= *at;
  const std::string_view word = trimmed({start, at});
  if (word.empty() || word[0] == '#' || word[0] == '`' || (bits >= 0x80 && !isUtf8(word)))
    return nullptr;
  if (quoted && (at == end || *at != '"')) return nullptr;
  if (quoted) ++at;
  value = valueOf(unguarded(word));
  return at;
}

bool dropPrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool dropSuffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

// "12,345.6" without its comma. Marks stay where they do not stand between proper groups.
std::string ungrouped(std::string_view text, char decimalMark) {
  const auto marks = names(decimalMark == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F");
  const auto digits = [&] { return std::find_if_not(text.begin(), text.end(), isDigit); };
  std::string plain(text.begin(), digits());
  if (plain.empty() || plain.size() > 3 || plain[0] == '0') return std::string(text);
  text.remove_prefix(plain.size());
  for (const std::string_view mark : marks) {
    while (dropPrefix(text, mark)) {
      if (digits() - text.begin() != 3) return {};
      plain += text.substr(0, 3);
      text.remove_prefix(3);
    }
  }
  return plain += text;
}

}  // namespace

bool Splitter::skipComment() {
  const auto* end = std::find_if(rest_.begin(), rest_.end(), endsLine);
  const std::string_view line(rest_.begin(), end);
  if (line != "#" && !line.starts_with("# ") && !line.starts_with("```")) return false;
  startsSequence_ = startsSequence_ || line.starts_with("# sequence");
  rest_ = {pastLineEnd(end, rest_.end()), rest_.end()};
  ++nextLine_;
  return true;
}

bool Splitter::next() {
  startsSequence_ = false;
  fields_.clear();
  unescaped_.clear();
  while (fields_.empty() && !rest_.empty()) {
    if ((rest_[0] == '#' || rest_[0] == '`') && skipComment()) continue;
    line_ = nextLine_;
    const char* at = rest_.data();
    const char* const end = at + rest_.size();
    separator_ == pdText ? splitPdText(at, end) : splitDelimited(at, end);
    divided_ = fields_.size() > 1;
    while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
    at = pastLineEnd(at, end);
    nextLine_ += countLines(std::to_address(rest_.begin()), at);
    rest_ = {at, end};
  }
  return !fields_.empty();
}

void Splitter::keep(std::string_view field) {
  if (fields_.size() == maxColumns) {
    throw Error("line {}: more than the limit of {} columns", line_, maxColumns);
  }
  fields_.push_back(field);
}

void Splitter::splitDelimited(const char*& at, const char* end) {
  const auto separator = x3::lit(separator_) | x3::lit(separator_ == blanks ? '\t' : separator_);
  const auto padding = *(x3::lit(' ') | x3::lit(separator_ == '\t' ? ' ' : '\t'));
  const auto quoted = '"' >> *(~x3::char_('"') | ('"' >> x3::char_('"'))) >> '"';
  const auto bare = *(x3::char_ - (separator | '\n' | '\r'));
  do {
    x3::parse(at, end, padding);
    const bool inQuotes = at != end && *at == '"';
    if (inQuotes && !x3::parse(at, end, quoted, unescaped_.emplace_back())) {
      throw Error("line {}: a quotation mark is never closed", line_);
    }
    const char* const start = at;
    x3::parse(at, end, bare);
    const std::string_view field = trimmed({start, at});
    if (inQuotes && !field.empty() && countLines(std::to_address(rest_.begin()), at) > 0) {
      throw Error("line {}: a quotation mark is not closed where its value ends", line_);
    }
    keep(inQuotes ? trimmed(unescaped_.back() += field) : field);
  } while (x3::parse(at, end, separator));
}

void Splitter::splitPdText(const char*& at, const char* end) {
  const auto blank = x3::lit(' ') | '\t' | '\n' | '\r';
  const auto atom = +(('\\' >> x3::char_) | (x3::char_ - (blank | ';' | ',')));
  while (x3::parse(at, end, *blank) && x3::parse(at, end, atom, unescaped_.emplace_back())) {
    keep(unescaped_.back());
  }
  if (at == end) return;
  if (*at++ == ',') {
    throw Error("line {}: has commas, yet ends in a semicolon as Pd's text does", line_);
  }
}

bool Splitter::nextPlain(char decimalMark, std::span<float> numbers, std::span<const char> isText,
                         std::span<Value> rest) {
  if (separator_ == pdText || separator_ == decimalMark) return false;
  const char* at = rest_.data();
  const char* const end = at + rest_.size();
  bool separated = true;
  const auto field = [&](auto&& take) {
    while (at != end && *at == ' ') ++at;
    at = separated ? take() : nullptr;
    separated = at && at != end && *at == separator_;
    if (separated) ++at;
    return at != nullptr;
  };
  for (float& number : numbers) {
    if (!field([&] { return takeNumber(at, end, decimalMark, number); })) return false;
  }
  for (size_t place = 0; place < rest.size(); ++place) {
    Value& value = rest[place];
    if (!field([&] {
          return isText[place] ? takeWord(at, end, separator_, value)
                               : takeNumber(at, end, decimalMark, value.number);
        })) {
      return false;
    }
  }
  if (at != end && !endsLine(*at)) return false;
  rest_ = {pastLineEnd(at, end), end};
  line_ = nextLine_++;
  return true;
}

std::optional<float> parseNumber(std::string_view text, char decimalMark) {
  float number = 0;
  const auto whole = [&](std::string_view digits) {
    const char* const end = digits.data() + digits.size();
    return !digits.empty() && takeNumber(end - digits.size(), end, decimalMark, number) == end;
  };
  if (whole(text)) return number;
  const float factor = dropSuffix(text, "%") ? 0.01F : 1;
  const bool negative = dropPrefix(text, "-") || dropPrefix(text, "\u2212") ||
                        dropSuffix(text, "-") ||
                        (text.ends_with(')') && dropPrefix(text, "(") && dropSuffix(text, ")"));
  if (!negative) dropPrefix(text, "+");
  if (text.starts_with('-') || !whole(ungrouped(trimmed(text), decimalMark))) return {};
  return (negative ? -number : number) * factor;
}

bool isMissing(std::string_view text) {
  constexpr auto marks = names("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "None",
                               "?", "-", "inf", "-inf", "Inf", "-Inf");
  return std::find(marks.begin(), marks.end(), text) != marks.end();
}

bool isUtf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const auto* at = text.begin(); at != text.end();) {
    const auto point = utf::utf_traits<char>::decode(at, text.end());
    if (point == 0 || point == utf::illegal || point == utf::incomplete) return false;
  }
  return true;
}

bool needsGuard(std::string_view word) {
  return word.find_first_of("=+-@#`'(.,$0123456789 \t\r\n") == 0 || word.starts_with("\u2212");
}

}  // namespace glia::csv
