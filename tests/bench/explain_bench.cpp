// What pruning, growth, rules and damage achieve with default settings. The counters are the
// result.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "core/data/builtin_sets.h"
#include "core/formats/table_file.h"
#include "core/learning/growth/growth.h"
#include "core/learning/mlp_training.h"
#include "core/learning/pruning/pruning.h"
#include "core/learning/rules/extraction.h"
#include "core/learning/scoring.h"
#include "core/text.h"
#include "tests/support/files.h"

namespace glia {
namespace {

struct Problem {
  Table train, test;
};

std::optional<Problem> load(benchmark::State& state, const std::string& name) {
  const std::string stem = test::sharedData("tables/" + name);
  if (std::filesystem::exists(stem + "-train.csv")) {
    return Problem{readTable(stem + "-train.csv").table, readTable(stem + "-test.csv").table};
  }
  state.SkipWithError("the data is absent");
  return {};
}

double accuracyOf(const auto& model, const Table& table) {
  return evaluate(model, table).accuracy.value_or(0);
}

Mlp trained(const Table& table, const std::vector<int>& sizes, int seed) {
  Random random(seed);
  Mlp network(sizes, {}, random);
  TrainingMonitor silent;
  trainMlp(network, table, {.seed = seed}, silent);
  return network;
}

Mlp pruned(Mlp network, const Table& table, const PruningOptions& options, int seed) {
  TrainingMonitor silent;
  prune(network, table, options, {.seed = seed}, silent);
  return network;
}

// The least and the most of a figure over the seeds.
void note(benchmark::State& state, const std::string& name, double value) {
  for (const std::string end : {"_min", "_max"}) {
    double& kept = state.counters.try_emplace(name + end, value).first->second.value;
    kept = end == "_min" ? std::min(kept, value) : std::max(kept, value);
  }
}

// An iteration for each seed, from 1.
void explainByDefault(benchmark::State& state, const std::string& name) {
  const auto problem = load(state, name);
  TrainingMonitor silent;
  for (int seed = 1; problem && state.KeepRunning(); ++seed) {
    const Mlp whole = trained(problem->train, {}, seed);
    const Mlp network = pruned(whole, problem->train, {}, seed);
    const RuleSet rules = extractRules(network, problem->train, {.seed = seed}, silent);
    const double accuracy = accuracyOf(network, problem->test);
    note(state, "links", static_cast<double>(network.links()));
    note(state, "accuracy", accuracy);
    note(state, "accuracy_lost", accuracyOf(whole, problem->test) - accuracy);
    note(state, "rules", static_cast<double>(rules.rules.size()));
    note(state, "rules_accuracy", accuracyOf(rules, problem->test));
    note(state, "fidelity", rules.fidelity);
  }
}
BENCHMARK_CAPTURE(explainByDefault, monks1, "monks1")->Iterations(8)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(explainByDefault, monks2, "monks2")->Iterations(8)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(explainByDefault, monks3, "monks3")->Iterations(8)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(explainByDefault, digits, "digits")->Iterations(3)->Unit(benchmark::kSecond);

// With that many hidden units or, for 0, as many as the network chooses. An iteration for each
// seed.
void explainCutting85Percent(benchmark::State& state) {
  const auto problem = load(state, "digits");
  const auto hidden = static_cast<int>(state.range(0));
  for (int seed = 1; problem && state.KeepRunning(); ++seed) {
    const Mlp whole = trained(problem->train,
                              hidden > 0 ? std::vector{64, hidden, 10} : std::vector<int>(), seed);
    const Mlp network = pruned(whole, problem->train, {.keep = 0.15F}, seed);
    note(state, "hidden", network.layerSizes()[1]);
    note(state, "accuracy_lost",
         accuracyOf(whole, problem->test) - accuracyOf(network, problem->test));
  }
}
BENCHMARK(explainCutting85Percent)
    ->Arg(0)
    ->Arg(64)
    ->Arg(32)
    ->Iterations(5)
    ->Unit(benchmark::kSecond);

// Test accuracy by the percentage of links cut, for a network small enough for the Surgeon.
void explainPruningCurve(benchmark::State& state) {
  const auto problem = load(state, "digits");
  while (problem && state.KeepRunning()) {
    Mlp network = trained(problem->train, {64, 32, 10}, 1);
    const auto whole = static_cast<int>(network.links());
    PruningOptions options{static_cast<PruningMethod>(state.range(0))};
    options.retrains = state.range(1) == 1;
    for (const int percent : {0, 50, 70, 85, 90, 95}) {
      options.links = whole * (100 - percent) / 100;
      network = pruned(network, problem->train, options, 1);
      state.counters[formatted("cut{:02}", percent)] = accuracyOf(network, problem->test);
    }
    state.SetLabel(std::string(nameOf(options.method)));
  }
}
BENCHMARK(explainPruningCurve)
    ->ArgsProduct({{0, 1, 2}, {0, 1}})
    ->ArgNames({"method", "retrain"})
    ->Iterations(1)
    ->Unit(benchmark::kSecond);

// Test accuracy by the percentage of links damaged, as the mean of ten injuries.
void explainDamageCurve(benchmark::State& state) {
  constexpr int injuries = 10;
  const auto problem = load(state, "digits");
  while (problem && state.KeepRunning()) {
    Mlp network = trained(problem->train, {}, 1);
    if (state.range(0) == 1) network = pruned(network, problem->train, {.keep = 0.15F}, 1);
    for (const int percent : {0, 5, 10, 20, 30, 50, 70, 90}) {
      for (uint64_t seed = 1; seed <= injuries; ++seed) {
        Mlp hurt = network;
        hurt.injure({static_cast<float>(percent) / 100, 0, seed});
        state.counters[formatted("damage{:02}", percent)].value +=
            accuracyOf(hurt, problem->test) / injuries;
      }
    }
  }
}
BENCHMARK(explainDamageCurve)
    ->DenseRange(0, 1)
    ->ArgName("pruned")
    ->Iterations(1)
    ->Unit(benchmark::kSecond);

// Parity of that many bits or, for 0, a new random function of six bits for each seed.
void explainTiling(benchmark::State& state) {
  const auto bits = static_cast<int>(state.range(0));
  TrainingMonitor silent;
  for (int seed = 1; state.KeepRunning(); ++seed) {
    Random random(seed);
    Table table = builtinSet(BuiltinSet::parity, bits > 0 ? bits : 6);
    for (size_t row = 0; row < table.rows() && bits == 0; ++row) {
      std::vector<Value> values = table.row(row).values();
      values.back() = random.chance(0.5F) ? 1.0F : 0.0F;
      table.set(row, values);
    }
    Mlp network;
    grow(network, table, {GrowthMethod::tiling}, {.seed = seed}, silent);
    note(state, "accuracy", accuracyOf(network, table));
    note(state, "links", static_cast<double>(network.links()));
    note(state, "layers", network.depth());
  }
}
BENCHMARK(explainTiling)->Arg(0)->DenseRange(2, 8)->Iterations(50)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace glia
