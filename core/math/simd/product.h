// The matrix product. A tile of the result stays in registers while the depth is walked: each step
// loads a few vectors of the right side and multiplies them by a few numbers of the left.
#pragma once

#include "core/math/simd/elementwise.h"

namespace glia::GLIA_TARGET {

constexpr int panelVectors = registers / 8;
// Independent sums that it takes to keep two multiply-add units of latency 4 busy.
constexpr int sumsInFlight = 8;
// A single row leaves the registers for a wider strip.
constexpr int rowVectors = registers == 32 ? 16 : 12;

template <int Rows, int Vectors>
GLIA_INLINE void multiplyTile(const Product& product, int top, int column) {
  // A tile with few sums splits the depth among several copies of each.
  constexpr int copies = (sumsInFlight + Rows * Vectors - 1) / (Rows * Vectors);
  const ptrdiff_t rowStep = product.transposeLeft ? 1 : product.left.stride;
  const ptrdiff_t depthStep = product.transposeLeft ? product.left.stride : 1;
  const ptrdiff_t rightStep = product.right.stride;
  const float* left = product.left.data + top * rowStep;
  const float* right = product.right.data + column;
  const View result = {product.result[top] + column, Rows, 0, product.result.stride};

  Vector sums[copies][Rows][Vectors];
  const auto forEachSum = [](const auto& body) __attribute__((always_inline)) {
    unrolled<Rows * Vectors>([&](auto index) { body(index / Vectors, index % Vectors); });
  };
  const auto addStep = [&](auto copy) __attribute__((always_inline)) {
    Vector weights[Vectors];
    unrolled<Vectors>([&](auto v) { weights[v] = load(right + v * lanes); });
    forEachSum([&](int r, int v) {
      sums[copy][r][v] = xsimd::fma(Vector(left[r * rowStep]), weights[v], sums[copy][r][v]);
    });
    left += depthStep;
    right += rightStep;
  };

  unrolled<copies>([&](auto copy) { forEachSum([&](int r, int v) { sums[copy][r][v] = 0.0F; }); });
  if (product.bias) {
    forEachSum([&](int r, int v) { sums[0][r][v] = load(product.bias + column + v * lanes); });
  } else if (product.rowBias) {
    forEachSum([&](int r, int v) { sums[0][r][v] = product.rowBias[top + r]; });
  }

  int depth = product.right.rows;
  for (; depth >= copies; depth -= copies) unrolled<copies>(addStep);
  for (; depth > 0; --depth) addStep(0);

  unrolled<copies - 1>([&](auto index) {
    constexpr int from = copies - 1 - index;  // added up as a tree
    forEachSum([&](int r, int v) { sums[from & (from - 1)][r][v] += sums[from][r][v]; });
  });
  if (product.accumulate) {
    forEachSum([&](int r, int v) { sums[0][r][v] += load(result[r] + v * lanes); });
  }
  forEachSum([&](int r, int v) { store(result[r] + v * lanes, sums[0][r][v]); });
}

// A strip of columns from top to bottom, so that its part of the right side stays in the cache.
template <int Vectors>
[[gnu::noinline]] void multiplyPanel(const Product& product, int rows, int column) {
  int top = 0;
  if constexpr (Vectors <= panelVectors) {
    constexpr int tileRows = Vectors == panelVectors ? 6 : 8;
    for (; top + tileRows <= rows; top += tileRows) {
      multiplyTile<tileRows, Vectors>(product, top, column);
    }
    if (rows - top >= 4) multiplyTile<4, Vectors>(product, std::exchange(top, top + 4), column);
    if (rows - top >= 2) multiplyTile<2, Vectors>(product, std::exchange(top, top + 2), column);
  }
  if (top < rows) multiplyTile<1, Vectors>(product, top, column);
}

using PanelFunction = void (*)(const Product& product, int rows, int column);

template <int... Index>
GLIA_INLINE PanelFunction panelOf(int vectors, std::integer_sequence<int, Index...>) {
  static constexpr PanelFunction byWidth[] = {multiplyPanel<Index + 1>...};
  return byWidth[vectors - 1];
}

GLIA_INLINE void multiply(const Product& product, int rows, bool fromTheRight = false) {
  const int widest = rows == 1 ? rowVectors : panelVectors;
  int column = 0;
  for (int remaining = vectorsIn(product.right.columns); remaining > 0;) {
    // Two middling strips run faster than a full one and a sliver.
    const bool halves = remaining > widest && remaining < 2 * widest - 1;
    const int width = halves ? (remaining + 1) / 2 : smaller(remaining, widest);
    remaining -= width;
    const PanelFunction panel = panelOf(width, std::make_integer_sequence<int, rowVectors>{});
    panel(product, rows, fromTheRight ? remaining * lanes : column);
    column += width * lanes;
  }
}

inline void product(const Product& product) {
  const int rows = product.transposeLeft ? product.left.columns : product.left.rows;
  const View result = {product.result.data, rows, product.right.columns, product.result.stride};
  multiply(product, rows);
  if (product.rowBias) clearPadding(result);
  if (product.activation != Activation::linear) activate(product.activation, result);
}

}  // namespace glia::GLIA_TARGET
