// The search for one rule: a beam search through sets of tests. Worker threads.
#pragma once

#include "core/learning/rules/queries.h"

namespace glia {

// What a rule costs to read, in tests.
float lengthOf(const Rule& rule);

class RuleSearch {
 public:
  // A rule is worth the queries that it gets right, less `caution` times those that it gets wrong,
  // less `price` times its length.
  struct Taste {
    float price;
    float caution;
    bool counts;  // M-of-N conditions are welcome
  };

  RuleSearch(const RuleSet& rules, const Points& points, std::span<const int> outcomes,
             TrainingMonitor& monitor);

  // The best rule for this outcome among those queries, if any is worth having.
  std::optional<Rule> find(std::span<const int> queries, int outcome, const Taste& taste);
  // Whether the queries are few enough to search them widely and more than once.
  bool isCheap() const;

 private:
  // A column's values fall into bins. A test asks for one bin of a category, or for those above a
  // threshold.
  struct Bins {
    int first;  // among those of all columns
    bool categorical;
    std::vector<float> values;  // of the test at each bin
  };
  struct Candidate {
    Condition condition;
    float promise = 0;
    float worth = -std::numeric_limits<float>::infinity();
  };

  void addColumn(int column);
  Candidate search(std::span<const int> queries, bool counts);
  void extend(const Candidate& from, std::span<const int> queries, bool counts);
  void consider(const Candidate& from, const Test& test, std::span<const int> tally, bool counts);
  float information(int right, int wrong) const;

  const RuleSet& rules_;
  const Points& points_;
  std::span<const int> outcomes_;
  TrainingMonitor& monitor_;
  std::vector<Bins> columns_;
  std::vector<int> bins_;  // [query][column]
  int binCount_ = 0;
  std::vector<float> entropies_;  // n log n

  int outcome_ = 0;
  Taste taste_{};
  size_t width_ = 1;
  std::vector<Candidate> beam_;  // the most promising first
  Candidate best_;
};

}  // namespace glia
