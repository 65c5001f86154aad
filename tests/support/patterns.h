// Patterns of 0 and 1, and how well a network has learned them, for tests and benchmarks.
#pragma once

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/learning/hebbian.h"
#include "core/networks/gibbs.h"
#include "core/networks/recall.h"

namespace glia::test {

inline Matrix randomPatterns(int count, int units, Random& random) {
  Matrix patterns(count, units);
  for (int row = 0; row < count; ++row) {
    for (float& value : patterns.row(row)) value = random.chance(0.5F);
  }
  return patterns;
}

inline std::vector<float> flipped(std::span<const float> pattern, int flips, Random& random) {
  std::vector<float> cue(pattern.begin(), pattern.end());
  std::vector<int> units(pattern.size());
  std::iota(units.begin(), units.end(), 0);
  random.shuffle(units);
  for (const int unit : std::span(units).first(flips)) cue[unit] = 1 - cue[unit];
  return cue;
}

inline int differences(std::span<const float> a, std::span<const float> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0, std::plus(), std::not_equal_to());
}

// The share of random patterns that come back, within `slack` units, with a tenth of them flipped.
inline double recallRate(HopfieldRule rule, int units, int count, int networks, int slack = 0) {
  Random random;
  TrainingMonitor monitor;
  std::vector<float> answer(units);
  double recalled = 0;
  for (int left = networks; left > 0; --left) {
    const Matrix patterns = randomPatterns(count, units, random);
    const Hopfield network = storePatterns(patterns, rule, monitor);
    Recall recall(network);
    for (int row = 0; row < count; ++row) {
      recall.cue(network, flipped(patterns.row(row), units / 10, random));
      recall.run(network, 0, random);
      recall.writePattern(answer);
      recalled += differences(answer, patterns.row(row)) <= slack;
    }
  }
  return recalled / (count * networks);
}

// The eight patterns of four bits with an even number of ones.
inline Matrix evenParity() {
  Matrix patterns(8, 4);
  for (unsigned row = 0; row < 8; ++row) {
    for (int bit = 0; bit < 3; ++bit) patterns[row][bit] = row >> bit & 1;
    patterns[row][3] = std::popcount(row) % 2;
  }
  return patterns;
}

inline unsigned asBits(std::span<const float> pattern) {
  unsigned bits = 0;
  for (size_t unit = 0; unit < pattern.size(); ++unit) bits |= (pattern[unit] > 0) << unit;
  return bits;
}

struct ParityScore {
  double totalVariation = 0;
  double completed = 0;
};

inline ParityScore scoreParity(const Boltzmann& machine, int samples) {
  Random random;
  Sampler sampler(machine);
  const Matrix patterns = evenParity();
  std::array<double, 16> shares{};
  ParityScore score;
  for (int sample = 0; sample < samples; ++sample) {
    sampler.clamp({});
    sampler.sample(machine, 1, {}, random);
    shares[asBits(sampler.pattern())] += 1.0 / samples;
    sampler.clamp(patterns.row(sample % 8).first(3));
    sampler.sample(machine, 1, {}, random);
    score.completed += differences(sampler.pattern(), patterns.row(sample % 8)) ? 0 : 1.0 / samples;
  }
  for (unsigned bits = 0; bits < shares.size(); ++bits) {
    score.totalVariation += std::abs(shares[bits] - (std::popcount(bits) % 2 ? 0 : 0.125)) / 2;
  }
  return score;
}

}  // namespace glia::test
