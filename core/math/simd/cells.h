// The gates of the GRU (Cho et al. 2014) and the LSTM (Hochreiter and Schmidhuber 1997), forward
// and backward, in the forms that recurrent.h gives.
#pragma once

#include "core/math/simd/vector.h"

namespace glia::GLIA_TARGET {

// One vector of units of one stream.
struct Units {
  const CellStep& step;
  int row, first;

  int count() const { return step.output.columns; }
  float* in(const View& values) const { return values[row] + first; }
  Vector before() const { return load(step.before[row] + first); }
  float* fromInput(int gate) const { return in(step.fromInput) + gate * count(); }
  float* fromState(int gate) const { return in(step.fromState) + gate * count(); }
  float* saved(int gate) const { return in(step.gates) + gate * padded(count()); }
  Vector masked(Vector value) const { return firstLanes(count() - first, value); }
};

// The gates lie unpadded, so a last vector spills zeros into the next gate. Going from the last
// vector to the first, and writing the gates in order, writes over every spill.
template <typename Body>
GLIA_INLINE void forEachVector(const CellStep step, const Body& body) {
  const int last = (step.output.columns - 1) / lanes * lanes;
  for (int row = 0; row < step.output.rows; ++row) {
    for (int first = last; first >= 0; first -= lanes) body(Units{step, row, first});
  }
}

inline void gruForward(const CellStep& step) {
  forEachVector(step, [](const Units& at) {
    const Vector reset = sigmoid(load(at.fromInput(0)) + load(at.fromState(0)));
    const Vector update = sigmoid(load(at.fromInput(1)) + load(at.fromState(1)));
    const Vector recalled = load(at.fromState(2));
    const Vector fresh = tanh(xsimd::fma(reset, recalled, load(at.fromInput(2))));
    store(at.in(at.step.output), at.masked(xsimd::fma(update, at.before() - fresh, fresh)));
    store(at.saved(0), reset);
    store(at.saved(1), update);
    store(at.saved(2), fresh);
    store(at.saved(3), recalled);
  });
}

inline void gruBackward(const CellStep& step) {
  forEachVector(step, [](const Units& at) {
    const Vector reset = load(at.saved(0));
    const Vector update = load(at.saved(1));
    const Vector fresh = load(at.saved(2));
    const Vector gradient = load(at.in(at.step.output));
    const Vector freshDelta = gradient * (1.0F - update) * tanhSlope(fresh);
    const Vector updateDelta = gradient * (at.before() - fresh) * sigmoidSlope(update);
    const Vector resetDelta = freshDelta * load(at.saved(3)) * sigmoidSlope(reset);
    store(at.fromInput(0), resetDelta);
    store(at.fromInput(1), updateDelta);
    store(at.fromInput(2), freshDelta);
    store(at.fromState(0), resetDelta);
    store(at.fromState(1), updateDelta);
    store(at.fromState(2), freshDelta * reset);
    store(at.in(at.step.output), gradient * update);
  });
}

inline void lstmForward(const CellStep& step) {
  forEachVector(step, [](const Units& at) {
    const Vector input = sigmoid(load(at.fromInput(0)));
    const Vector forget = sigmoid(load(at.fromInput(1)));
    const Vector fresh = tanh(load(at.fromInput(2)));
    const Vector output = sigmoid(load(at.fromInput(3)));
    const Vector memory = at.masked(xsimd::fma(forget, at.before(), input * fresh));
    store(at.in(at.step.memory), memory);
    store(at.in(at.step.output), output * tanh(memory));
    store(at.saved(0), input);
    store(at.saved(1), forget);
    store(at.saved(2), fresh);
    store(at.saved(3), output);
  });
}

inline void lstmBackward(const CellStep& step) {
  forEachVector(step, [](const Units& at) {
    const Vector input = load(at.saved(0));
    const Vector forget = load(at.saved(1));
    const Vector fresh = load(at.saved(2));
    const Vector output = load(at.saved(3));
    const Vector shown = tanh(xsimd::fma(forget, at.before(), input * fresh));
    const Vector gradient = load(at.in(at.step.output));
    const Vector memoryGradient =
        xsimd::fma(gradient * output, tanhSlope(shown), load(at.in(at.step.memory)));
    store(at.fromInput(0), memoryGradient * fresh * sigmoidSlope(input));
    store(at.fromInput(1), memoryGradient * at.before() * sigmoidSlope(forget));
    store(at.fromInput(2), memoryGradient * input * tanhSlope(fresh));
    store(at.fromInput(3), gradient * shown * sigmoidSlope(output));
    store(at.in(at.step.memory), memoryGradient * forget);
  });
}

}  // namespace glia::GLIA_TARGET
