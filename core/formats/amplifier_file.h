// Recurrent amplifier models, in the JSON that their makers' tools write: RTNeural's Keras export
// (AIDA-X too), PyTorch's from GuitarML and Wright, and the Neural Amp Modeler's LSTM.
#pragma once

#include "core/networks/signal_model.h"

namespace glia {

constexpr size_t maxAmplifierBytes = size_t{32} << 20;
constexpr size_t maxAmplifierLayers = 64;

struct Amplifier {
  Encoding inputs, outputs;
  std::vector<Dense> front;
  std::vector<Recurrent> recurrent;
  std::vector<Dense> back;
  int skip = 0;
  float sampleRate = 0;
  // Where the file gives them: for each recurrent layer, its first output and then its memory.
  std::vector<std::vector<float>> initialStates;

  SignalModel signalModel() const;
  // Gives a runner of this model the initial states.
  void start(SignalRunner& runner) const;
};

// Throws an Error that names any other architecture, or what is wrong with the file.
Amplifier decodeAmplifier(std::string_view json);

}  // namespace glia
