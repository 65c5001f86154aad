// The vector of the instruction set that target.cpp is being compiled for, and its arithmetic.
// Nothing in this folder may use a function that other files also inline, std:: containers above
// all: the linker would keep one copy, perhaps with instructions that the CPU lacks.
#pragma once

#include <utility>
#include <xsimd/xsimd.hpp>

#include "core/math/kernels.h"

#define GLIA_INLINE [[gnu::always_inline]] inline
// Compiled as one piece: a call in the midst of a loop would spill every register.
#define GLIA_KERNEL [[gnu::flatten, gnu::noinline]] inline

namespace glia::GLIA_TARGET {

using Vector = xsimd::batch<float>;
constexpr int lanes = Vector::size;
#if defined(__AVX512F__) || defined(__aarch64__)
constexpr int registers = 32;
#else
constexpr int registers = 16;
#endif

GLIA_INLINE Vector load(const float* from) { return Vector::load_unaligned(from); }
GLIA_INLINE void store(float* to, Vector value) { value.store_unaligned(to); }
GLIA_INLINE int smaller(int a, int b) { return a < b ? a : b; }
GLIA_INLINE int vectorsIn(int columns) { return (columns + lanes - 1) / lanes; }

// Calls body(0), body(1)... with constants, so that arrays of vectors can live in registers.
template <int Count, typename Body>
GLIA_INLINE void unrolled(const Body& body) {
  [&]<int... Index>(std::integer_sequence<int, Index...>) __attribute__((always_inline)) {
    (body(std::integral_constant<int, Index>{}), ...);
  }(std::make_integer_sequence<int, Count>{});
}

GLIA_INLINE Vector laneNumbers() {
  static constexpr float numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load(numbers);
}

// `value` in the first `count` lanes, and `rest` in the others.
GLIA_INLINE Vector firstLanes(int count, Vector value, float rest = 0) {
  return xsimd::select(laneNumbers() < Vector(static_cast<float>(count)), value, Vector(rest));
}

// Lane i of the result is lane Pick(i) of a and b laid end to end. xsimd 8 has no such shuffle.
template <auto Pick>
GLIA_INLINE Vector shuffled(Vector a, Vector b) {
  return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
    return Vector(__builtin_shufflevector(a.data, b.data, Pick(Lane)...));
  }(std::make_integer_sequence<int, lanes>{});
}

template <int Distance>
constexpr int partner(int lane) {
  return lane ^ Distance;
}

// Combines all the lanes, and gives the result in each.
template <int Distance = lanes / 2, typename Combine>
GLIA_INLINE Vector acrossLanes(Vector value, const Combine& combine) {
  value = combine(value, shuffled<partner<Distance>>(value, value));
  if constexpr (Distance > 1) return acrossLanes<Distance / 2>(value, combine);
  return value;
}
GLIA_INLINE Vector laneSum(Vector value) {
  return acrossLanes(value, [](Vector a, Vector b) { return a + b; });
}
GLIA_INLINE Vector laneMax(Vector value) {
  return acrossLanes(value, [](Vector a, Vector b) { return xsimd::max(a, b); });
}
GLIA_INLINE float firstLane(Vector value) { return value.data[0]; }

// 1 / √x to 0.4% or better, which is ample for the size of a learning step.
GLIA_INLINE Vector roughInverseRoot(Vector x) {
#if defined(__AVX512F__)
  return _mm512_maskz_rsqrt14_ps(0xffff, x);  // xsimd 8 misspells this one
#else
  return xsimd::rsqrt(x);
#endif
}

// factor × tanh(slope × x), by a minimax rational function that is within 1e-6 in single precision.
// The polynomials are split (Estrin's scheme), since a recurrent cell waits on each result.
GLIA_INLINE Vector scaledTanh(Vector x, float slope, Vector factor) {
  const float limit = 8 / slope;
  const float k = slope * slope;
  const Vector s = xsimd::min(Vector(limit * limit), x * x);
  const Vector s2 = s * s;
  const auto line = [s](float c0, float c1) { return xsimd::fma(s, Vector(c1), Vector(c0)); };
  const Vector above =
      xsimd::fma(s2, line(2.950262838e-3F * k * k * slope, 1.142054115e-5F * k * k * k * slope),
                 line(slope, 1.292495873e-1F * k * slope));
  const Vector high = xsimd::fma(s2, Vector(2.456781339e-7F * k * k * k * k),
                                 line(2.381243225e-2F * k * k, 2.385632553e-4F * k * k * k));
  const Vector below = xsimd::fma(s2, high, line(1, 4.625818812e-1F * k));
  return xsimd::min(Vector(limit), xsimd::max(Vector(-limit), x)) * factor * above / below;
}

GLIA_INLINE Vector tanh(Vector x) { return scaledTanh(x, 1, Vector(1)); }
GLIA_INLINE Vector sigmoid(Vector x) { return scaledTanh(x, 0.5F, Vector(0.5F)) + 0.5F; }

GLIA_INLINE Vector tanhSlope(Vector y) { return xsimd::fnma(y, y, Vector(1)); }
GLIA_INLINE Vector sigmoidSlope(Vector y) { return xsimd::fnma(y, y, y); }

}  // namespace glia::GLIA_TARGET
