// Three rules for a Hopfield network. In each, x is a pattern of -1 and +1 in N units.
#include "core/learning/hebbian.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "core/math/kernels.h"
#include "core/networks/recall.h"

namespace glia {
namespace {

// What is left of a pattern that the others add up to is rounding, far below this.
constexpr float leastNovelty = 1e-4F;

// weights += scale × a bᵀ
void addOuter(Matrix& weights, float scale, const Matrix& a, const Matrix& b) {
  for (int unit = 0; unit < weights.rows(); ++unit) {
    kernels().addScaled(b, scale * a[0][unit], weights.rowRange(unit, 1));
  }
}

Matrix netInputs(const Matrix& weights, ConstView x) {
  Matrix nets(x.rows, x.columns);
  kernels().product({.left = x, .right = weights, .result = nets});
  return nets;
}

void clearDiagonal(Matrix& weights) {
  for (int unit = 0; unit < weights.rows(); ++unit) weights[unit][unit] = 0;
}

// Hebb (Hopfield 1982): w[i][j] += x[i] x[j] / N.
void hebb(Matrix& weights, const Matrix& x) { addOuter(weights, 1.0F / x.columns(), x, x); }

// Storkey (1997): w[i][j] += (x[i] x[j] - x[i] h[j][i] - h[i][j] x[j]) / N, where h[i][j] is the
// net input of i without j: net[i] - w[i][j] x[j].
void storkey(Matrix& weights, const Matrix& x) {
  const float share = 1.0F / x.columns();
  const Matrix nets = netInputs(weights, x);
  kernels().addScaled(weights, 2 * share, weights);
  addOuter(weights, share, x, x);
  addOuter(weights, -share, x, nets);
  addOuter(weights, -share, nets, x);
  clearDiagonal(weights);
}

// The pseudo-inverse rule (Personnaz, Guyon and Dreyfus 1985), a pattern at a time: the weights
// project onto the patterns, and learn the part of a new one that they do not yet explain.
void pseudoinverse(Matrix& weights, const Matrix& x) {
  Matrix novel = x;
  // The second pass removes what rounding left in the first.
  for (int pass = 0; pass < 2; ++pass) kernels().addScaled(netInputs(weights, novel), -1, novel);
  const float novelty = kernels().sumOfSquares(novel);
  if (novelty > leastNovelty) addOuter(weights, 1 / novelty, novel, novel);
}

Matrix bipolar(std::span<const float> pattern) {
  Matrix x(1, static_cast<int>(pattern.size()), pattern);
  for (float& value : x.row(0)) value = 2 * value - 1;
  return x;
}

bool before(std::span<const float> a, std::span<const float> b) {
  return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());
}

struct Tally {
  std::span<const float> pattern;
  int count = 1;
};

// Each different pattern once, sorted.
std::vector<Tally> tallied(ConstView patterns) {
  std::vector<std::span<const float>> rows(patterns.rows);
  for (int row = 0; row < patterns.rows; ++row) rows[row] = patterns.row(row);
  std::sort(rows.begin(), rows.end(), before);
  std::vector<Tally> tallies;
  for (const auto row : rows) {
    if (tallies.empty() || before(tallies.back().pattern, row)) {
      tallies.push_back({row});
    } else {
      ++tallies.back().count;
    }
  }
  return tallies;
}

// Real patterns are more alike than random ones, and want half the capacity and room between them.
Matrix commonest(std::vector<Tally> tallies, int units) {
  std::stable_sort(tallies.begin(), tallies.end(),
                   [](const Tally& a, const Tally& b) { return a.count > b.count; });
  Matrix chosen(std::max(1, units / 4), units);
  int count = 0;
  for (auto tally = tallies.begin(); tally != tallies.end() && count < chosen.rows(); ++tally) {
    bool unlike = true;
    for (int row = 0; unlike && row < count; ++row) {
      unlike = std::inner_product(tally->pattern.begin(), tally->pattern.end(), chosen[row], 0,
                                  std::plus(), std::not_equal_to()) >= units / 8;
    }
    if (unlike) copy(asRow(tally->pattern), chosen.rowRange(count++, 1));
  }
  Matrix patterns(count, units);
  copy(chosen.rowRange(0, count), patterns);
  return patterns;
}

Hopfield learned(ConstView patterns, HopfieldRule rule, TrainingMonitor& monitor) {
  const int units = patterns.columns;
  if (size_t{1} * patterns.rows * units > maxMemoryValues) {
    throw Error("{} patterns: the limit for {} units is {}", patterns.rows, units,
                maxMemoryValues / units);
  }
  constexpr std::array rules{hebb, storkey, pseudoinverse, pseudoinverse};
  Matrix weights(units, units);
  for (int stored = 0; stored < patterns.rows; ++stored) {
    if (monitor.cancelled()) throw Error("cancelled");
    rules[static_cast<int>(rule)](weights, bipolar(patterns.row(stored)));
    if (monitor.due()) monitor.report({.share = 1.0F * stored / patterns.rows});
  }
  if (!std::isfinite(kernels().sumOfSquares(weights))) {
    throw Error("{} patterns are so far over the capacity that the weights overflow",
                patterns.rows);
  }
  makeSymmetric(weights);
  return {std::move(weights), patterns};
}

int countStable(const Hopfield& network, ConstView patterns, TrainingMonitor& monitor) {
  Recall recall(network);
  Random unused;
  int stable = 0;
  for (const Tally& tally : tallied(patterns)) {
    if (monitor.cancelled()) throw Error("cancelled");
    recall.cue(network, tally.pattern);
    stable += recall.step(network, 0, unused) < 0;
  }
  return stable;
}

}  // namespace

