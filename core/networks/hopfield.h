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

}  // namespace glia
