// The latest items of an endless series, in place: adding one never allocates.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace glia {

// Items keep their number in the series. Those from `begin()` up to `end()` are still held.
template <typename Item, size_t capacity>
class Ring {
 public:
  size_t begin() const { return end_ - std::min(end_, capacity); }
  size_t end() const { return end_; }
  bool empty() const { return end_ == 0; }

  Item& operator[](size_t number) { return items_[number % capacity]; }
  const Item& operator[](size_t number) const { return items_[number % capacity]; }
  const Item& back() const { return (*this)[end_ - 1]; }

  void add(const Item& item) { (*this)[end_++] = item; }
  void clear() { end_ = 0; }

 private:
  std::array<Item, capacity> items_{};
  size_t end_ = 0;
};

}  // namespace glia
