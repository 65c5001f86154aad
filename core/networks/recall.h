// How a Hopfield network settles from a cue into a memory.
#pragma once

#include "core/networks/hopfield.h"

namespace glia {

// The running state of a network, updated one unit at a time. Only the constructor allocates.
class Recall {
 public:
  struct Nearest {
    int memory = -1;   // none, if the network has none
    int distance = 0;  // units that differ
  };

  explicit Recall(const Hopfield& network);
  bool fits(const Hopfield& network) const;

  // A pattern in which unknownUnit may stand.
  void cue(const Hopfield& network, std::span<const float> pattern);
  // Keeps the state, under other weights.
  void follow(const Hopfield& network) { state_.refresh(network.weights()); }

  // Changes one unit and returns its number. At temperature 0 that lowers the energy, and -1 means
  // that the network has settled; above it, -1 means only that no unit happened to change.
  int step(const Hopfield& network, float temperature, Random& random);
  // Steps until it has settled or, above temperature 0, for a fixed number of sweeps.
  void run(const Hopfield& network, float temperature, Random& random);

  void writePattern(std::span<float> pattern) const;
  double energy() const { return state_.energy(); }
  Nearest nearest(const Hopfield& network);

 private:
  int fillUnknown(const Hopfield& network, Random& random);
  int descend(const Hopfield& network);
  bool jostle(const Hopfield& network, int unit, float temperature, Random& random);
  void turnUpright(const Hopfield& network);
  std::span<const float> findOverlaps(const Hopfield& network);

  UnitState state_;  // an unknown unit is 0, and so pulls neither way
  Matrix overlaps_;
  int unknown_ = 0;
};

}  // namespace glia
