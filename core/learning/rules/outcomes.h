// The few answers that rules can give. Labels and switches are outcomes as they are. Quantities are
// rounded to a few typical levels. Worker threads.
#pragma once

#include "core/learning/rules/queries.h"

namespace glia {

class Outcomes {
 public:
  // From the answers that a network with these targets has given.
  Outcomes(const Encoding& targets, const Queries& queries);

  // As RuleSet::fidelity.
  float fidelityOf(const RuleSet& rules, const Queries& queries) const;

  Table answers;             // a row for each outcome
  std::vector<int> ofQuery;  // the outcome of each answer given

 private:
  std::vector<std::string> wordsOf(const Row& answer) const;
  double distance(std::span<const float> one, std::span<const float> other) const;
  std::vector<float> meanOf(const Table& given, std::span<const size_t> rows) const;
  std::vector<int> cluster(const Table& given) const;
  std::vector<Value> typicalOf(const Table& given, std::span<const size_t> rows) const;

  const Encoding& targets_;
  std::vector<float> gains_;  // 0 for a column that is not a quantity
};

// The number with the fewest digits that is at least `low` and under `high`.
float roundBetween(float low, float high);

}  // namespace glia
