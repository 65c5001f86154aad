// What to cut in a round. In a small network every link counts, and a saliency is only an estimate:
// so where a cut costs accuracy, others are tried in its place.
#include "core/learning/pruning/round.h"

#include <algorithm>
#include <numeric>

#include "core/learning/pruning/surgeon.h"
#include "core/learning/pruning/units.h"

namespace glia {
namespace {

constexpr float roundShare = 0.25F;  // of the links
constexpr float retrainingEffort = 0.15F;
// Other cuts are tried up to this many links × examples.
constexpr size_t mostWorkToRetry = 50'000;
constexpr int otherUnits = 3;
constexpr int otherLinks = 8;

struct Cut {
  int units = 0;
  int links = 0;   // in all, with those of the units
  int spared = 0;  // of the least salient
};

void cutLinks(Mlp& network, const Examples& examples, PruningMethod method, int count, int spared,
              Rounds& rounds) {
  if (method == PruningMethod::obs) {
    return operate(network, examples, count, spared, rounds.random(), rounds);
  }
  const std::vector<Link> links = linksOf(network);
  std::vector<float> saliencies;
  if (method == PruningMethod::obd) {
    saliencies = damageSaliencies(network, examples, rounds.random(), rounds);
  } else {
    for (const Link& link : links) saliencies.push_back(std::abs(weightOf(network, link)));
  }
  std::vector<int> order(links.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int link) { return std::pair(saliencies[link], link); });
  for (int at = spared; at < spared + count; ++at) cut(network, links[order[at]]);
}

// The boldest first.
std::vector<Cut> cutsToTry(const Mlp& network, int room, int rows, bool retrains) {
  const auto links = static_cast<int>(network.links());
  const int count = std::clamp(static_cast<int>(roundShare * links), 1, room);
  if (!retrains) return {{0, count}};
  // Units go at half the rate of links, so that what is left is both smaller and sparser.
  const int hidden = hiddenUnits(network);
  std::vector<Cut> cuts{{static_cast<int>(int64_t{hidden} * count / links / 2), count}};
  if (network.links() * rows > mostWorkToRetry) return cuts;
  for (int fewer = count / 2; fewer > 1; fewer /= 2) cuts.push_back({0, fewer});
  for (int spared = 0; spared < std::min(otherLinks, links); ++spared) {
    cuts.push_back({0, 1, spared});
    if (spared < std::min(otherUnits, hidden - network.depth() + 1)) cuts.push_back({1, 0, spared});
  }
  return cuts;
}

}  // namespace

std::optional<PruningStage> pruneOnce(const PruningStage& from, size_t fewestLinks,
                                      const Exercise& exercise, const PruningOptions& options,
                                      Rounds& rounds) {
  const auto before = static_cast<int>(from.network.links());
  const int room = before - static_cast<int>(fewestLinks);
  const float harmless = from.error + (exercise.hasClasses() ? 0 : 1e-3F);
  std::optional<PruningStage> best;
  for (const Cut& cut : cutsToTry(from.network, room, exercise.rows(), options.retrains)) {
    PruningStage stage{from.network};
    Mlp& network = stage.network;
    if (cut.units > 0) removeWeakUnits(network, exercise.examples(), cut.units, cut.spared);
    if (network.links() < fewestLinks) network = from.network;
    const int count = cut.links - (before - static_cast<int>(network.links()));
    if (count > 0)
      cutLinks(network, exercise.examples(), options.method, count, cut.spared, rounds);
    removeIdleUnits(network);
    stage.error = stage.errorAfterCut = exercise.error(network);
    if (options.retrains) {
      Mlp retrained = network;
      rounds.train(retrained, exercise, retrainingEffort);
      // Threshold units have no slope to follow, and may be better left as they are.
      const float error = exercise.error(retrained);
      if (error <= stage.error || network.layers[0].activation != Activation::step) {
        network = std::move(retrained);
        stage.error = error;
      }
    }
    if (rounds.cancelled()) return {};
    if (network.links() == from.network.links()) continue;
    if (!best || stage.error < best->error) best = std::move(stage);
    if (best->error <= harmless) break;
  }
  return best;
}

}  // namespace glia
