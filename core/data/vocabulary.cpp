// Distinct words, numbered in the order in which they came.
#include "core/data/vocabulary.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/math/random.h"

namespace glia {
namespace {

// Reading a table of categories is mostly this. Four overlapping reads cover a word of the usual
// length without a loop, whose end the CPU would mispredict.
size_t hashOfWord(std::string_view word) {
  const size_t size = word.size();
  if (size < 4 || size > 16) return std::hash<std::string_view>()(word);
  const auto fourAt = [&](size_t place) {
    uint32_t bytes = 0;
    std::memcpy(&bytes, &word[place], sizeof bytes);
    return uint64_t{bytes};
  };
  const size_t inset = size / 8 * 4;
  const uint64_t front = fourAt(0) << 32 | fourAt(inset);
  const uint64_t back = fourAt(size - 4) << 32 | fourAt(size - 4 - inset);
  return Random::scramble(front * 0x9e3779b97f4a7c15 + back + size);
}

}  // namespace

size_t Vocabulary::slotOf(std::string_view word) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = hashOfWord(word) & mask;
  while (slots_[slot] >= 0 && words_[slots_[slot]] != word) slot = (slot + 1) & mask;
  return slot;
}

int Vocabulary::add(std::string_view word) {
  if (const int known = find(word); known >= 0) return known;
  words_.emplace_back(word);
  int first = size() - 1;
  if (words_.size() * 2 > slots_.size()) {
    slots_.assign(std::bit_ceil(std::max<size_t>(words_.size() * 4, 64)), -1);
    first = 0;
  }
  for (int number = first; number < size(); ++number) slots_[slotOf(words_[number])] = number;
  return size() - 1;
}

}  // namespace glia
