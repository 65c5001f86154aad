// Symmetric weights, and the state of the units that they join.
#include "core/networks/symmetric.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/math/kernels.h"

namespace glia {
namespace {

void forEachLink(auto& weights, auto visit) {
  for (int from = 0; from < weights.rows(); ++from) {
    for (auto& weight : weights.row(from).subspan(from + 1)) visit(weight);
  }
}

void checkValues(std::span<const float> values, int units, bool mayBeUnknown) {
  if (std::ssize(values) != units) throw Error("{} values for {} units", values.size(), units);
  for (int unit = 0; unit < units; ++unit) {
    const float value = values[unit];
    if (value == 0 || value == 1 || (mayBeUnknown && value == unknownUnit)) continue;
    throw Error("value {} is {}, not 0 or 1{}", unit + 1, value,
                mayBeUnknown ? ", or -1 for unknown" : "");
  }
}

}  // namespace

void checkUnitCount(int64_t units) {
  if (units < 1 || units > maxSymmetricUnits) {
    throw Error("{} units: the limits are 1 and {}", units, maxSymmetricUnits);
  }
}

void checkPattern(std::span<const float> pattern, int units) { checkValues(pattern, units, false); }
void checkCue(std::span<const float> cue, int units) { checkValues(cue, units, true); }

void makeSymmetric(Matrix& weights) {
  const View all = weights;
  for (int from = 0; from < all.rows; ++from) {
    all[from][from] = 0;
    for (int to = 0; to < from; ++to) all[from][to] = all[to][from];
  }
}

Record::Floats upperTriangle(const Matrix& weights) {
  Record::Floats links;
  forEachLink(weights, [&](float weight) { links.push_back(weight); });
  return links;
}

Matrix restoreSymmetric(const Record& record, int units) {
  auto link = record.floats("weights", units * (units - size_t{1}) / 2).begin();
  Matrix weights(units, units);
  forEachLink(weights, [&](float& weight) { weight = *link++; });
  makeSymmetric(weights);
  return weights;
}

void setLinks(Matrix& weights, int unit, std::span<const float> links) {
  const int units = weights.rows();
  if (unit < 0 || unit >= units) throw Error("the units are numbered 0 to {}", units - 1);
  if (std::ssize(links) != units) throw Error("{} weights for {} units", links.size(), units);
  if (links[unit] != 0) throw Error("the weight of unit {} to itself must be 0", unit);
  for (int other = 0; other < units; ++other) {
    weights[unit][other] = weights[other][unit] = links[other];
  }
}

void injureSymmetric(Matrix& weights, const Injury& injury) {
  const size_t links = countLinks(weights);
  if (links == 0) return;
  const float scale = std::sqrt(kernels().sumOfSquares(weights) / (2 * links));
  uint64_t link = 0;
  forEachLink(weights, [&](float& weight) {
    if (weight != 0) weight = injury.apply(weight, link, scale);
    ++link;
  });
  makeSymmetric(weights);
}

size_t countLinks(const Matrix& weights) {
  size_t links = 0;
  forEachLink(weights, [&](float weight) { links += weight != 0; });
  return links;
}

void UnitState::refresh(const Matrix& weights, const float* bias) {
  kernels().product({.left = rows_.rowRange(0, 1),
                     .right = weights,
                     .result = rows_.rowRange(1, 1),
                     .bias = bias});
  // A net holds the bias once, and each link is in the nets of both its ends.
  energy_ = 0;
  for (int unit = 0; unit < units(); ++unit) {
    energy_ -= 0.5 * values()[unit] * (nets()[unit] + (bias ? bias[unit] : 0));
  }
}

void UnitState::set(const Matrix& weights, int unit, float value) {
  const float change = value - values()[unit];
  values()[unit] = value;
  energy_ -= change * nets()[unit];
  kernels().addScaled(weights.rowRange(unit, 1), change, rows_.rowRange(1, 1));
}

float logisticNoise(Random& random) {
  // Looking up a quantile takes a tenth of the time of a logarithm.
  constexpr int bits = 12;
  static const auto quantiles = [] {
    std::array<float, 1 << bits> table{};
    for (size_t index = 0; index < table.size(); ++index) {
      table[index] = std::log((index + 0.5F) / (table.size() - index - 0.5F));
    }
    return table;
  }();
  return quantiles[random.bits() >> (64 - bits)];
}

}  // namespace glia
