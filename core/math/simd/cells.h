// The gates of the GRU (Cho et al. 2014) and the LSTM (Hochreiter and Schmidhuber 1997), forward
// and backward, in the forms that recurrent.h gives.
#pragma once

#include "core/math/simd/product.h"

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
  Vector sum(int gate) const { return load(fromInput(gate)) + load(fromState(gate)); }
  void save(Vector a, Vector b, Vector c, Vector d) const {
    store(saved(0), a);
    store(saved(1), b);
    store(saved(2), c);
    store(saved(3), d);
  }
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

template <bool Saves>
GLIA_INLINE void gruGates(const Units& at) {
  const Vector reset = sigmoid(at.sum(0));
  const Vector update = sigmoid(at.sum(1));
  const Vector recalled = load(at.fromState(2));
  const Vector fresh = tanh(xsimd::fma(reset, recalled, load(at.fromInput(2))));
  store(at.in(at.step.output), xsimd::fma(at.masked(1.0F - update), fresh, update * at.before()));
  if constexpr (Saves) at.save(reset, update, fresh, recalled);
}

GLIA_KERNEL void gruForward(const CellStep& step) {
  forEachVector(step, [](const Units& at) { gruGates<true>(at); });
}

GLIA_KERNEL void gruBackward(const CellStep& step) {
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

template <bool Saves>
GLIA_INLINE void lstmGates(const Units& at) {
  const Vector input = at.masked(sigmoid(at.sum(0)));
  const Vector forget = sigmoid(at.sum(1));
  const Vector fresh = tanh(at.sum(2));
  const Vector output = sigmoid(at.sum(3));
  const Vector memory = xsimd::fma(input, fresh, forget * at.before());
  store(at.in(at.step.memory), memory);
  store(at.in(at.step.output), scaledTanh(memory, 1, output));
  if constexpr (Saves) at.save(input, forget, fresh, output);
}

GLIA_KERNEL void lstmForward(const CellStep& step) {
  forEachVector(step, [](const Units& at) { lstmGates<true>(at); });
}

GLIA_KERNEL void lstmBackward(const CellStep& step) {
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

// Every sample waits on the one before, so nothing but arithmetic may lie between them.
template <bool IsLstm>
GLIA_KERNEL void runStream(const CellStream& stream) {
  CellStep step = stream.step;
  const int units = step.output.columns;
  const int vectors = vectorsIn(units);
  float* const last = step.output.data;
  Product fromInput = {.left = stream.input,
                       .right = stream.inputWeights,
                       .result = step.fromInput,
                       .transposeLeft = true,
                       .bias = stream.inputBias};
  Product fromState = {.right = stream.stateWeights,
                       .result = step.fromState,
                       .transposeLeft = true,
                       .bias = stream.stateBias};
  const ConstView weights = stream.stateWeights;
  for (int sample = 0; sample < stream.input.columns; ++sample, ++fromInput.left.data) {
    multiply(fromInput, 1);
    const float* feedback = step.output.data;
    if (stream.gain != 1) {
      for (int at = 0; at < units; at += lanes) {
        store(step.gates.data + at, load(feedback + at) * stream.gain);
      }
      feedback = step.gates.data;
    }
    // Walking the weights back and forth finds the most recent ones still in the nearest cache.
    const bool back = sample % 2 == 1;
    const int start = back ? units - 1 : 0;
    fromState.left.data = feedback + start;
    fromState.left.stride = back ? -1 : 1;
    fromState.right.data = weights[start];
    fromState.right.stride = back ? -weights.stride : weights.stride;
    multiply(fromState, 1, back);
    if (!IsLstm) step.before.data = step.output.data;
    step.output.data = stream.outputs[sample];
    // In the order in which the next sample takes them, so that it can start on the first.
    for (int at = 0; at < vectors; ++at) {
      const Units some = {step, 0, (back ? at : vectors - 1 - at) * lanes};
      IsLstm ? lstmGates<false>(some) : gruGates<false>(some);
    }
  }
  for (int at = 0; at < units; at += lanes) store(last + at, load(step.output.data + at));
}

}  // namespace glia::GLIA_TARGET
