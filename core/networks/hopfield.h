// A Hopfield network (1982): units of -1 or +1, joined by symmetric weights, that settle into the
// patterns stored. Patterns go in and come out as 0 and 1. learning/hebbian.h stores them.
#pragma once

#include "core/networks/symmetric.h"

namespace glia {

constexpr size_t maxMemoryValues = size_t{1} << 24;  // patterns × units

class Hopfield : public Network {
 public:
  static constexpr std::string_view kindName = "hopfield";

  // With no weights and no memories.
  explicit Hopfield(int units);
  // `memories` has a pattern of 0 and 1 in each row.
  Hopfield(Matrix weights, ConstView memories);
  explicit Hopfield(const Record& record);

  std::string_view kind() const override { return kindName; }
  std::unique_ptr<Network> clone() const override { return std::make_unique<Hopfield>(*this); }
  Record store() const override;
  std::vector<int> layerSizes() const override { return {units()}; }
  size_t links() const override { return units() * (units() - size_t{1}) / 2; }
  // Forgets the memories too.
  void randomize(Random& random) override;
  void injure(const Injury& injury) override;

  int units() const { return weights_.rows(); }
  const Matrix& weights() const { return weights_; }
  void setLinks(int unit, std::span<const float> links);

  int memoryCount() const { return memories_.columns(); }
  // [unit][memory], as -1 and +1. Recall never reads them: they only name its result.
  const Matrix& memories() const { return memories_; }
  // [memory][unit], as 0 and 1.
  Matrix patterns() const;

 private:
  void remember(ConstView patterns);

  Matrix weights_;
  Matrix memories_;
};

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
