// Backpropagation through time, for one recurrent layer.
#pragma once

#include "core/networks/recurrent.h"

namespace glia {

// A layer unrolled over a window of time, for backpropagation through it (Werbos 1990).
// Every matrix here has the row `step × streams + stream`.
class Unrolled {
 public:
  Unrolled(const Recurrent& layer, int streams, int maxSteps);

  // Runs input.rows / streams steps on from where the last window ended, and returns the outputs.
  // A stream starts afresh at each row whose entry in `starts` is not 0.
  ConstView forward(const Recurrent& layer, ConstView input, const uint8_t* starts = nullptr);
  // For the last forward(), whose `input` must still be there. Uses up `outputGradient`, and
  // overwrites `gradient` and any `inputGradient`.
  void backward(const Recurrent& layer, View outputGradient, RecurrentGradient& gradient,
                View inputGradient = {});
  // Starts every stream afresh.
  void reset();

 private:
  CellStep stepAt(const Recurrent& layer, int first);
  void cutAtStarts(int first, View carried);
  void stepBack(const Recurrent& layer, const CellStep& step, const RecurrentGradient& gradient);

  int streams_;
  ConstView input_;
  std::vector<uint8_t> starts_;
  Matrix inputSums_, stateSums_, gates_;
  Matrix outputs_, outputsBefore_, memoriesBefore_;
  Matrix output_, memory_;                  // carried from window to window
  Matrix outputGradient_, memoryGradient_;  // carried from step to step, backwards
};

}  // namespace glia
