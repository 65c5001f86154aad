// Rules that stand in for a network: the first one whose conditions all hold gives the answer.
// Any thread. Answering allocates nothing.
#pragma once

#include "core/data/encoding.h"
#include "core/learning/monitor.h"

namespace glia {

// `colour is red`, or `length > 2.5`. Negated: `colour is not red`, or `length <= 2.5`.
struct Test {
  int column = 0;
  float value = 0;  // the number of the category, or the threshold in the user's units
  bool negated = false;

  auto operator<=>(const Test&) const = default;
};

// Holds where from `least` to `most` of its tests do: M-of-N (Towell and Shavlik 1993).
struct Condition {
  std::vector<Test> tests;
  int least = 1;
  int most = 1;

  int size() const { return static_cast<int>(tests.size()); }
};

struct Rule {
  std::vector<Condition> conditions;
  int answer = 0;
};

// A point has a number for each column: the quantity, or the category's number, -1 if unknown.
using Point = std::span<const float>;

struct RuleSet {
  static constexpr std::string_view kindName = "rules";

  RuleSet() = default;
  explicit RuleSet(const Record& record);
  Record store() const;

  // Returns -1, or the first column whose value is of no use, as Encoding::encode() does.
  int locate(std::span<const Value> values, std::span<float> point) const;
  bool holds(const Test& test, Point point) const {
    const float value = point[test.column];
    const bool category = inputs.fields()[test.column].categorical();
    return (category ? value == test.value : value > test.value) != test.negated;
  }
  bool holds(const Condition& condition, Point point) const;
  bool holds(const Rule& rule, Point point) const;
  // The number of the first rule that holds.
  int ruleFor(Point point) const;

  // `if exactly 2 of ( a is x | b > 3 ) and c is y then z`, or `otherwise z`; tagged `rule`.
  Event describe(const Rule& rule) const;
  // The same as one line.
  std::string lineOf(const Rule& rule) const;

  Encoding inputs, targets;  // the network's, for their names and categories
  Table answers;             // a row for each answer
  std::vector<Rule> rules;   // the last has no conditions
  // The share of other inputs on which they answer as the network does. For quantities, the share
  // of the variance of its answers that they account for.
  float fidelity = 0;
};

}  // namespace glia
