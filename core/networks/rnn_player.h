// Plays a recurrent network a step at a time, in the user's values, and goes on through changes of
// weights. One thread; only play() allocates, and only for a new shape.
#pragma once

#include "core/networks/rnn_state.h"

namespace glia {

class RnnPlayer {
 public:
  float gain = 1;
  float temperature = 0;
  float glide = 0;  // in the units of `now`

  // The network may be null. Returns whether its shape is new, which resets the state.
  bool play(std::shared_ptr<const Rnn> network);
  void reset();

  // Both return answer(), or throw an Error and change nothing.
  std::span<const Value> step(std::span<const Value> input, Random& random, double now);
  // Steps on the last output. If there is none, it gives the network's opening.
  std::span<const Value> runFree(Random& random, double now);

  // These are valid until the next call of any of the above.
  std::span<const Value> answer() const { return answer_; }
  // Of the last step, if the output is one category.
  std::span<const float> probabilities() const;
  // The input units, each hidden layer from 1 up, and then the output units.
  std::span<const float> units(int layer) const;

 private:
  const Rnn& network() const;
  void advance(Random& random, double now);
  void ease(double now);

  std::shared_ptr<const Rnn> network_;
  std::shared_ptr<const Rnn> replaced_;  // gave the last answer
  RnnState state_, replacedState_;
  std::vector<float> units_, probabilities_;
  std::vector<Value> last_, answer_;  // without and with the glide
  bool answered_ = false;
  std::vector<float> offsets_;  // the old answers less the new, at glideStart_
  double glideStart_ = 0;
};

}  // namespace glia
