// The running state of a recurrent network, in its own units.
#pragma once

#include "core/networks/rnn.h"

namespace glia {

// One stream through a network that has layers. Only the constructor allocates.
class RnnState {
 public:
  RnnState() = default;
  explicit RnnState(const Rnn& network);

  // Whether it can go on with this network's weights.
  bool fits(const Rnn& network) const;
  void reset();
  bool started() const { return started_; }
  std::span<const float> hidden(const Rnn& network, int layer) const;

  // Takes the input units. Returns the output units, with probabilities for categories, which
  // stay here until the next call.
  std::span<float> step(const Rnn& network, const float* inputUnits, float gain = 1);
  // Makes the strongest unit of each category in the last output a draw from its probabilities,
  // raised to 1 / temperature. At temperature 0 the likeliest stays the strongest.
  void draw(const Rnn& network, float temperature, Random& random);

 private:
  std::vector<RecurrentState> layers_;
  Matrix output_, scores_;
  bool started_ = false;
};

}  // namespace glia
