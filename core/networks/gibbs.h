// Draws states of a Boltzmann machine. Only the constructor allocates.
#pragma once

#include "core/networks/boltzmann.h"

namespace glia {

// The temperature falls geometrically from `heat` times its final value, over the sweeps.
struct Annealing {
  float heat = 2;
  int sweeps = 0;  // 0 suits them to the machine, and lists the states of a small one instead
};

class Sampler {
 public:
  explicit Sampler(const Boltzmann& machine);
  bool fits(const Boltzmann& machine) const;

  // Holds each visible unit at its value in `cue`, and frees those that are unknownUnit there,
  // and the hidden ones. An empty cue frees all.
  void clamp(std::span<const float> cue);

  // A state that owes nothing to the one before: exact if canList(), and otherwise annealed.
  void sample(const Boltzmann& machine, float temperature, const Annealing& annealing,
              Random& random);
  // From noise, with the clamped units held.
  void anneal(const Boltzmann& machine, float temperature, const Annealing& annealing,
              Random& random);
  // One Gibbs sweep on from the present state.
  void sweep(const Boltzmann& machine, float temperature, Random& random);

  // Whether the free units have few enough states to go through them all.
  bool canList(const Boltzmann& machine) const;
  // The probability of each of those states. Hidden units of a restricted machine are summed over.
  std::span<const float> list(const Boltzmann& machine, float temperature);
  // Of the last list(): the logarithm of the sum of exp(-energy / temperature).
  double logPartition() const { return logPartition_; }
  // Writes state `index` of the list to the units that are listed or clamped.
  void writeListed(const Boltzmann& machine, int index, std::span<float> values) const;

  const UnitState& state() const { return state_; }
  std::span<const float> pattern() const { return state_.values().first(visible_); }

  // About how long sample() takes at most, in microseconds.
  static double cost(const Boltzmann& machine, const Annealing& annealing);

 private:
  std::span<const int> listedUnits(const Boltzmann& machine) const;
  void update(const Boltzmann& machine, std::span<const int> units, float temperature,
              Random& random);
  double logWeight(const Boltzmann& machine, float temperature) const;

  int visible_;
  UnitState state_;
  std::vector<int> free_;  // in rising order
  std::vector<float> probabilities_;
  double logPartition_ = 0;
};

}  // namespace glia
