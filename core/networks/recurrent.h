// A layer with feedback. With input x, output h and σ the sigmoid:
//   elman   h' = tanh(Wx + Uh + b)                                             (Elman 1990)
//   jordan  h' = V tanh(Wx + Uc + b),  c' = decay × c + h'                     (Jordan 1986)
//   gru     r, z = σ(Wx + Uh + b),  n = tanh(Wx + b + r (Uh + b')),  h' = n + z (h - n)
//   lstm    i, f, o = σ(Wx + Uh + b),  g = tanh(Wx + Uh + b),  c' = f c + i g,  h' = o tanh(c')
// The gates lie side by side as in PyTorch: r z n, and i f g o. No pass allocates.
#pragma once

#include "core/networks/dense.h"

namespace glia {

enum class Cell { elman, jordan, gru, lstm };
constexpr auto namesOf(Cell) { return names("elman", "jordan", "gru", "lstm"); }
constexpr int gatesOf(Cell cell) { return cell == Cell::lstm ? 4 : cell == Cell::gru ? 3 : 1; }

struct RecurrentState;

// Weights only, so threads can share a constant one.
struct Recurrent {
  static constexpr float contextDecay = 0.5F;

  Cell cell = Cell::gru;
  Dense fromInput;  // W and b
  Dense fromState;  // U and b'
  Dense toOutput;   // V: a Jordan layer ends in the output units that its context copies

  Recurrent() = default;
  // With zero weights. Only a Jordan layer can have other outputs than its units.
  Recurrent(Cell kind, int inputs, int units, int jordanOutputs = 0);
  explicit Recurrent(const Record& record);
  Record store() const;

  int inputs() const { return fromInput.inputs(); }
  int units() const { return fromInput.outputs() / gatesOf(cell); }
  int outputs() const { return fromState.inputs(); }
  size_t links() const { return fromInput.links() + fromState.links() + toOutput.links(); }

  // One time step, with a row of `input` (which may be unpadded) for each of the state's streams.
  // Returns state.output. `gain` multiplies U.
  ConstView step(ConstView input, RecurrentState& state, float gain = 1) const;
  // One stream for as many steps as `input` has columns. Writes each step to a row of `outputs`.
  void runColumns(ConstView input, RecurrentState& state, View outputs, float gain = 1) const;

  void randomize(Random& random);
  void injure(const Injury& injury, uint64_t& link);
};

// What a layer remembers between steps, a row for each stream.
struct RecurrentState {
  Matrix output;
  Matrix memory;                                  // the LSTM's cells, or Jordan's context units
  Matrix inputSums, stateSums, gates, amplified;  // scratch

  RecurrentState() = default;
  explicit RecurrentState(const Recurrent& layer, int streams = 1);
  // Whether the layer has the shape of the one that this was made for.
  bool fits(const Recurrent& layer) const;
  void reset();
};

struct RecurrentGradient {
  DenseGradient fromInput, fromState, toOutput;

  RecurrentGradient() = default;
  explicit RecurrentGradient(const Recurrent& layer);
};

}  // namespace glia
