// The recurrent layer: a step forward for each cell, and backpropagation through time.
#include "core/networks/recurrent.h"

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace glia {
namespace {

Matrix sumsFor(const Recurrent& layer, int rows) {
  return {rows, layer.fromInput.outputs() + rowAlignment};
}

View sumsIn(Matrix& sums, const Recurrent& layer, int first, int rows) {
  return sums.rowRange(first, rows).columnRange(0, layer.fromInput.outputs());
}

Matrix gatesFor(const Recurrent& layer, int rows) {
  return {rows, gatesOf(layer.cell) > 1 ? 4 * padded(layer.units()) : 0};
}

bool hasMemory(Cell cell) { return cell == Cell::lstm || cell == Cell::jordan; }

// Finishes a step whose `fromInput` holds Wx + b. `feedback` is what U multiplies.
void advance(const Recurrent& layer, const CellStep& step, ConstView feedback) {
  const Kernels& run = kernels();
  if (gatesOf(layer.cell) > 1) {
    layer.fromState.forward(feedback, step.fromState);
    return layer.cell == Cell::gru ? run.gruForward(step) : run.lstmForward(step);
  }
  run.product({.left = feedback,
               .right = layer.fromState.weights,
               .result = step.fromInput,
               .accumulate = true,
               .bias = layer.fromState.bias[0],
               .activation = Activation::tanh});
  if (layer.cell == Cell::elman) return copy(step.fromInput, step.output);
  layer.toOutput.forward(step.fromInput, step.output);
  run.addScaled(step.memory, Recurrent::contextDecay - 1, step.memory);
  run.addScaled(step.output, 1, step.memory);
}

CellStep stepOf(const Recurrent& layer, RecurrentState& state) {
  const int streams = state.output.rows();
  return {.fromInput = sumsIn(state.inputSums, layer, 0, streams),
          .fromState = sumsIn(state.stateSums, layer, 0, streams),
          .gates = state.gates,
          .before = hasMemory(layer.cell) ? state.memory : state.output,
          .output = state.output,
          .memory = state.memory};
}

void advanceState(const Recurrent& layer, const CellStep& step, Matrix& amplified, float gain) {
  const ConstView feedback = layer.cell == Cell::jordan ? step.memory : step.output;
  if (gain == 1) return advance(layer, step, feedback);
  amplified.clear();
  kernels().addScaled(feedback, gain, amplified);
  advance(layer, step, amplified);
}

}  // namespace

Recurrent::Recurrent(Cell kind, int inputs, int units, int jordanOutputs) : cell(kind) {
  checkLayerSize(inputs, units);
  const int fedBack = cell == Cell::jordan && jordanOutputs > 0 ? jordanOutputs : units;
  fromState = Dense(fedBack, gatesOf(cell) * units);
  fromInput = Dense(inputs, gatesOf(cell) * units);
  if (cell == Cell::jordan) toOutput = Dense(units, fedBack);
}

Recurrent::Recurrent(const Record& record)
    : cell(fromName<Cell>(record.text("cell"))),
      fromInput(record.record("input")),
      fromState(record.record("state")) {
  if (cell == Cell::jordan) toOutput = Dense(record.record("output"));
  const int sums = gatesOf(cell) * units();
  const bool closes = cell == Cell::jordan
                          ? toOutput.inputs() == units() && toOutput.outputs() == outputs()
                          : outputs() == units();
  const bool linear = fromInput.activation == Activation::linear &&
                      fromState.activation == Activation::linear &&
                      toOutput.activation == Activation::linear;
  if (fromInput.outputs() != sums || fromState.outputs() != sums || !closes || !linear) {
    throw Error("the parts of a stored recurrent layer do not fit together");
  }
}

Record Recurrent::store() const {
  Record record;
  record.setText("cell", nameOf(cell));
  record.setRecord("input", fromInput.store()).setRecord("state", fromState.store());
  if (cell == Cell::jordan) record.setRecord("output", toOutput.store());
  return record;
}

ConstView Recurrent::step(ConstView input, RecurrentState& state, float gain) const {
  const CellStep now = stepOf(*this, state);
  fromInput.forward(input, now.fromInput);
  advanceState(*this, now, state.amplified, gain);
  return state.output;
}

void Recurrent::runColumns(ConstView input, RecurrentState& state, View outputs, float gain) const {
  const CellStep now = stepOf(*this, state);
  if (gatesOf(cell) > 1) {
    const auto run = cell == Cell::gru ? kernels().gruStream : kernels().lstmStream;
    return run({now, input, outputs, fromInput.weights, fromState.weights, fromInput.bias[0],
                fromState.bias[0], gain});
  }
  for (int column = 0; column < input.columns; ++column) {
    kernels().product({.left = input.columnRange(column, 1),
                       .right = fromInput.weights,
                       .result = now.fromInput,
                       .transposeLeft = true,
                       .bias = fromInput.bias[0]});
    advanceState(*this, now, state.amplified, gain);
    copy(state.output, outputs.rowRange(column, 1));
  }
}

void Recurrent::randomize(Random& random) {
  // Glorot's scale for each gate by itself, which puts U's spectral radius near 1.
  for (Dense* part : {&fromInput, &fromState}) {
    const float fan = part->inputs() + units();
    part->randomize(random, std::sqrt((part->inputs() + part->outputs()) / fan));
  }
  if (cell == Cell::jordan) toOutput.randomize(random);
  // An LSTM learns sooner if it starts out remembering (Gers et al. 2000).
  if (cell == Cell::lstm) fill(fromInput.bias.view().columnRange(units(), units()), 1);
}

void Recurrent::injure(const Injury& injury, uint64_t& link) {
  fromInput.injure(injury, link);
  fromState.injure(injury, link);
  if (cell == Cell::jordan) toOutput.injure(injury, link);
}

RecurrentState::RecurrentState(const Recurrent& layer, int streams)
    : output(streams, layer.outputs()),
      memory(output),
      inputSums(sumsFor(layer, streams)),
      stateSums(inputSums),
      gates(gatesFor(layer, streams)),
      amplified(output) {}

bool RecurrentState::fits(const Recurrent& layer) const {
  return output.columns() == layer.outputs() && gates.empty() == (gatesOf(layer.cell) == 1) &&
         stateSums.columns() == layer.fromInput.outputs() + rowAlignment;
}

void RecurrentState::reset() {
  for (Matrix* values : {&output, &memory, &inputSums, &stateSums, &amplified}) values->clear();
}

RecurrentGradient::RecurrentGradient(const Recurrent& layer)
    : fromInput(layer.fromInput), fromState(layer.fromState), toOutput(layer.toOutput) {}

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
    advance(layer, step, layer.cell == Cell::jordan ? step.before : outputBefore);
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
