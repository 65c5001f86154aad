// Numbers and words, to text and back.
#include "core/data/value.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace glia {

bool holdsWords(std::span<const Value> values) {
  return std::ranges::any_of(values, &Value::isWord);
}

Spelling::Spelling(Value value) : text_(value.word) {
  if (value.isWord()) return;
  char* const first = digits_.data();
  char* const last = first + digits_.size();
  const float number = value.number + 0.0F;  // -0 becomes 0
  // Left to itself, to_chars writes 100000 as 1e+05.
  const bool plain = std::abs(number) >= 1 && std::abs(number) < 1e9F;
  text_ = {first, plain ? std::to_chars(first, last, number, std::chars_format::fixed).ptr
                        : std::to_chars(first, last, number).ptr};
}

std::string textOf(Value value) { return std::string(Spelling(value).text()); }

Value valueOf(std::string_view text) {
  if (!text.empty() && text[0] != '-' && (text[0] < '0' || text[0] > '9')) return text;
  float number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  if (std::isfinite(number) && Spelling(number).text() == text) return number;
  return text;
}

}  // namespace glia
