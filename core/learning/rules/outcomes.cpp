// Sorting a network's answers into outcomes, and comparing rules with the network.
#include "core/learning/rules/outcomes.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace glia {
namespace {

constexpr int levels = 6;
constexpr int clusteringPasses = 20;

// The network may have learned 0 and 1 as quantities. It then answers the examples near them.
bool isSwitch(const Encoding::Field& field, const Queries& queries, int column) {
  size_t exact = 0;
  size_t near = 0;
  for (size_t row = 0; row < queries.answers.rows(); ++row) {
    const float value = queries.answers.row(row).numbers()[column];
    exact += value == 0 || value == 1;
    near += row < queries.examples && std::abs(value - 0.5F) > 0.25F;
  }
  return exact == queries.answers.rows() ||
         (field.low == 0 && field.high == 1 && near * 5 >= queries.examples * 4);
}

}  // namespace

Outcomes::Outcomes(const Encoding& targets, const Queries& queries) : targets_(targets) {
  const Table& given = queries.answers;
  for (int column = 0; column < targets.columns(); ++column) {
    const Encoding::Field& field = targets.fields()[column];
    const bool discrete = field.categorical() || isSwitch(field, queries, column);
    // Quantities are compared as shares of their ranges.
    gains_.push_back(discrete ? 0 : field.high > field.low ? 1 / (field.high - field.low) : 1);
  }
  const bool quantities = std::ranges::any_of(gains_, [](float gain) { return gain > 0; });
  const std::vector<int> level = quantities ? cluster(given) : std::vector<int>(given.rows());
  std::map<std::pair<int, std::vector<std::string>>, int> numbers;
  std::vector<std::vector<size_t>> members;
  for (size_t row = 0; row < given.rows(); ++row) {
    const auto found = numbers.try_emplace({level[row], wordsOf(given.row(row))}, members.size());
    if (found.second) members.emplace_back();
    members[ofQuery.emplace_back(found.first->second)].push_back(row);
  }
  answers = Table(given.allColumns(), given.columns());
  for (const auto& rows : members) answers.add(typicalOf(given, rows));
}

std::vector<std::string> Outcomes::wordsOf(const Row& answer) const {
  std::vector<std::string> words;
  for (int column = 0; column < answer.size(); ++column) {
    if (gains_[column] > 0) continue;
    const bool category = targets_.fields()[column].categorical();
    words.push_back(
        textOf(category ? answer[column] : Value(answer[column].number > 0.5F ? 1.0F : 0.0F)));
  }
  return words;
}

double Outcomes::distance(std::span<const float> one, std::span<const float> other) const {
  double sum = 0;
  for (size_t at = 0; at < gains_.size(); ++at) {
    if (gains_[at] > 0) sum += std::pow((static_cast<double>(one[at]) - other[at]) * gains_[at], 2);
  }
  return sum;
}

std::vector<float> Outcomes::meanOf(const Table& given, std::span<const size_t> rows) const {
  std::vector<double> sums(gains_.size());
  for (const size_t row : rows) {
    const auto numbers = given.row(row).numbers();
    for (size_t at = 0; at < sums.size(); ++at) sums[at] += gains_[at] > 0 ? numbers[at] : 0;
  }
  std::vector<float> mean;
  mean.reserve(sums.size());
  for (const double sum : sums)
    mean.push_back(static_cast<float>(sum / static_cast<double>(rows.size())));
  return mean;
}

// k-means, starting from answers as far apart as can be.
std::vector<int> Outcomes::cluster(const Table& given) const {
  Points centres;
  std::vector<int> level(given.rows());
  for (int pass = 0; pass < levels + clusteringPasses; ++pass) {
    std::vector<std::vector<size_t>> members(centres.size() + 1);
    std::pair<double, size_t> farthest{0, 0};
    for (size_t row = 0; row < given.rows(); ++row) {
      double least = std::numeric_limits<double>::infinity();
      for (int at = 0; at < std::ssize(centres); ++at) {
        const double apart = distance(given.row(row).numbers(), centres[at]);
        if (apart < least) level[row] = at;
        least = std::min(least, apart);
      }
      members[level[row]].push_back(row);
      farthest = std::max(farthest, {least, row});
    }
    for (size_t at = 0; at < centres.size(); ++at) {
      if (!members[at].empty()) centres[at] = meanOf(given, members[at]);
    }
    if (pass < levels) centres.push_back(meanOf(given, {&farthest.second, 1}));
  }
  return level;
}

std::vector<Value> Outcomes::typicalOf(const Table& given, std::span<const size_t> rows) const {
  const std::vector<float> mean = meanOf(given, rows);
  std::vector<Value> values = given.row(rows.front()).values();
  for (size_t at = 0; at < values.size(); ++at) {
    if (gains_[at] > 0) {
      const float reach = 0.005F / gains_[at];
      values[at] = roundBetween(mean[at] - reach, mean[at] + reach);
    } else if (!targets_.fields()[at].categorical()) {
      values[at] = values[at].number > 0.5F ? 1.0F : 0.0F;
    }
  }
  return values;
}

float Outcomes::fidelityOf(const RuleSet& rules, const Queries& queries) const {
  std::vector<size_t> rows(queries.points.size());
  std::iota(rows.begin(), rows.end(), 0);
  const std::vector<float> mean = meanOf(queries.answers, rows);
  double agreeing = 0;
  double missed = 0;
  double variance = 0;
  for (const size_t row : rows) {
    const Row ours = rules.answers.row(rules.rules[rules.ruleFor(queries.points[row])].answer);
    const Row theirs = queries.answers.row(row);
    agreeing += wordsOf(ours) == wordsOf(theirs);
    missed += distance(ours.numbers(), theirs.numbers());
    variance += distance(mean, theirs.numbers());
  }
  const double explained = variance > 0 ? std::max(0.0, 1 - missed / variance) : 1;
  return static_cast<float>(explained * agreeing / static_cast<double>(rows.size()));
}

float roundBetween(float low, float high) {
  const double middle = low / 2.0 + high / 2.0;
  double step =
      std::pow(10.0, std::ceil(std::log10(std::max(std::abs(low), std::abs(high)) + 1e-37)));
  for (int digits = 0; digits < 10; ++digits, step /= 10) {
    const auto rounded = static_cast<float>(std::round(middle / step) * step) + 0;
    if (rounded >= low && rounded < high) return rounded;
  }
  return low;
}

}  // namespace glia
