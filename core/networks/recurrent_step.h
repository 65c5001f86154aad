// One time step of a recurrent layer and its scratch memory, for playing and for training alike.
#pragma once

#include "core/networks/recurrent.h"

namespace glia {

inline Matrix sumsFor(const Recurrent& layer, int rows) {
  return {rows, layer.fromInput.outputs() + rowAlignment};
}

inline View sumsIn(Matrix& sums, const Recurrent& layer, int first, int rows) {
  return sums.rowRange(first, rows).columnRange(0, layer.fromInput.outputs());
}

inline Matrix gatesFor(const Recurrent& layer, int rows) {
  return {rows, gatesOf(layer.cell) > 1 ? 4 * padded(layer.units()) : 0};
}

inline bool hasMemory(Cell cell) { return cell == Cell::lstm || cell == Cell::jordan; }

// Finishes a step whose `fromInput` holds Wx + b. `feedback` is what U multiplies.
void finishStep(const Recurrent& layer, const CellStep& step, ConstView feedback);

}  // namespace glia
