// Trains a recurrent network by truncated backpropagation through time. Worker threads.
#pragma once

#include "core/learning/training_loop.h"
#include "core/networks/rnn.h"

namespace glia {

constexpr int maxWindow = 4096;

struct SequenceOptions {
  int window = 0;        // steps that an error is traced back; 0 suits it to the data
  float sampleRate = 0;  // makes the examples audio, and the network a capture of an effect
};

// Rows with targets teach it those. Rows without, or with just as many columns as the network
// has inputs, teach it the next row. Throws an Error where the examples do not fit.
TrainingResult trainRnn(Rnn& network, const Table& examples, const TrainingSettings& settings,
                        const SequenceOptions& options, TrainingMonitor& monitor);

}  // namespace glia
