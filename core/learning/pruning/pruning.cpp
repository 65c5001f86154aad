// How far to prune. The examples that a network was trained on flatter it, so the whole procedure
// is first rehearsed on new networks with some examples held back, as in cross-validation. That
// gives a size not to go below. Above it, errors are weighed against links.
#include "core/learning/pruning/pruning.h"

#include <algorithm>

#include "core/error.h"
#include "core/learning/perceptron_rule.h"
#include "core/learning/pruning/round.h"
#include "core/learning/pruning/surgeon.h"

namespace glia {
namespace {

constexpr int folds = 5;
constexpr int enoughHeldBack = 4000;  // examples, over all rehearsals
constexpr float usualTolerance = 0.005F;
constexpr float rehearsalShare = 0.6F;  // of the progress and of `seconds`

// Lower is better. A network that needs twice the links to fit a few more examples has learned
// those by heart: they are likelier to be wrong than it is.
class Cost {
 public:
  Cost(const Exercise& exercise, const PruningOptions& options, float firstError) {
    constexpr float examplesForHalf = 5;
    constexpr float mostForHalf = 0.04F;
    const auto rows = static_cast<float>(exercise.rows());
    halving_ = !exercise.hasClasses() ? usualTolerance
               : exercise.rows() <= handfulOfExamples
                   ? 1e-4F
                   : std::min(examplesForHalf / rows, mostForHalf);
    if (options.tolerance) {
      halving_ = 1e-7F;
      free_ = firstError + *options.tolerance;
    }
  }

  float operator()(size_t links, float error) const {
    return std::max(error - free_, 0.0F) + halving_ * std::log2(static_cast<float>(links + 1));
  }

 private:
  float halving_;   // the error that half the links are worth
  float free_ = 0;  // error that costs nothing
};

class Pruning {
 public:
  Pruning(const PruningOptions& options, Rounds& rounds) : options_(options), rounds_(rounds) {}

  // Gives `visit` each stage from the first on, with its cost and whether that is the lowest yet.
  // Unless `insists`, it ends as soon as no smaller network is likely to cost less.
  void walk(const Mlp& network, const Exercise& exercise, size_t fewestLinks, bool insists,
            auto&& visit) {
    const float firstError = exercise.error(network);
    const Cost costOf(exercise, options_, firstError);
    float lowest = std::numeric_limits<float>::infinity();
    std::optional<PruningStage> stage = PruningStage{network, firstError, firstError};
    while (stage) {
      const size_t links = stage->network.links();
      const float cost = costOf(links, stage->error);
      visit(*stage, cost, cost <= lowest);
      lowest = std::min(lowest, cost);
      const bool hopeless = costOf(links / 8, stage->error) > lowest + 2 * usualTolerance;
      if (links <= fewestLinks || (hopeless && !insists)) return;
      stage = pruneOnce(*stage, fewestLinks, exercise, options_, rounds_);
    }
  }

  // The fewest links at which the error on examples held back is that of the whole network.
  size_t rehearse(const Mlp& network, const Exercise& exercise) {
    const int count = std::clamp(enoughHeldBack * folds / exercise.rows() + 1, 1, folds);
    const uint64_t order = rounds_.random().bits();
    std::vector<std::vector<Point>> paths;
    for (int fold = 0; fold < count; ++fold) {
      const auto parts = exercise.split(network, fold, folds, order);
      Mlp twin = network;
      twin.randomize(rounds_.random());
      rounds_.train(twin, parts.first, 1);
      std::vector<Point> path;
      walk(twin, parts.first, 1, false, [&](const PruningStage& stage, float cost, bool) {
        path.push_back({stage.network.links(), cost, parts.second.error(stage.network)});
      });
      if (rounds_.cancelled()) break;
      paths.push_back(std::move(path));
      rounds_.advanceTo(rehearsalShare * static_cast<float>(fold + 1) / static_cast<float>(count));
    }
    if (paths.empty()) return 1;
    // Chance alone moves a count of errors by about its square root.
    const float heldBack = static_cast<float>(exercise.rows() * paths.size()) / folds;
    const float whole = heldBackError(paths, std::numeric_limits<size_t>::max());
    const float chance = 2 * std::sqrt(whole * heldBack + 2) / heldBack;
    const float tolerance =
        options_.tolerance.value_or(exercise.hasClasses() ? chance : 2 * usualTolerance);
    size_t fewest = 1;
    while (heldBackError(paths, fewest) > whole + tolerance) fewest += fewest / 8 + 1;
    // That is the edge, and later inputs are stranger than examples held back: keep clear of it.
    return options_.tolerance ? fewest : 2 * fewest - 1;
  }

