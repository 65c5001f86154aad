// Row-major matrices laid out for the vector kernels, and views of their parts.
// Each row is padded to a multiple of 16 floats. The padding is zero, and the kernels keep it so.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <vector>

namespace glia {

constexpr int rowAlignment = 16;  // floats: the widest vector, and a cache line
constexpr int padded(int columns) { return (columns + rowAlignment - 1) & -rowAlignment; }

// Kernels read and write a row up to padded(columns), unless they say that it may be unpadded.
template <typename Float>
struct BasicView {
  Float* data = nullptr;
  int rows = 0;
  int columns = 0;
  ptrdiff_t stride = 0;  // floats from one row to the next

  Float* operator[](int index) const { return data + index * stride; }
  std::span<Float> row(int index) const { return {(*this)[index], static_cast<size_t>(columns)}; }
  BasicView rowRange(int first, int count) const {
    return {(*this)[first], count, columns, stride};
  }
  // The columns from `first + count` to `first + padded(count)` become its padding: leave them out.
  BasicView columnRange(int first, int count) const { return {data + first, rows, count, stride}; }
  operator BasicView<const Float>() const { return {data, rows, columns, stride}; }
};
using View = BasicView<float>;
using ConstView = BasicView<const float>;

// Plain numbers as one row, for a kernel that takes it unpadded.
inline ConstView asRow(std::span<const float> values) {
  return {values.data(), 1, static_cast<int>(values.size()), 0};
}

class Matrix {
 public:
  Matrix() = default;
  // Zeros.
  Matrix(int rows, int columns);
  // From plain row-major values.
  Matrix(int rows, int columns, std::span<const float> values);

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  bool empty() const { return values_.empty(); }

  View view() { return {values_.data(), rows_, columns_, padded(columns_)}; }
  ConstView view() const { return {values_.data(), rows_, columns_, padded(columns_)}; }
  operator View() { return view(); }
  operator ConstView() const { return view(); }

  float* operator[](int index) { return view()[index]; }
  const float* operator[](int index) const { return view()[index]; }
  std::span<float> row(int index) { return view().row(index); }
  std::span<const float> row(int index) const { return view().row(index); }
  View rowRange(int first, int count) { return view().rowRange(first, count); }
  ConstView rowRange(int first, int count) const { return view().rowRange(first, count); }

  // Everything, padding included. Assigning a matrix of the same shape keeps these addresses.
  std::span<float> storage() { return values_; }
  // Zeroes everything.
  void clear();
  // Plain row-major values, as files store them.
  std::vector<float> values() const;

 private:
  template <typename T>
  struct Aligned {
    using value_type = T;
    static constexpr std::align_val_t alignment{rowAlignment * sizeof(float)};
    T* allocate(size_t count) {
      return static_cast<T*>(operator new(count * sizeof(T), alignment));
    }
    void deallocate(T* block, size_t) { operator delete(block, alignment); }
    bool operator==(const Aligned&) const = default;
  };

  int rows_ = 0;
  int columns_ = 0;
  std::vector<float, Aligned<float>> values_;
};

// Neither touches the padding, so any view will do.
inline void fill(View matrix, float value) {
  for (int row = 0; row < matrix.rows; ++row) std::fill_n(matrix[row], matrix.columns, value);
}
inline void copy(ConstView from, View to) {
  for (int row = 0; row < from.rows; ++row) std::copy_n(from[row], from.columns, to[row]);
}

}  // namespace glia