int capacity(HopfieldRule rule, int units) {
  // Amit, Gutfreund and Sompolinsky (1985); Storkey (1997). The pseudo-inverse rule keeps up to N
  // patterns stable, but past N / 2 a cue has to be nearly perfect.
  const double share = rule == HopfieldRule::hebb      ? 0.138
                       : rule == HopfieldRule::storkey ? 1 / std::sqrt(2 * std::log(units + 1.0))
                                                       : 0.5;
  return std::max(1, static_cast<int>(std::min(share, 0.5) * units));
}

Hopfield storePatterns(ConstView patterns, HopfieldRule rule, TrainingMonitor& monitor) {
  const int units = patterns.columns;
  checkUnitCount(units);
  const auto tallies = tallied(patterns);
  const int different = static_cast<int>(tallies.size());
  const int room = capacity(rule, units);
  const bool chooses = rule == HopfieldRule::automatic && 2 * different > 3 * room;
  const Matrix chosen = chooses ? commonest(tallies, units) : Matrix();
  if (chooses) patterns = chosen;
  Hopfield network = learned(patterns, rule, monitor);

  monitor.tell({"capacity", {1.0 * different, 1.0 * room}});
  monitor.tell({"stable", {1.0 * countStable(network, patterns, monitor)}});
  if (different > room) {
    monitor.tell({"overloaded", {}});
    monitor.warn(formatted("{} different patterns are over the capacity of {} units, about {}: {}",
                           different, units, room,
                           chooses ? formatted("it has stored the commonest {}", patterns.rows)
                                   : "recall will make mistakes"));
  }
  return network;
}

Matrix joined(const Hopfield& network, const Matrix& patterns) {
  if (network.units() != patterns.columns()) return patterns;
  const auto known = tallied(patterns);
  const Matrix memories = network.patterns();
  std::vector<float> values;
  for (int row = 0; row < memories.rows(); ++row) {
    const auto memory = memories.row(row);
    const auto byPattern = [](const Tally& a, const Tally& b) {
      return before(a.pattern, b.pattern);
    };
    if (std::binary_search(known.begin(), known.end(), Tally{memory}, byPattern)) continue;
    values.insert(values.end(), memory.begin(), memory.end());
  }
  const std::vector<float> added = patterns.values();
  values.insert(values.end(), added.begin(), added.end());
  return {static_cast<int>(values.size() / network.units()), network.units(), values};
}

}  // namespace glia
