// Making, filling and copying matrices.
#include "core/math/matrix.h"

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

}  // namespace glia
