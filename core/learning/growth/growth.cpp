// The choice of a method, and growth by adding hidden units to a backpropagation network.
#include "core/learning/growth/growth.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "core/learning/growth/tiling.h"
#include "core/learning/pruning/units.h"

namespace glia {
namespace {

constexpr int usualMostHiddenUnits = 512;
constexpr float retrainingEffort = 0.5F;
// A larger network must bring the loss under this share of the best one's.
constexpr float worthwhile = 0.95F;
constexpr float leastLoss = 1e-3F;
// Nothing is left to gain under this error.
constexpr float negligibleError = 0.005F;

bool areSwitches(const Table& table, int first, int end) {
  for (size_t row = 0; row < table.rows(); ++row) {
    const auto numbers = table.row(row).numbers();
    for (int at = first; at < end; ++at) {
      if (!table.column(at).categorical && numbers[at] != 0 && numbers[at] != 1) return false;
    }
  }
  return true;
}

// A truth table leaves nothing to generalise to, and no row of it can be spared.
bool coversAllInputs(const Mlp& network, const Table& table) {
  double combinations = 1;
  for (const auto& field : network.inputs.fields()) combinations *= std::max(field.units(), 2);
  return combinations <= static_cast<double>(table.rows()) && areSwitches(table, 0, table.inputs());
}

// One hidden unit, unless the user has given or trained hidden layers that can be built on.
void plant(Mlp& network, Random& random) {
  const bool hidden = network.depth() > 1 && network.layers[0].activation != Activation::step;
  if (hidden && !(network.fresh && network.automatic)) return;
  const std::array sizes{network.inputs.units(), 1, network.targets.units()};
  network.layers = Mlp(sizes, network.activation, random).layers;
  network.fresh = true;
}

// To the narrowest hidden layer, whose number it returns. They start without any say in the
// answers.
int addUnits(Mlp& network, int count, Random& random) {
  const std::vector<int> sizes = network.layerSizes();
  const auto layer =
      static_cast<int>(std::min_element(sizes.begin() + 1, sizes.end() - 1) - sizes.begin());
  std::vector<int> units(sizes[layer] + count, -1);
  std::iota(units.begin(), units.end() - count, 0);
  network.keepUnits(layer, units);
  Dense& below = network.layers[layer - 1];
  const float reach = 1.5F / std::sqrt(static_cast<float>(below.inputs()));
  for (int unit = sizes[layer]; unit < below.outputs(); ++unit) {
    for (int input = 0; input < below.inputs(); ++input) {
      below.weights[input][unit] = random.uniform(-reach, reach);
    }
    below.bias[0][unit] = random.uniform(-1, 1);
  }
  return layer;
}

void announce(const Mlp& network, int layer, int count, float error, Rounds& rounds) {
  const int size = network.layers[layer].inputs();
  for (int unit = size - count + 1; unit <= size; ++unit) {
    rounds.tell({"unit", {1.0 * layer, 1.0 * unit, "hidden", static_cast<double>(error)}});
  }
}

bool isBetter(const Mlp& larger, const Mlp& best, const Exercise& judged) {
  const float before = judged.error(best);
  const float gain = before - judged.error(larger);
  if (gain > std::max((1 - worthwhile) * before, negligibleError / 2)) return true;
  return judged.hasClasses() && gain >= 0 &&
         judged.loss(larger) < worthwhile * judged.loss(best) - leastLoss;
}

// Goes on until the size has more than doubled without a gain, and then returns to the best.
void growUnits(Mlp& network, const Exercise& learned, const Exercise& judged, int mostUnits,
               Rounds& rounds) {
  constexpr int grace = 6;  // units
  Mlp grown = network;
  const bool planted = grown.fresh;
  rounds.train(grown, learned, planted ? 1 : retrainingEffort);
  if (planted && hiddenUnits(grown) == 1) announce(grown, 1, 1, judged.error(grown), rounds);
  Mlp best = grown;
  rounds.show(best);
  while (!rounds.cancelled() &&
         std::max(judged.error(best), learned.error(best)) > negligibleError) {
    const int hidden = hiddenUnits(grown);
    const int end = std::min(mostUnits, 2 * hiddenUnits(best) + grace);
    if (hidden >= end) break;
    // One unit more makes no difference that could be measured to a layer that has many.
    const int count = std::clamp(hidden / 4, 1, end - hidden);
    const int layer = addUnits(grown, count, rounds.random());
    rounds.train(grown, learned, retrainingEffort);
    if (rounds.cancelled()) break;
    announce(grown, layer, count, judged.error(grown), rounds);
    if (isBetter(grown, best, judged)) best = grown;
    rounds.advanceTo(1 - 1 / std::sqrt(static_cast<float>(hidden)));
    rounds.show(grown);
  }
  network = std::move(best);
}

void growByUnits(Mlp& network, const Table& table, const GrowthOptions& options,
                 const TrainingSettings& settings, Rounds& rounds) {
  plant(network, rounds.random());
  const Exercise all(network, table);
  if (settings.singleStep) {
    const int layer = network.fresh ? 1 : addUnits(network, 1, rounds.random());
    rounds.train(network, all, 1);
    return announce(network, layer, 1, all.error(network), rounds);
  }
  const int mostUnits = options.limit.value_or(usualMostHiddenUnits);
  const bool spares = all.rows() > handfulOfExamples && !coversAllInputs(network, table);
  const float share = settings.validation.value_or(spares ? 0.2F : 0);
  if (share == 0 || all.rows() < 2) return growUnits(network, all, all, mostUnits, rounds);
  const int parts = static_cast<int>(std::clamp<double>(std::round(1 / share), 2, all.rows()));
  const auto [learned, judged] = all.split(network, 0, parts, rounds.random().bits());
  growUnits(network, learned, judged, mostUnits, rounds);
  rounds.train(network, all, retrainingEffort);
}

void growByTiling(Mlp& network, const Table& table, const GrowthOptions& options,
                  const TrainingSettings& settings, Rounds& rounds) {
  network.targets = Encoding(table, table.inputs(), table.targets(),
                             {false, network.classifies() ? std::optional(true) : std::nullopt},
                             &network.targets);
  network.fresh = false;
  // The same seed grows the same units, so a step grows them all again and one more.
  network.stepsTaken = settings.singleStep ? network.stepsTaken + 1 : 0;
  const int mostUnits = settings.singleStep ? static_cast<int>(network.stepsTaken)
                                            : options.limit.value_or(maxGrownUnits);
  const bool solved = growTiles(network, table, mostUnits, settings.pace > 0, rounds);
  if (solved || settings.singleStep || options.limit || rounds.cancelled()) return;
  rounds.warn(
      formatted("tiling met its limit of {} units or {} layers with errors left: noisy "
                "examples suit method units",
                maxGrownUnits, maxMlpLayers));
}

}  // namespace

void grow(Mlp& network, const Table& table, const GrowthOptions& options,
          const TrainingSettings& settings, TrainingMonitor& monitor) {
  if (network.kind() != Mlp::kindName) throw Error("a perceptron cannot grow: use [glia.mlp]");
  const Table shaped = splitFor(network, table);
  const bool tiles = options.method == GrowthMethod::automatic
                         ? areSwitches(shaped, 0, shaped.columns())
                         : options.method == GrowthMethod::tiling;
  const Table split = fitToTable(network, shaped, settings);
  Rounds rounds(network, settings, monitor);
  (tiles ? growByTiling : growByUnits)(network, split, options, settings, rounds);
  rounds.finish(Exercise(network, split).loss(network));
  Event grown{"grown"};
  for (const int size : network.layerSizes()) grown.values.emplace_back(static_cast<double>(size));
  rounds.tell(grown);
}

}  // namespace glia
