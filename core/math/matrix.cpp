// Making, filling and copying matrices.
#include "core/math/matrix.h"

#include <algorithm>

namespace glia {

Matrix::Matrix(int rows, int columns)
    : rows_(rows), columns_(columns), values_(static_cast<size_t>(rows) * padded(columns)) {}

Matrix::Matrix(int rows, int columns, std::span<const float> values) : Matrix(rows, columns) {
  copy({values.data(), rows, columns, columns}, view());
}

void Matrix::clear() { std::fill(values_.begin(), values_.end(), 0.0F); }

std::vector<float> Matrix::values() const {
  std::vector<float> plain(static_cast<size_t>(rows_) * columns_);
  copy(view(), {plain.data(), rows_, columns_, columns_});
  return plain;
}

void fill(View matrix, float value) {
  for (int row = 0; row < matrix.rows; ++row) std::fill_n(matrix[row], matrix.columns, value);
}

void copy(ConstView from, View to) {
  for (int row = 0; row < from.rows; ++row) std::copy_n(from[row], from.columns, to[row]);
}

}  // namespace glia
