// Teaches a music model a corpus. Worker threads only.
#pragma once

#include "core/data/corpus.h"
#include "core/learning/training_loop.h"
#include "core/music/music_model.h"

namespace glia {

// Goes on from the model's weights, and suits the defaults to the corpus: from one tune (done in
// under half a second) to millions of notes. Without `validation`, a share of a corpus that is
// large enough is held out. Throws an Error if there are no notes.
TrainingResult trainMusic(MusicModel& model, const Corpus& corpus, const TrainingSettings& settings,
                          TrainingMonitor& monitor, const Corpus& validation = {});

// A few gentle updates on the last notes of what somebody is playing, in some 50 ms. The model's
// style stays as it is. Give each call another seed.
void fineTuneMusic(MusicModel& model, const Piece& playing, uint64_t seed,
                   TrainingMonitor& monitor);

}  // namespace glia
