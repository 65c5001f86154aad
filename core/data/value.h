// One cell of a table or one atom of a list: a number or a word. Any thread.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

namespace glia {

struct Value {
  Value() = default;
  Value(float value) : number(value) {}
  Value(std::string_view text) : word(text) {}

  bool isWord() const { return !word.empty(); }

  float number = 0;
  std::string_view word;  // not owned
};

bool holdsWords(std::span<const Value> values);

// A value as text, without allocation: the word, or the fewest digits that restore the number.
class Spelling {
 public:
  explicit Spelling(Value value);
  Spelling(const Spelling&) = delete;
  Spelling& operator=(const Spelling&) = delete;

  std::string_view text() const { return text_; }

 private:
  std::array<char, 24> digits_;
  std::string_view text_;
};

std::string textOf(Value value);
// The reverse: "7" is the number 7, but "007" stays a word, as no number is spelled that way.
Value valueOf(std::string_view text);

}  // namespace glia