 private:
  struct Point {
    size_t links;
    float cost;
    float heldBackError;
  };

  // The mean, over the networks that the rehearsals would have chosen with this bound.
  static float heldBackError(const std::vector<std::vector<Point>>& paths, size_t fewestLinks) {
    float sum = 0;
    for (const auto& path : paths) {
      Point chosen = path.front();
      for (const Point& point : path) {
        if (point.links >= fewestLinks && point.cost <= chosen.cost) chosen = point;
      }
      sum += chosen.heldBackError;
    }
    return sum / static_cast<float>(paths.size());
  }

  const PruningOptions& options_;
  Rounds& rounds_;
};

std::optional<size_t> statedSize(const PruningOptions& options, size_t links) {
  if (options.links) return *options.links;
  if (!options.keep) return {};
  return std::max<size_t>(1,
                          static_cast<size_t>(*options.keep * static_cast<double>(links) + 1e-3));
}

void checkSize(const Mlp& network, PruningMethod method) {
  if (method != PruningMethod::obs || network.links() <= maxSurgeonLinks) return;
  throw Error("{} links are past the limit of {} for method obs: use method obd, at least at first",
              network.links(), maxSurgeonLinks);
}

Event eventOf(const char* tag, size_t links, double second, double error) {
  return {tag, {static_cast<double>(links), second, error}};
}

}  // namespace

void prune(Mlp& network, const Table& table, const PruningOptions& options,
           const TrainingSettings& settings, TrainingMonitor& monitor) {
  TrainingSettings fitting = settings;
  auto* perceptron = dynamic_cast<Perceptron*>(&network);
  if (perceptron) fitting.scaling = false;
  const Table split = fitGently(network, table, fitting);
  checkSize(network, options.method);
  Rounds rounds(network, settings, monitor);
  const Exercise exercise(network, split);
  rounds.allowTime(rehearsalShare);
  if (network.fresh && perceptron)
    trainPerceptron(*perceptron, split, rounds.settingsOfEach(), true, rounds);
  if (network.fresh) rounds.train(network, exercise, 1);

  const Mlp whole = network;
  const size_t before = whole.links();
  Pruning pruning(options, rounds);
  std::optional<size_t> stated = statedSize(options, before);
  if (settings.singleStep) stated = std::max(stated.value_or(1), before * 3 / 4);
  const bool rehearses =
      !stated && exercise.rows() > handfulOfExamples && settings.validation != 0.0F;
  const size_t fewest = rehearses ? pruning.rehearse(whole, exercise) : stated.value_or(1);
  rounds.allowTime(1);

  Mlp chosen = whole;
  const auto visit = [&](const PruningStage& stage, float /*cost*/, bool cheapest) {
    const size_t links = stage.network.links();
    if (stated || cheapest) chosen = stage.network;
    const double left = std::log(links + 1.0) / std::log(before + 2.0);
    rounds.advanceTo(static_cast<float>(1 - left * (rehearses ? 1 - rehearsalShare : 1)));
    rounds.tell(eventOf("round", links, stage.errorAfterCut, stage.error));
    rounds.show(chosen);
  };
  pruning.walk(whole, exercise, fewest, stated.has_value(), visit);
  rounds.finish(exercise.loss(network));
  rounds.tell(
      eventOf("pruned", before, static_cast<double>(network.links()), exercise.error(network)));
}

}  // namespace glia
