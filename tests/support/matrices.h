// Matrices for tests and benchmarks.
#pragma once

#include <cmath>

#include "core/math/matrix.h"
#include "core/math/random.h"

namespace glia::test {

inline Matrix randomMatrix(int rows, int columns, Random& random) {
  Matrix matrix(rows, columns);
  for (int row = 0; row < rows; ++row) {
    for (float& value : matrix.row(row)) value = random.uniform(-1, 1);
  }
  return matrix;
}

// The padding counts too, since it has to stay zero. NaN gives infinity.
inline float largestDifference(ConstView a, ConstView b) {
  float largest = 0;
  for (int row = 0; row < a.rows; ++row) {
    for (int column = 0; column < padded(a.columns); ++column) {
      const float difference = std::abs(a[row][column] - b[row][column]);
      largest = std::isnan(difference) ? INFINITY : std::fmax(largest, difference);
    }
  }
  return largest;
}

}  // namespace glia::test
