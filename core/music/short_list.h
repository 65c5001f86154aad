// A list of bounded length that never allocates. What does not fit is dropped.
#pragma once

#include <array>

namespace glia {

template <typename Item, int capacity>
class ShortList {
 public:
  void add(const Item& item) {
    if (size_ < capacity) items_[size_++] = item;
  }
  void clear() { size_ = 0; }
  void removeIf(auto&& unwanted) {
    int kept = 0;
    for (const Item& item : *this) {
      if (!unwanted(item)) items_[kept++] = item;
    }
    size_ = kept;
  }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const Item& operator[](int index) const { return items_[index]; }
  Item* begin() { return items_.data(); }
  Item* end() { return items_.data() + size_; }
  const Item* begin() const { return items_.data(); }
  const Item* end() const { return items_.data() + size_; }

 private:
  int size_ = 0;
  std::array<Item, capacity> items_{};
};

}  // namespace glia
