// Sets of tests grow one test at a time. Queries are tallied by how many of a set's tests they
// pass, which shows at once the best range of counts; a plain conjunction is the count "all".
#include "core/learning/rules/rule_search.h"

#include <algorithm>

#include "core/learning/rules/outcomes.h"

namespace glia {
namespace {

constexpr int mostTests = 12;        // in a condition
constexpr float countingLength = 2;  // what "exactly 2 of" adds, in tests
constexpr float negationLength = 0.3F;
constexpr float tieBreak = 0.02F;        // for the lower of two counts that say the same
constexpr size_t searchCells = 120'000;  // queries × columns × the beam's width
constexpr size_t widestBeam = 48;

// Thresholds that part the values into about equal shares, as round as their gaps allow.
std::vector<float> thresholdsOf(std::vector<float> values, size_t most) {
  std::sort(values.begin(), values.end());
  const size_t stride = values.size() / most + 1;
  std::vector<float> thresholds;
  for (size_t at = 0; at < values.size(); at += stride) {
    const auto above = std::upper_bound(values.begin(), values.end(), values[at]);
    if (above == values.end()) break;
    const float high = std::max(*above, values[std::min(at + stride, values.size() - 1)]);
    const bool isSwitch = values[at] == values.front() && high == values.back();
    const float threshold = isSwitch ? values[at] / 2 + high / 2 : roundBetween(values[at], high);
    if (thresholds.empty() || threshold > thresholds.back()) thresholds.push_back(threshold);
  }
  return thresholds;
}

}  // namespace

float lengthOf(const Rule& rule) {
  float length = 1;
  for (const Condition& condition : rule.conditions) {
    length += static_cast<float>(condition.size()) + (condition.size() > 1 ? countingLength : 0);
    length += negationLength * std::ranges::count(condition.tests, true, &Test::negated);
  }
  return length;
}

RuleSearch::RuleSearch(const RuleSet& rules, const Points& points, std::span<const int> outcomes,
                       TrainingMonitor& monitor)
    : rules_(rules),
      points_(points),
      outcomes_(outcomes),
      monitor_(monitor),
      bins_(points.size() * rules.inputs.columns()),
      entropies_(points.size() + 1) {
  for (int column = 0; column < rules.inputs.columns(); ++column) addColumn(column);
  for (size_t count = 1; count < entropies_.size(); ++count) {
    entropies_[count] = static_cast<float>(static_cast<double>(count) * std::log(count));
  }
}

bool RuleSearch::isCheap() const { return bins_.size() * rules_.answers.rows() < searchCells / 2; }

void RuleSearch::addColumn(int column) {
  const Encoding::Field& field = rules_.inputs.fields()[column];
  const size_t columns = rules_.inputs.columns();
  std::vector<float> values;
  for (const auto& point : points_) values.push_back(point[column]);
  Bins& bins = columns_.emplace_back(Bins{binCount_, field.categorical()});
  if (!bins.categorical)
    bins.values = thresholdsOf(values, std::clamp<size_t>(256 / columns, 8, 64));
  for (int at = 0; at < field.categories.size(); ++at)
    bins.values.push_back(static_cast<float>(at));
  for (size_t at = 0; at < values.size(); ++at) {
    const auto bin = std::lower_bound(bins.values.begin(), bins.values.end(), values[at]);
    bins_[at * columns + column] = bins.first + static_cast<int>(bin - bins.values.begin());
  }
  binCount_ += static_cast<int>(bins.values.size()) + 1;
}

std::optional<Rule> RuleSearch::find(std::span<const int> queries, int outcome,
                                     const Taste& taste) {
  outcome_ = outcome;
  taste_ = taste;
  Rule best{{}, outcome};
  float bestWorth = taste.price;
  const auto offer = [&](Rule rule, const Candidate& plain, float worth) {
    for (const Test& test : plain.condition.tests) rule.conditions.push_back({{test}});
    if (worth <= bestWorth) return;
    best = std::move(rule);
    bestWorth = worth;
  };
  const Candidate plain = search(queries, false);
  offer({{}, outcome}, plain, plain.worth);

  const Candidate counted = taste.counts ? search(queries, true) : Candidate();
  if (counted.condition.size() > 1) {
    const Rule rule{{counted.condition}, outcome};
    offer(rule, {}, counted.worth);
    std::vector<int> covered;
    for (const int query : queries) {
      if (rules_.holds(rule, points_[query])) covered.push_back(query);
    }
    const Candidate further = search(covered, false);
    offer(rule, further, further.worth - taste.price * (lengthOf(rule) - 1));
  }
  if (best.conditions.empty()) return {};
  return best;
}

RuleSearch::Candidate RuleSearch::search(std::span<const int> queries, bool counts) {
  const size_t cells = (queries.size() + binCount_) * columns_.size();
  width_ = std::clamp<size_t>(searchCells / cells, 2, widestBeam);
  best_ = {};
  std::vector<Candidate> shorter(1);
  constexpr int patience = 5;  // tests added without a gain
  for (int size = 1; size <= std::min(mostTests, best_.condition.size() + patience); ++size) {
    beam_.clear();
    for (const Candidate& from : shorter) {
      if (!monitor_.cancelled()) extend(from, queries, counts);
    }
    shorter = beam_;
  }
  return best_;
}

// A tally holds, for each count of tests passed, the queries of other outcomes and those of this.
void RuleSearch::extend(const Candidate& from, std::span<const int> queries, bool counts) {
  const std::vector<Test>& tests = from.condition.tests;
  const size_t size = counts ? 2 * tests.size() + 2 : 2;
  std::vector<int> all(size);
  std::vector<int> inBin(binCount_ * size);
  for (const int query : queries) {
    size_t passed = 0;
    for (const Test& test : tests) passed += rules_.holds(test, points_[query]);
    if (!counts && passed < tests.size()) continue;
    const size_t place = (counts ? 2 * passed : 0) + (outcomes_[query] == outcome_ ? 1 : 0);
    ++all[place];
    const int* bins = &bins_[query * columns_.size()];
    for (size_t column = 0; column < columns_.size(); ++column)
      ++inBin[bins[column] * size + place];
  }
  std::vector<int> passing(size);
  std::vector<int> tally(size + 2);
  for (int column = 0; column < std::ssize(columns_); ++column) {
    const Bins& bins = columns_[column];
    // A count is easiest to read with one test for each column.
    if (counts && std::ranges::count(tests, column, &Test::column) > 0) continue;
    passing = all;
    for (size_t bin = 0; bin < bins.values.size(); ++bin) {
      const int* here = &inBin[(bins.first + bin) * size];
      for (size_t at = 0; at < size; ++at)
        passing[at] = bins.categorical ? here[at] : passing[at] - here[at];
      for (const bool negated : {false, true}) {
        if (negated && bins.categorical && bins.values.size() == 2) continue;
        std::fill(tally.begin(), tally.end(), 0);
        for (size_t at = 0; at < size; ++at) {
          const int rising = negated ? all[at] - passing[at] : passing[at];
          tally[at] += all[at] - rising;
          tally[at + 2] += rising;
        }
        consider(from, {column, bins.values[bin], negated}, tally, counts);
      }
    }
  }
}

// The nats that it takes to say which of them are which, negated.
float RuleSearch::information(int right, int wrong) const {
  return entropies_[right] + entropies_[wrong] - entropies_[right + wrong];
}

void RuleSearch::consider(const Candidate& from, const Test& test, std::span<const int> tally,
                          bool counts) {
  const int size = from.condition.size() + 1;
  const int top = static_cast<int>(tally.size()) / 2 - 1;
  // The run of counts that is worth most.
  Candidate next{{{}, size, size}};
  float run = 0;
  for (int count = counts ? 0 : top, start = count; count <= top; ++count) {
    const int wrong = tally[size_t{2} * count];
    const int right = tally[size_t{2} * count + 1];
    if (run <= 0) start = count;
    run = std::max(run, 0.0F) + static_cast<float>(right) -
          taste_.caution * static_cast<float>(wrong);
    next.promise += information(right, wrong);
    if (run < next.worth || (run == next.worth && count < top)) continue;
    next.worth = run;
    if (counts) next.condition = {{}, start, count};
  }
  if (!counts) {
    // Many of this outcome, and few others among them.
    const auto right = static_cast<float>(tally[3]);
    if (right == 0 || tally[0] == 0) return;
    next.promise = right * std::pow((right + 1) / (right + tally[2] + 2), taste_.caution);
  }
  const auto negations =
      std::ranges::count(from.condition.tests, true, &Test::negated) + test.negated;
  next.worth -= taste_.price * (size + negationLength * negations +
                                (counts ? countingLength + tieBreak * next.condition.least : 0));
  const bool isCount = size > 1 && next.condition.most - next.condition.least < size;
  const bool better = next.worth > best_.worth && (isCount || !counts);
  const bool promising = beam_.size() < width_ || next.promise > beam_.back().promise;
  if (!better && !promising) return;

  std::vector<Test>& tests = next.condition.tests = from.condition.tests;
  tests.insert(std::upper_bound(tests.begin(), tests.end(), test), test);
  if (better) best_ = next;
  const auto same = [&](const Candidate& other) { return other.condition.tests == tests; };
  if (!promising || std::ranges::any_of(beam_, same)) return;
  beam_.insert(std::ranges::upper_bound(beam_, next.promise, std::greater(), &Candidate::promise),
               next);
  if (beam_.size() > width_) beam_.pop_back();
}

}  // namespace glia
