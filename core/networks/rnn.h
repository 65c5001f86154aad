// A stack of recurrent layers between two encodings.
#pragma once

#include "core/data/encoding.h"
#include "core/networks/recurrent.h"
#include "core/networks/signal_model.h"

namespace glia {

constexpr int maxRnnLayers = 16;
constexpr int maxRnnUnits = 1024;  // in a layer

struct Rnn : Network {
  static constexpr std::string_view kindName = "rnn";

  Cell cell = Cell::gru;
  // As the user gave them: none, the hidden units alone, or inputs, hidden units and outputs.
  // Training fits whatever is left open to the data.
  std::vector<int> sizes;

  Encoding inputs, targets;
  std::vector<Recurrent> layers;  // none until the inputs and outputs are known
  Dense readout;                  // empty after a Jordan layer, which has output units of its own
  std::vector<float> opening;     // the output units of the first example, if it predicts itself
  float sampleRate = 0;           // of the audio that it was trained on
  bool fresh = true;              // the weights are random, so nothing is lost with them

  // With random weights. Throws an Error for sizes past the limits.
  Rnn(Cell kind, std::vector<int> givenSizes, Random random = Random());
  explicit Rnn(const Record& record);

  static void checkSizes(std::span<const int> sizes);
  // Makes layers with random weights for the present encodings.
  void build(int defaultUnits, Random& random);
  // Takes new encodings, and keeps the weights of every unit that means the same in them.
  void adopt(Encoding newInputs, Encoding newTargets);
  SignalModel signalModel() const;

  std::string_view kind() const override { return kindName; }
  std::unique_ptr<Network> clone() const override { return std::make_unique<Rnn>(*this); }
  Record store() const override;
  std::vector<int> layerSizes() const override;
  size_t links() const override;
  void randomize(Random& random) override;
  void injure(const Injury& injury) override;
};

}  // namespace glia
