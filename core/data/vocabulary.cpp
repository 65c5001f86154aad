// Distinct words, numbered in the order in which they came.
#include "core/data/vocabulary.h"

#include <bit>

namespace glia {

size_t Vocabulary::slotOf(std::string_view word) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = std::hash<std::string_view>()(word) & mask;
  while (slots_[slot] >= 0 && words_[slots_[slot]] != word) slot = (slot + 1) & mask;
  return slot;
}

int Vocabulary::add(std::string_view word) {
  if (const int known = find(word); known >= 0) return known;
  words_.emplace_back(word);
  int first = size() - 1;
  if (words_.size() * 2 > slots_.size()) {
    slots_.assign(std::bit_ceil(words_.size() * 4), -1);
    first = 0;
  }
  for (int number = first; number < size(); ++number) slots_[slotOf(words_[number])] = number;
  return size() - 1;
}

}  // namespace glia
