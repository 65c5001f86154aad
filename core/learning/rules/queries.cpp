// Making up inputs that resemble the examples.
#include "core/learning/rules/queries.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "core/data/column_choice.h"
#include "core/error.h"
#include "core/learning/examples.h"
#include "core/learning/scoring.h"

namespace glia {
namespace {

constexpr int mostExamples = 5000;
constexpr int variations = 5000;
constexpr size_t mostCells = size_t{1} << 22;  // of the examples, and again of the variations
constexpr int heldBackOneIn = 5;
constexpr int enoughToHoldBack = 50;
// Up to this many possible inputs, all are needed to find the rules.
constexpr double fewInputs = 64;
constexpr float blur = 0.3F;  // of a quantity's deviation

uint64_t hashOf(const std::vector<float>& point) {
  uint64_t hash = 1;
  for (const float value : point)
    hash = Random::scramble(hash + std::bit_cast<uint32_t>(value + 0));
  return hash;
}

// How one column may vary: to any of its choices, or else by noise within its range.
struct Variation {
  Variation(const Encoding::Field& field, const Points& examples, int column) {
    double sum = 0;
    double squares = 0;
    low = high = examples[0][column];
    for (const auto& point : examples) {
      const float value = point[column];
      low = std::min(low, value);
      high = std::max(high, value);
      sum += value - examples[0][column];
      squares += std::pow(static_cast<double>(value) - examples[0][column], 2);
      whole = whole && value == std::round(value);
    }
    const auto count = static_cast<double>(examples.size());
    deviation = static_cast<float>(std::sqrt(std::max(0.0, squares - sum * sum / count) / count));
    const auto atEnd = [&](auto& point) { return point[column] == low || point[column] == high; };
    if (field.categorical()) {
      choices.resize(field.units());
      std::iota(choices.begin(), choices.end(), 0.0F);
    } else if (whole && high - low <= 2 && std::ranges::all_of(examples, atEnd)) {
      choices = {low, high};  // a switch
    }
  }

  float vary(float value, float boldness, Random& random) const {
    if (!choices.empty())
      return random.chance(boldness) ? choices[random.below(choices.size())] : value;
    const float moved =
        std::clamp(value + 2 * boldness * blur * deviation * random.normal(), low, high);
    return whole ? std::round(moved) : moved;
  }

  std::vector<float> choices;
  float low, high, deviation;
  bool whole = true;
};

Points examplesOf(const Table& table, const RuleSet& rules, Random& random) {
  const int columns = rules.inputs.columns();
  if (table.empty()) throw Error("there are no examples");
  const Table asked = arrangedLike(table, columnsOf(rules.inputs), columns);
  if (asked.columns() != columns && asked.inputs() != columns) {
    throw Error("the examples have {} inputs, but the network has {}", asked.inputs(), columns);
  }
  std::vector<size_t> order(asked.rows());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  order.resize(std::min({order.size(), size_t{mostExamples}, mostCells / columns + 1}));
  Points points;
  for (const size_t row : order) {
    const std::vector<Value> values = asked.row(row).values();
    const int misfit = rules.locate(values, points.emplace_back(columns));
    if (misfit >= 0)
      throw Error("row {}: {}", row + 1, rules.inputs.misfit(misfit, values[misfit]));
  }
  return points;
}

// Those to find rules with, and those to check them with.
std::array<Queries, 2> drawPoints(const Points& examples, const Encoding& inputs, Random& random) {
  std::vector<Variation> columns;
  double possible = 1;
  for (int column = 0; column < inputs.columns(); ++column) {
    const size_t choices =
        columns.emplace_back(inputs.fields()[column], examples, column).choices.size();
    possible *= choices > 0 ? static_cast<double>(choices) : variations;
  }
  // Where the inputs are few, a variation may well be another example's: its hash places it.
  const bool vast = possible >= variations && examples.size() >= enoughToHoldBack;
  const auto isHeldBack = [&](size_t example) { return vast && example % heldBackOneIn == 0; };
  std::array<Queries, 2> sets;
  std::unordered_set<uint64_t> seen;
  for (size_t at = 0; at < examples.size(); ++at) {
    if (seen.insert(hashOf(examples[at])).second)
      sets[isHeldBack(at)].points.push_back(examples[at]);
  }
  for (Queries& set : sets) set.examples = set.points.size();
  for (size_t made = 0; made < std::min<size_t>(variations, mostCells / columns.size()); ++made) {
    const size_t from = made % examples.size();
    std::vector<float> point = examples[from];
    const float boldness = random.uniform() * (possible < variations ? 1 : 0.7F);
    for (size_t at = 0; at < point.size(); ++at)
      point[at] = columns[at].vary(point[at], boldness, random);
    const uint64_t hash = hashOf(point);
    const bool held = vast ? isHeldBack(from) : possible > fewInputs && hash % heldBackOneIn == 0;
    if (seen.insert(hash).second) sets[held].points.push_back(std::move(point));
  }
  return sets;
}

Table ask(const Mlp& network, const Points& points) {
  Table questions(columnsOf(network.inputs), network.inputs.columns());
  std::vector<Value> values(network.inputs.columns());
  for (const auto& point : points) {
    for (size_t at = 0; at < point.size(); ++at) {
      const Encoding::Field& field = network.inputs.fields()[at];
      values[at] =
          field.categorical() ? valueOf(field.categories[static_cast<int>(point[at])]) : point[at];
    }
    questions.add(values);
  }
  return predict(network, questions);
}

}  // namespace

Inquiry inquire(const Mlp& network, const Table& table, const RuleSet& rules, Random& random) {
  auto sets = drawPoints(examplesOf(table, rules, random), network.inputs, random);
  for (Queries& set : sets) set.answers = ask(network, set.points);
  return {std::move(sets[0]), std::move(sets[1])};
}

}  // namespace glia
