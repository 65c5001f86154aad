// Sequential covering: outcome by outcome, find the best rule and set aside the queries that it
// answers. Several tastes each write a list, and the one that costs least is kept.
#include "core/learning/rules/extraction.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/data/column_choice.h"
#include "core/error.h"
#include "core/learning/rules/outcomes.h"
#include "core/learning/rules/rule_search.h"

namespace glia {
namespace {

using Rules = std::vector<Rule>;

// To be worth reading, a test must put right this share of the queries: in a detailed list, and in
// a rough one for two outcomes.
constexpr float fineShare = 0.001F;
constexpr float coarseShare = 0.006F;

class Covering {
 public:
  Covering(const RuleSet& set, const Points& points, const std::vector<int>& outcomes, float price,
           int limit)
      : set_(set), points_(points), outcomes_(outcomes), price_(price), limit_(limit) {}

  // Its progress is half of the job's, from `progress` on.
  Rules best(RuleSearch& search, const std::vector<int>& order, TrainingMonitor& monitor,
             float progress) const {
    std::vector<RuleSearch::Taste> tastes{{price_, 2, true}};
    std::vector<std::vector<int>> orders{order};
    if (search.isCheap()) {
      tastes = {{price_, 2, false}, {price_, 8, false}, {price_, 2, true}, {price_, 8, true}};
      orders.emplace_back(order.rbegin(), order.rend());
    }
    Rules cheapest;
    const size_t tries = tastes.size() * orders.size();
    for (size_t at = 0; at < tries && (at == 0 || !monitor.cancelled()); ++at) {
      const auto advanced = [&](float share) {
        if (monitor.due())
          monitor.report({progress + (at + share) / static_cast<float>(2 * tries)});
      };
      Rules rules = cover(search, orders[at % orders.size()], tastes[at / orders.size()], advanced);
      if (at == 0 || costOf(rules) < costOf(cheapest)) cheapest = std::move(rules);
    }
    return cheapest;
  }

  float errorsOf(const Rules& rules) const {
    float errors = 0;
    for (size_t query = 0; query < points_.size(); ++query) {
      errors += rules[firstFor(rules, query, 0)].answer != outcomes_[query];
    }
    return errors;
  }

  float costOf(const Rules& rules) const {
    float cost = errorsOf(rules);
    for (const Rule& rule : rules) cost += price_ * lengthOf(rule);
    return cost;
  }

 private:
  // The last outcome in `order` needs no rule of its own.
  Rules cover(RuleSearch& search, std::span<const int> order, const RuleSearch::Taste& taste,
              const std::function<void(float)>& advanced) const {
    std::vector<int> left(points_.size());
    std::iota(left.begin(), left.end(), 0);
    Rules rules;
    for (size_t at = 0; at + 1 < order.size(); ++at) {
      for (int count = 0; count < limit_; ++count) {
        const std::optional<Rule> rule = search.find(left, order[at], taste);
        if (!rule) break;
        rules.push_back(*rule);
        std::erase_if(left, [&](int query) { return set_.holds(*rule, points_[query]); });
      }
      advanced(static_cast<float>(at + 1) / static_cast<float>(order.size() - 1));
    }
    std::vector<int> counts(set_.answers.rows());
    for (const int query : left) ++counts[outcomes_[query]];
    const auto commonest = static_cast<int>(std::ranges::max_element(counts) - counts.begin());
    rules.push_back({{}, left.empty() ? order.back() : commonest});
    dropRules(rules);
    return rules;
  }

  size_t firstFor(const Rules& rules, size_t query, size_t from) const {
    while (!set_.holds(rules[from], points_[query])) ++from;
    return from;
  }

  // Those that do not pay for their length, and the least useful past the limit.
  void dropRules(Rules& rules) const {
    while (rules.size() > 1) {
      std::vector<float> uses;
      for (size_t at = 0; at + 1 < rules.size(); ++at)
        uses.push_back(-price_ * lengthOf(rules[at]));
      for (size_t query = 0; query < points_.size(); ++query) {
        const size_t first = firstFor(rules, query, 0);
        if (first == uses.size()) continue;
        uses[first] += rules[first].answer == outcomes_[query];
        uses[first] -= rules[firstFor(rules, query, first + 1)].answer == outcomes_[query];
      }
      const auto least = std::ranges::min_element(uses);
      if (*least > 0 && std::ssize(rules) <= limit_) return;
      rules.erase(rules.begin() + (least - uses.begin()));
    }
  }

