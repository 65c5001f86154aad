// Whole pieces: making one up, and scoring those of a corpus. Worker threads only.
#pragma once

#include "core/data/corpus.h"
#include "core/music/music_model.h"
#include "core/music/predictor.h"

namespace glia {

// At the model's tempo and in its metre.
Piece compose(const MusicModel& model, size_t notes, uint64_t seed, const Steering& steering = {});

// The total over all notes. Each piece starts afresh, and each note is scored from those before
// it, under the distribution that compose() would draw it from.
Surprise evaluate(const MusicModel& model, const Corpus& corpus, const Steering& steering = {});

}  // namespace glia
