// Bars of drumming as the grids of a step sequencer, for networks that learn patterns of 0 and 1.
#pragma once

#include "core/data/corpus.h"
#include "core/data/table.h"

namespace glia {

struct StepGrid {
  std::vector<int> kit = {36, 38, 42, 46};  // General MIDI: kick, snare, closed and open hi-hat
  int steps = 16;                           // in a bar, whatever its metre
};

// A row for each bar that is not empty, with no targets: all the steps of the first drum, then
// those of the second... A drum that the kit lacks counts as one of its family. Where a corpus has
// nothing on the drum channel, notes of any channel count, by their exact pitch. Worker threads.
Table stepPatterns(const Corpus& corpus, const StepGrid& grid);

}  // namespace glia