  const RuleSet& set_;
  const Points& points_;
  const std::vector<int>& outcomes_;
  float price_;
  int limit_;
};

// The commonest outcomes, as many as can have a rule, from the rarest of them up.
std::vector<int> orderOf(const Outcomes& outcomes, int limit) {
  std::vector<int> counts(outcomes.answers.rows());
  for (const int outcome : outcomes.ofQuery) ++counts[outcome];
  std::vector<int> order(counts.size());
  std::iota(order.begin(), order.end(), 0);
  // Among equals 1 comes before 0, as "then 1" reads better than "otherwise 1".
  const auto rank = [&](int outcome) {
    return std::tuple(counts[outcome], -outcomes.answers.row(outcome)[0].number, outcome);
  };
  std::ranges::sort(order, {}, rank);
  if (std::ssize(order) > limit) order.erase(order.begin(), order.end() - limit);
  return order;
}

const Mlp& oracleOf(const Network& network) {
  const auto* mlp = dynamic_cast<const Mlp*>(&network);
  if (!mlp) throw Error("rules come from an mlp or a perceptron, not from a {}", network.kind());
  // A perceptron's weights may have been set by hand.
  if (mlp->fresh && mlp->kind() == Mlp::kindName) throw Error("the network has not been trained");
  return *mlp;
}

}  // namespace

RuleSet extractRules(const Network& network, const Table& table, const RuleOptions& options,
                     TrainingMonitor& monitor) {
  const Mlp& oracle = oracleOf(network);
  Random random(options.seed);
  RuleSet set;
  set.inputs = oracle.inputs;
  set.targets = oracle.targets;
  const Inquiry inquiry = inquire(oracle, table, set, random);
  const Points& points = inquiry.finding.points;
  const Outcomes outcomes(oracle.targets, inquiry.finding);
  set.answers = outcomes.answers;

  RuleSearch search(set, points, outcomes.ofQuery, monitor);
  const auto queries = static_cast<float>(points.size());
  // Where every possible input is known, the rules are to be exact.
  const bool complete = inquiry.checking.points.empty();
  const float finePrice = complete ? 0.03F : std::max(0.5F, fineShare * queries);
  const Covering fine(set, points, outcomes.ofQuery, finePrice, options.limit);
  set.rules = fine.best(search, orderOf(outcomes, options.limit), monitor, 0);
  // If no short list is exact, the network has smooth borders or has learned noise. Tracing those
  // would make the rules longer and no more telling.
  const float coarsePrice = coarseShare * queries / std::max<float>(set.answers.rows() - 1, 1);
  if (!complete && coarsePrice > finePrice && fine.errorsOf(set.rules) > finePrice) {
    const Covering coarse(set, points, outcomes.ofQuery, coarsePrice, options.limit);
    Rules shorter = coarse.best(search, orderOf(outcomes, options.limit), monitor, 0.5F);
    if (coarse.costOf(shorter) < coarse.costOf(set.rules)) set.rules = std::move(shorter);
  }
  set.fidelity = outcomes.fidelityOf(set, complete ? inquiry.finding : inquiry.checking);
  return set;
}

Score evaluate(const RuleSet& rules, const Table& table) {
  if (table.empty()) throw Error("there are no examples");
  const int inputs = rules.inputs.columns();
  const Table arranged = arrangedLike(table, columnsOf(rules.inputs, rules.targets), inputs);
  if (arranged.columns() != inputs + rules.targets.columns()) {
    throw Error("the table has {} columns, but the rules have {} in and {} out", arranged.columns(),
                inputs, rules.targets.columns());
  }
  Scorer scorer(rules.targets);
  std::vector<float> point(inputs);
  for (size_t at = 0; at < arranged.rows(); ++at) {
    const Row row = arranged.row(at);
    const int misfit = rules.locate(row.values(), point);
    if (misfit >= 0 && !rules.inputs.fields()[misfit].categorical()) {
      throw Error("row {}: {}", at + 1, rules.inputs.misfit(misfit, row[misfit]));
    }
    scorer.add(row, rules.answers.row(rules.rules[rules.ruleFor(point)].answer).values());
  }
  return scorer.score();
}

}  // namespace glia
