// Forward through a window of steps, and the deltas back through it.
#include "core/networks/unrolled.h"

#include <algorithm>

#include "core/networks/recurrent_step.h"

namespace glia {

Unrolled::Unrolled(const Recurrent& layer, int streams, int maxSteps)
    : streams_(streams),
      starts_(static_cast<size_t>(streams) * maxSteps),
      inputSums_(sumsFor(layer, streams * maxSteps)),
      stateSums_(inputSums_),
      gates_(gatesFor(layer, streams * maxSteps)),
      outputs_(streams * maxSteps, layer.outputs()),
      outputsBefore_(outputs_),
      memoriesBefore_(outputs_),
      output_(streams, layer.outputs()),
      memory_(output_),
      outputGradient_(output_),
      memoryGradient_(output_) {}

void Unrolled::reset() {
  output_.clear();
  memory_.clear();
}

CellStep Unrolled::stepAt(const Recurrent& layer, int first) {
  Matrix& before = hasMemory(layer.cell) ? memoriesBefore_ : outputsBefore_;
  return {.fromInput = sumsIn(inputSums_, layer, first, streams_),
          .fromState = sumsIn(stateSums_, layer, first, streams_),
          .gates = gates_.rowRange(first, streams_),
          .before = before.rowRange(first, streams_),
          .output = outputs_.rowRange(first, streams_),
          .memory = memory_};
}

void Unrolled::cutAtStarts(int first, View carried) {
  for (int stream = 0; stream < streams_; ++stream) {
    if (starts_[first + stream]) fill(carried.rowRange(stream, 1), 0);
  }
}

ConstView Unrolled::forward(const Recurrent& layer, ConstView input, const uint8_t* starts) {
  input_ = input;
  std::fill(starts_.begin(), starts_.end(), 0);
  if (starts) std::copy_n(starts, input.rows, starts_.begin());
  // The inputs do not depend on the state, so the whole window takes one product.
  layer.fromInput.forward(input, sumsIn(inputSums_, layer, 0, input.rows));
  ConstView last = output_;
  for (int first = 0; first < input.rows; first += streams_) {
    const View outputBefore = outputsBefore_.rowRange(first, streams_);
    copy(last, outputBefore);
    cutAtStarts(first, outputBefore);
    if (hasMemory(layer.cell)) {
      cutAtStarts(first, memory_);
      copy(memory_, memoriesBefore_.rowRange(first, streams_));
    }
    const CellStep step = stepAt(layer, first);
    finishStep(layer, step, layer.cell == Cell::jordan ? step.before : outputBefore);
    last = step.output;
  }
  if (input.rows > 0) copy(last, output_);
  return outputs_.rowRange(0, input.rows);
}

// On entry `step.output` is the gradient at this step's outputs. Leaves the deltas in the sums
// (the state's, for the simple cells), and the gradients one step earlier in the two carried.
void Unrolled::stepBack(const Recurrent& layer, const CellStep& step,
                        const RecurrentGradient& gradient) {
  const Kernels& run = kernels();
  Product back = {
      .left = step.fromState, .right = gradient.fromState.transposed, .result = outputGradient_};
  switch (layer.cell) {
    case Cell::elman:
      copy(step.output, step.fromState);
      run.applySlope(Activation::tanh, step.fromInput, step.fromState);
      break;
    case Cell::jordan:
      run.addScaled(step.memory, 1, step.output);
      run.addScaled(step.memory, Recurrent::contextDecay - 1, step.memory);
      run.product(
          {.left = step.output, .right = gradient.toOutput.transposed, .result = step.fromState});
      run.applySlope(Activation::tanh, step.fromInput, step.fromState);
      back.result = step.memory;
      back.accumulate = true;
      break;
    case Cell::gru:
      run.gruBackward(step);
      copy(step.output, outputGradient_);
      back.accumulate = true;
      break;
    case Cell::lstm:
      run.lstmBackward(step);
      back.left = step.fromInput;
      break;
  }
  run.product(back);
}

void Unrolled::backward(const Recurrent& layer, View outputGradient, RecurrentGradient& gradient,
                        View inputGradient) {
  const int rows = input_.rows;
  kernels().transpose(layer.fromState.weights, gradient.fromState.transposed);
  kernels().transpose(layer.toOutput.weights, gradient.toOutput.transposed);
  outputGradient_.clear();
  memoryGradient_.clear();
  for (int first = rows - streams_; first >= 0; first -= streams_) {
    CellStep step = stepAt(layer, first);
    step.output = outputGradient.rowRange(first, streams_);
    step.memory = memoryGradient_;
    kernels().addScaled(outputGradient_, 1, step.output);
    stepBack(layer, step, gradient);
    cutAtStarts(first, outputGradient_);
    cutAtStarts(first, memoryGradient_);
  }

  // Every step shares the weights, so each of their gradients is one product over the window.
  const View inputSums = sumsIn(inputSums_, layer, 0, rows);
  const View stateSums = sumsIn(stateSums_, layer, 0, rows);
  const View inputDeltas = gatesOf(layer.cell) > 1 ? inputSums : stateSums;
  const View stateDeltas = layer.cell == Cell::lstm ? inputSums : stateSums;
  const Matrix& feedback = layer.cell == Cell::jordan ? memoriesBefore_ : outputsBefore_;
  layer.fromInput.findGradient(input_, inputDeltas, gradient.fromInput);
  layer.fromState.findGradient(feedback.rowRange(0, rows), stateDeltas, gradient.fromState);
  if (layer.cell == Cell::jordan) {
    layer.toOutput.findGradient(inputSums, outputGradient.rowRange(0, rows), gradient.toOutput);
  }
  if (inputGradient.data) layer.fromInput.backward(inputDeltas, inputGradient, gradient.fromInput);
}

}  // namespace glia
