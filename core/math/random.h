// Seeded random numbers (SplitMix64). The standard distributions differ between C++ libraries,
// and a seed has to mean the same on every platform. Any thread; nothing here allocates.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>

namespace glia {

class Random {
 public:
  explicit Random(uint64_t seed = 1) : state_(scramble(seed)) {}

  // A well-mixed hash, for noise that depends on a position and not on the order of drawing.
  static constexpr uint64_t scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15); }
  // In [0, 1).
  float uniform() { return static_cast<float>(bits() >> 40) * 0x1p-24F; }
  float uniform(float low, float high) { return low + (high - low) * uniform(); }
  // In [0, count), for a count under 2^32.
  int below(uint64_t count) { return static_cast<int>((bits() >> 32) * count >> 32); }
  bool chance(float probability) { return uniform() < probability; }

  // Mean 0, deviation 1 (Box-Muller).
  float normal() {
    const float radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi_v<float> * uniform());
  }

  // An index, by these probabilities. What rounding leaves over goes to the likeliest.
  int choose(std::span<const float> probabilities) {
    float left = uniform();
    for (int index = 0; index < std::ssize(probabilities); ++index) {
      left -= probabilities[index];
      if (left < 0 && probabilities[index] > 1e-12F) return index;
    }
    return std::max_element(probabilities.begin(), probabilities.end()) - probabilities.begin();
  }

  void shuffle(auto& items) {
    for (auto left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  uint64_t state_;
};

}  // namespace glia
