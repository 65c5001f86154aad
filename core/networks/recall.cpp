// Descent in energy, and Glauber dynamics above temperature 0.
#include "core/networks/recall.h"

#include <algorithm>

#include "core/math/kernels.h"

namespace glia {

namespace {

// A net input that should be zero is off by rounding, and must not flip its unit back and forth.
constexpr float tie = 1e-4F;
constexpr int warmSweeps = 8;
// Recall takes fewer changes than there are units. This ends it if rounding ever makes a cycle.
constexpr int maxChangesPerUnit = 16;

}  // namespace

Recall::Recall(const Hopfield& network)
    : state_(network.units()), overlaps_(1, network.memoryCount()), unknown_(network.units()) {}

bool Recall::fits(const Hopfield& network) const {
  return state_.units() == network.units() && overlaps_.columns() == network.memoryCount();
}

void Recall::cue(const Hopfield& network, std::span<const float> pattern) {
  checkCue(pattern, state_.units());
  std::transform(pattern.begin(), pattern.end(), state_.values().begin(),
                 [](float value) { return value == unknownUnit ? 0 : 2 * value - 1; });
  unknown_ = std::count(pattern.begin(), pattern.end(), unknownUnit);
  follow(network);
}

// Of the unknown units, the one that the others are surest about takes the sign of its net input.
int Recall::fillUnknown(const Hopfield& network, Random& random) {
  const auto values = state_.values();
  const auto nets = state_.nets();
  int surest = 0;
  float strongest = -1;
  for (int unit = 0; unit < state_.units(); ++unit) {
    const float strength = values[unit] == 0 ? std::abs(nets[unit]) : -1;
    if (strength > strongest) surest = unit, strongest = strength;
  }
  const bool on = strongest > 0 ? nets[surest] > 0 : random.chance(0.5F);
  state_.set(network.weights(), surest, on ? 1 : -1);
  --unknown_;
  return surest;
}

// The unit that most disagrees with its net input flips, which lowers the energy by 2 × |net|.
int Recall::descend(const Hopfield& network) {
  const auto values = state_.values();
  const auto nets = state_.nets();
  int worst = -1;
  float least = -tie;
  for (int unit = 0; unit < state_.units(); ++unit) {
    const float agreement = values[unit] * nets[unit];
    if (agreement < least) worst = unit, least = agreement;
  }
  if (worst >= 0) state_.set(network.weights(), worst, -values[worst]);
  return worst;
}

// Glauber dynamics: a unit is +1 with the probability 1 / (1 + exp(-2 net / temperature)).
bool Recall::jostle(const Hopfield& network, int unit, float temperature, Random& random) {
  const float value = 2 * state_.nets()[unit] > temperature * logisticNoise(random) ? 1 : -1;
  if (value == state_.values()[unit]) return false;
  state_.set(network.weights(), unit, value);
  return true;
}

int Recall::step(const Hopfield& network, float temperature, Random& random) {
  if (unknown_ > 0) return fillUnknown(network, random);
  if (temperature <= 0) return descend(network);
  for (int tries = 0; tries < state_.units(); ++tries) {
    const int unit = random.below(state_.units());
    if (jostle(network, unit, temperature, random)) return unit;
  }
  return -1;
}

void Recall::run(const Hopfield& network, float temperature, Random& random) {
  const int units = state_.units();
  const bool aimless = unknown_ == units || temperature > 0;
  while (unknown_ > 0) fillUnknown(network, random);
  if (temperature <= 0) {
    for (int left = maxChangesPerUnit * units; left > 0 && descend(network) >= 0;) --left;
  } else {
    for (int left = warmSweeps * units; left > 0; --left) {
      jostle(network, random.below(units), temperature, random);
    }
  }
  if (aimless) turnUpright(network);
}

// A state and its negative have the same energy, so half of all wandering would end at the
// negative of a memory. This takes the twin that is the right way up.
void Recall::turnUpright(const Hopfield& network) {
  const auto overlaps = findOverlaps(network);
  const auto [lowest, highest] = std::minmax_element(overlaps.begin(), overlaps.end());
  if (overlaps.empty() || -*lowest <= *highest) return;
  for (float& value : state_.values()) value = -value;
  follow(network);
}

void Recall::writePattern(std::span<float> pattern) const {
  std::transform(state_.values().begin(), state_.values().end(), pattern.begin(),
                 [](float value) { return value == 0 ? unknownUnit : (value + 1) / 2; });
}

std::span<const float> Recall::findOverlaps(const Hopfield& network) {
  if (network.memoryCount() == 0) return {};
  kernels().product(
      {.left = asRow(state_.values()), .right = network.memories(), .result = overlaps_});
  return overlaps_.row(0);
}

Recall::Nearest Recall::nearest(const Hopfield& network) {
  const auto overlaps = findOverlaps(network);
  if (overlaps.empty()) return {};
  const auto best = std::max_element(overlaps.begin(), overlaps.end());
  return {static_cast<int>(best - overlaps.begin()),
          (state_.units() - unknown_ - static_cast<int>(*best)) / 2};
}

}  // namespace glia
