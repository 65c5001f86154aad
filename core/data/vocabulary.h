// Distinct words, numbered in the order in which they came. Looking one up allocates nothing.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace glia {

class Vocabulary {
 public:
  // The word's number, or -1.
  int find(std::string_view word) const { return slots_.empty() ? -1 : slots_[slotOf(word)]; }
  // The word's number, which is a new one if it was not there.
  int add(std::string_view word);

  int size() const { return static_cast<int>(words_.size()); }
  const std::string& operator[](int number) const { return words_[number]; }
  const std::vector<std::string>& words() const { return words_; }

 private:
  size_t slotOf(std::string_view word) const;

  std::vector<std::string> words_;
  std::vector<int> slots_;  // open addressing, so that a copy is two blocks and not a node a word
};

}  // namespace glia
