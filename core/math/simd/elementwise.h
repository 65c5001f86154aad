// Kernels that pass over a matrix once: activations, dropout, sums, look-ups and transposition.
#pragma once

#include "core/math/simd/vector.h"

namespace glia::GLIA_TARGET {

// to = function(to, from), a vector at a time. The function must leave zeros as zeros.
template <typename Function>
GLIA_INLINE void combine(const ConstView from, const View to, const Function& function) {
  if (to.columns <= lanes) {
    for (int row = 0; row < to.rows; ++row)
      store(to[row], function(load(to[row]), load(from[row])));
    return;
  }
  for (int row = 0; row < to.rows; ++row) {
    for (int column = 0; column < to.columns; column += lanes) {
      store(to[row] + column, function(load(to[row] + column), load(from[row] + column)));
    }
  }
}

GLIA_INLINE void clearPadding(const View values) {
  const int used = values.columns % lanes;
  for (int row = 0; used > 0 && row < values.rows; ++row) {
    float* last = values[row] + values.columns - used;
    store(last, firstLanes(used, load(last)));
  }
}

GLIA_KERNEL void activate(Activation activation, const View& values) {
  const Vector zero(0);
  switch (activation) {
    case Activation::step:
      return combine(values, values,
                     [=](Vector x, Vector) { return xsimd::select(x > zero, Vector(1), zero); });
    case Activation::sigmoid:
      combine(values, values, [](Vector x, Vector) { return sigmoid(x); });
      return clearPadding(values);
    case Activation::tanh:
      return combine(values, values, [](Vector x, Vector) { return tanh(x); });
    case Activation::relu:
      return combine(values, values, [=](Vector x, Vector) { return xsimd::max(zero, x); });
    case Activation::linear:
      return;
  }
}

GLIA_KERNEL void applySlope(Activation activation, const ConstView& outputs, const View& deltas) {
  const Vector zero(0);
  if (activation == Activation::sigmoid) {
    combine(outputs, deltas, [](Vector delta, Vector y) { return delta * sigmoidSlope(y); });
  } else if (activation == Activation::tanh) {
    combine(outputs, deltas, [](Vector delta, Vector y) { return delta * tanhSlope(y); });
  } else if (activation == Activation::relu) {
    combine(outputs, deltas,
            [=](Vector delta, Vector y) { return xsimd::select(y > zero, delta, zero); });
  }
}

GLIA_KERNEL void addScaled(const ConstView& from, float scale, const View& to) {
  combine(from, to, [=](Vector sum, Vector x) { return xsimd::fma(x, Vector(scale), sum); });
}

GLIA_KERNEL bool rescale(const Rescaling& rescaling, const View& values) {
  const Rescaling by = rescaling;
  const Vector zero(0);
  Vector faults = zero;
  combine(values, values, [&](Vector x, Vector) {
    const Vector fault = x * zero;  // NaN unless x is finite
    faults += fault;
    const Vector centred = xsimd::select(fault == zero, x, zero) + by.before;
    const Vector scaled = xsimd::fma(centred, Vector(by.factor), Vector(by.after));
    return xsimd::min(xsimd::max(scaled, Vector(by.low)), Vector(by.high));
  });
  clearPadding(values);
  return firstLane(laneSum(faults)) == 0;
}

// Each value's chance is a hash of its position, so every instruction set drops the same ones.
GLIA_KERNEL void dropOut(const ConstView& from, const View& to, float share, uint64_t seed) {
  using Bits [[gnu::vector_size(sizeof(Vector))]] = uint32_t;
  using Floats [[gnu::vector_size(sizeof(Vector))]] = float;
  constexpr uint32_t golden = 0x9e3779b9;
  const Bits laneOffsets = __builtin_convertvector(Floats(laneNumbers().data), Bits) * golden;
  const auto threshold = static_cast<uint32_t>(share * 0x1p32);
  const Vector gain(1 / (1 - share));
  const ConstView source = from;
  const View target = to;
  const uint32_t start = (seed * 0x9e3779b97f4a7c15) >> 32;
  for (int row = 0; row < source.rows; ++row) {
    Bits position = laneOffsets + (start + static_cast<uint32_t>(row) * source.columns * golden);
    for (int column = 0; column < source.columns; column += lanes, position += lanes * golden) {
      Bits hash = (position ^ (position >> 16)) * 0x85ebca6b;
      hash = (hash ^ (hash >> 13)) * 0xc2b2ae35;
      const Floats kept = (load(source[row] + column) * gain).data;
      store(target[row] + column, Vector(hash >= threshold ? kept : Floats{}));
    }
  }
}

GLIA_KERNEL void sumRows(const ConstView& values, float* sums) {
  const ConstView from = values;
  for (int column = 0; column < from.columns; column += lanes) {
    Vector parts[4] = {0.0F, 0.0F, 0.0F, 0.0F};
    int row = 0;
    for (; row + 4 <= from.rows; row += 4) {
      unrolled<4>([&](auto part) { parts[part] += load(from[row + part] + column); });
    }
    for (; row < from.rows; ++row) parts[0] += load(from[row] + column);
    store(sums + column, (parts[0] + parts[1]) + (parts[2] + parts[3]));
  }
}

GLIA_KERNEL float sumOfSquares(const ConstView& values) {
  Vector total(0);
  for (int row = 0; row < values.rows; ++row) {
    Vector sum(0);
    for (int column = 0; column < values.columns; column += lanes) {
      const Vector x = load(values[row] + column);
      sum = xsimd::fma(x, x, sum);
    }
    total += sum;
  }
  return firstLane(laneSum(total));
}

GLIA_INLINE void addRow(const float* from, float* to, int columns) {
  for (int at = 0; at < columns; at += lanes) store(to + at, load(to + at) + load(from + at));
}

GLIA_KERNEL void pickRows(const ConstView& table, const int* indices, const View& to) {
  const ConstView from = table;
  const View target = to;
  const int last = (from.columns - 1) / lanes * lanes;
  const float* const end = from[from.rows - 1] + from.columns;
  for (int row = 0; row < target.rows; ++row) {
    const float* source = from[indices[row]];
    float* const copied = target[row];
    for (int at = 0; at < last; at += lanes) {
      __builtin_prefetch(from[indices[smaller(row + 2, target.rows - 1)]] + at);
      store(copied + at, load(source + at));
    }
    if (end - source >= last + lanes) {
      store(copied + last, firstLanes(from.columns - last, load(source + last)));
    } else {
      for (int at = last; at < from.columns; ++at) copied[at] = source[at];
    }
  }
}

GLIA_KERNEL void gatherRows(const ConstView& table, const int* indices, const View& to) {
  for (int row = 0; row < to.rows; ++row) {
    if (indices[row] >= 0) addRow(table[indices[row]], to[row], table.columns);
  }
}

GLIA_KERNEL void scatterRows(const ConstView& from, const int* indices, const View& table) {
  for (int row = 0; row < from.rows; ++row) {
    if (indices[row] >= 0) addRow(from[row], table[indices[row]], table.columns);
  }
}

template <int Half>
constexpr int interleaved(int lane) {
  return Half * lanes / 2 + lane / 2 + lane % 2 * lanes;
}

// Interleaving the two halves of a square block, log2(lanes) times over, transposes it.
template <int Size = lanes>
GLIA_INLINE void transposeBlock(Vector (&block)[lanes]) {
  Vector next[lanes];
  unrolled<lanes / 2>([&](auto row) {
    next[2 * row] = shuffled<interleaved<0>>(block[row], block[row + lanes / 2]);
    next[2 * row + 1] = shuffled<interleaved<1>>(block[row], block[row + lanes / 2]);
  });
  unrolled<lanes>([&](auto row) { block[row] = next[row]; });
  if constexpr (Size > 2) transposeBlock<Size / 2>(block);
}

GLIA_KERNEL void transpose(const ConstView& from, const View& to) {
  const ConstView source = from;
  const View target = to;
  for (int top = 0; top < source.rows; top += lanes) {
    for (int left = 0; left < source.columns; left += lanes) {
      Vector block[lanes];
      unrolled<lanes>([&](auto row) {
        block[row] = top + row < source.rows ? load(source[top + row] + left) : Vector(0);
      });
      transposeBlock(block);
      unrolled<lanes>([&](auto row) {
        if (left + row < source.columns) store(target[left + row] + top, block[row]);
      });
    }
  }
}

}  // namespace glia::GLIA_TARGET
