// The recurrent layer: its weights, and a step forward for each cell.
#include "core/networks/recurrent.h"

#include "core/error.h"
#include "core/networks/recurrent_step.h"

namespace glia {
namespace {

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
  if (gain == 1) return finishStep(layer, step, feedback);
  amplified.clear();
  kernels().addScaled(feedback, gain, amplified);
  finishStep(layer, step, amplified);
}

}  // namespace

void finishStep(const Recurrent& layer, const CellStep& step, ConstView feedback) {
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

}  // namespace glia
