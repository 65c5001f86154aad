// The pocket rule, with its ratchet.
#include "core/learning/growth/pocket.h"

#include <algorithm>
#include <array>

namespace glia {
namespace {

constexpr int showingsOfEach = 300;
constexpr double mostWork = 3e7;  // showings × weights

bool meets(const Matrix& inputs, const Demand& demand, std::span<const float> weights) {
  const float net = netOf(inputs, demand.row, weights);
  return demand.fires ? net > 0 : net < 0;
}

// Gives up counting at `enough`.
int errorsOf(const Matrix& inputs, std::span<const Demand> demands, std::span<const float> weights,
             int enough) {
  int errors = 0;
  for (const Demand& demand : demands) {
    if (!meets(inputs, demand, weights)) errors += demand.count;
    if (errors >= enough) break;
  }
  return errors;
}

}  // namespace

float netOf(const Matrix& inputs, int row, std::span<const float> weights) {
  // Separate sums, which the compiler may then keep in one vector.
  std::array<float, 4> sums{};
  const float* input = inputs[row];
  size_t at = 0;
  for (; at + sums.size() <= weights.size(); at += sums.size()) {
    for (size_t lane = 0; lane < sums.size(); ++lane) {
      sums[lane] += weights[at + lane] * input[at + lane];
    }
  }
  for (; at < weights.size(); ++at) sums[0] += weights[at] * input[at];
  return sums[0] + sums[1] + sums[2] + sums[3];
}

std::vector<float> trainPocket(const Matrix& inputs, std::span<const Demand> demands,
                               std::vector<float> weights, Random& random,
                               TrainingMonitor& monitor) {
  const auto size = static_cast<double>(demands.size());
  const auto showings = static_cast<int64_t>(
      std::clamp(mostWork / static_cast<double>(weights.size()), 5 * size, showingsOfEach * size));
  std::vector<float> pocket = weights;
  int pocketErrors = errorsOf(inputs, demands, pocket, std::numeric_limits<int>::max());
  int pocketRun = 0;
  int run = 0;  // right answers since the last change
  bool counted = true;
  for (int64_t shown = 0; shown < showings && pocketErrors > 0; ++shown) {
    if (shown % 256 == 0 && monitor.cancelled()) break;
    const Demand& demand = demands[random.below(demands.size())];
    if (!meets(inputs, demand, weights)) {
      const float* input = inputs[demand.row];
      const float error = demand.fires ? 1 : -1;
      for (size_t at = 0; at < weights.size(); ++at) weights[at] += error * input[at];
      run = 0;
      counted = false;
    } else if (++run > pocketRun && !std::exchange(counted, true)) {
      // The ratchet: a longer run may be luck, so the errors are counted before the pocket changes.
      const int errors = errorsOf(inputs, demands, weights, pocketErrors);
      if (errors >= pocketErrors) continue;
      pocket = weights;
      pocketErrors = errors;
      pocketRun = run;
    }
  }
  return pocket;
}

}  // namespace glia
