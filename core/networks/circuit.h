// Neurons joined in any shape without a loop. Its nodes are numbered: the inputs, then the units.
#pragma once

#include "core/networks/neuron.h"

namespace glia {

constexpr int maxCircuitUnits = 1024;

class Circuit : public Network {
 public:
  static constexpr std::string_view kindName = "circuit";

  struct Cord {
    int from = 0;  // an earlier node
    int link = 0;  // cords that end on the same link add up
    bool operator==(const Cord&) const = default;
  };

  struct Unit {
    Neuron neuron;
    std::vector<Cord> cords;  // by link, and at least one for each
    bool fixed = false;       // an input unit, which only hands its value on
    bool blank = false;       // its weights were never set, so training draws them first
    uint64_t box = 0;         // which one in a patch it stands for; not stored
  };

  Circuit() = default;
  // Throws an Error for a cord from a later node, or to a link that is not there.
  Circuit(int inputs, std::vector<Unit> units, std::vector<int> outputs);
  explicit Circuit(const Record& record);

  std::string_view kind() const override { return kindName; }
  std::unique_ptr<Network> clone() const override { return std::make_unique<Circuit>(*this); }
  Record store() const override;
  // The inputs, then the units at each depth, without the input units.
  std::vector<int> layerSizes() const override;
  size_t links() const override;
  void randomize(Random& random) override;
  void injure(const Injury& injury) override;

  int inputs() const { return inputs_; }
  int nodes() const { return inputs_ + static_cast<int>(units_.size()); }
  // The nodes that give the answer.
  const std::vector<int>& outputs() const { return outputs_; }
  std::span<const Unit> units() const { return units_; }
  std::span<Unit> units() { return units_; }
  bool wiredAs(const Circuit& other) const;

  // The forward pass. `values` has a place for each node, and comes with the inputs filled in.
  void evaluate(std::span<float> values) const;

 private:
  void check() const;

  int inputs_ = 0;
  std::vector<Unit> units_;
  std::vector<int> outputs_;
};

}  // namespace glia
