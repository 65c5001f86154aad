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

// A strip of a product's columns. As a local it stays in registers, which a Product could not.
struct Strip {
  const float* left;
  ptrdiff_t rowStep, depthStep;
  ConstView right;
  View result;
  const float* bias;
  const float* rowBias;
  bool accumulate;
};

template <int Rows, int Vectors>
GLIA_INLINE void multiplyTile(const Strip& strip, int top) {
  // A tile with few sums splits the depth among several copies of each.
  constexpr int copies = (sumsInFlight + Rows * Vectors - 1) / (Rows * Vectors);
  const float* left = strip.left + top * strip.rowStep;
  const float* right = strip.right.data;

  Vector sums[copies][Rows][Vectors];
  const auto forEachSum = [](const auto& body) __attribute__((always_inline)) {
    unrolled<Rows * Vectors>([&](auto index) { body(index / Vectors, index % Vectors); });
  };
  const auto addStep = [&](auto copy) __attribute__((always_inline)) {
    Vector weights[Vectors];
    unrolled<Vectors>([&](auto v) { weights[v] = load(right + v * lanes); });
    forEachSum([&](int r, int v) {
      sums[copy][r][v] = xsimd::fma(Vector(left[r * strip.rowStep]), weights[v], sums[copy][r][v]);
    });
    left += strip.depthStep;
    right += strip.right.stride;
  };

  unrolled<copies>([&](auto copy) { forEachSum([&](int r, int v) { sums[copy][r][v] = 0.0F; }); });
  if (strip.bias) {
    forEachSum([&](int r, int v) { sums[0][r][v] = load(strip.bias + v * lanes); });
  } else if (strip.rowBias) {
    forEachSum([&](int r, int v) { sums[0][r][v] = strip.rowBias[top + r]; });
  }

  int depth = strip.right.rows;
  for (; depth >= copies; depth -= copies) unrolled<copies>(addStep);
  for (; depth > 0; --depth) addStep(0);

  unrolled<copies - 1>([&](auto index) {
    constexpr int from = copies - 1 - index;  // added up as a tree
    forEachSum([&](int r, int v) { sums[from & (from - 1)][r][v] += sums[from][r][v]; });
  });
  if (strip.accumulate) {
    forEachSum([&](int r, int v) { sums[0][r][v] += load(strip.result[top + r] + v * lanes); });
  }
  forEachSum([&](int r, int v) { store(strip.result[top + r] + v * lanes, sums[0][r][v]); });
}

// From top to bottom, so that its part of the right side stays in the cache.
template <int Vectors>
GLIA_INLINE void multiplyStrip(const Strip& strip, int rows) {
  int top = 0;
  if constexpr (Vectors <= panelVectors) {
    constexpr int tileRows = Vectors == panelVectors ? 6 : 8;
    for (; top + tileRows <= rows; top += tileRows) multiplyTile<tileRows, Vectors>(strip, top);
    if (rows - top >= 4) multiplyTile<4, Vectors>(strip, std::exchange(top, top + 4));
    if (rows - top >= 2) multiplyTile<2, Vectors>(strip, std::exchange(top, top + 2));
  }
  if (top < rows) multiplyTile<1, Vectors>(strip, top);
}

template <int Vectors>
GLIA_KERNEL void multiplyPanel(const Product& product, int rows, int column) {
  const auto run = [&](ptrdiff_t rowStep, ptrdiff_t depthStep) __attribute__((always_inline)) {
    multiplyStrip<Vectors>(
        {product.left.data,
         rowStep,
         depthStep,
         {product.right.data + column, product.right.rows, 0, product.right.stride},
         {product.result.data + column, rows, 0, product.result.stride},
         product.bias ? product.bias + column : nullptr,
         product.rowBias,
         product.accumulate},
        rows);
  };
  const ptrdiff_t stride = product.left.stride;
  // Between small layers, working out addresses takes as long as the sums unless they are constant.
  if (Vectors <= 2 && Vectors * lanes <= rowAlignment && stride == rowAlignment) {
    return product.transposeLeft ? run(1, rowAlignment) : run(rowAlignment, 1);
  }
  run(product.transposeLeft ? 1 : stride, product.transposeLeft ? stride : 1);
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

GLIA_KERNEL void product(const Product& product) {
  const int rows = product.transposeLeft ? product.left.columns : product.left.rows;
  const View result = {product.result.data, rows, product.right.columns, product.result.stride};
  multiply(product, rows);
  if (product.rowBias) clearPadding(result);
  if (product.activation != Activation::linear) activate(product.activation, result);
}

}  // namespace glia::GLIA_TARGET
