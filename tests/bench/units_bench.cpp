// The figures of Hopfield networks, Boltzmann machines and wired neurons: how well they learn, and
// how long Pd's thread spends on them.
#include <benchmark/benchmark.h>

#include <sstream>

#include "core/data/step_patterns.h"
#include "core/formats/file.h"
#include "core/formats/midi_folder.h"
#include "core/learning/contrastive.h"
#include "core/networks/recall.h"
#include "core/text.h"
#include "tests/support/patterns.h"
#include "tests/support/pd_host.h"

namespace glia::test::units {
namespace {

using benchmark::State;

// Arguments: the rule, units, patterns, networks, and units that may be wrong.
void hopfieldRecall(State& state) {
  const auto rule = static_cast<HopfieldRule>(state.range(0));
  state.SetLabel(std::string(nameOf(rule)));
  while (state.KeepRunning()) {
    state.counters["recalled"] =
        recallRate(rule, state.range(1), state.range(2), state.range(3), state.range(4));
  }
}
BENCHMARK(hopfieldRecall)
    ->Name("units/hopfield_recall")
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond)
    ->Args({0, 100, 8, 250, 0})
    ->Args({1, 100, 24, 80, 0})
    ->Args({2, 100, 35, 60, 0})
    ->Args({0, 1000, 120, 3, 30})
    ->Args({0, 1000, 140, 3, 30})
    ->Args({0, 1000, 160, 3, 30})
    ->Args({0, 1000, 180, 3, 30});

// Arguments: restricted, hidden units. The counters are the worst of the seeds.
void boltzmannParity(State& state) {
  double variation = 0;
  double completed = 1;
  TrainingMonitor monitor;
  for (int seed = 1; state.KeepRunning(); ++seed) {
    Boltzmann machine(4, state.range(1), state.range(0) == 1);
    trainBoltzmann(machine, evenParity(), {}, {.seed = seed}, monitor);
    state.PauseTiming();
    const ParityScore score = scoreParity(machine, 4000);
    variation = std::max(variation, score.totalVariation);
    completed = std::min(completed, score.completed);
    state.ResumeTiming();
  }
  state.counters["variation"] = variation;
  state.counters["completed"] = completed;
}
BENCHMARK(boltzmannParity)
    ->Name("units/boltzmann_parity")
    ->Iterations(10)
    ->Unit(benchmark::kMillisecond)
    ->ArgsProduct({{1, 0}, {4, 8, 12}});

// The bars of the beats in 4/4 of one split of the Groove MIDI Dataset.
Matrix grooveBars(const std::string& split) {
  const auto folder = sharedData("groove");
  std::istringstream lines(readFile(folder / "info.csv"));
  std::vector<float> values;
  int size = 0;
  for (std::string line; std::getline(lines, line);) {
    const std::string marker = ",beat,4-4,";
    const size_t at = line.find(marker);
    if (at == std::string::npos || line.find(',' + split) == std::string::npos) continue;
    const size_t start = at + marker.size();
    const auto file = folder / line.substr(start, line.find(',', start) - start);
    const Table bars = stepPatterns(readMidi(file).corpus, {});
    size = std::max(size, bars.columns());
    for (size_t row = 0; row < bars.rows(); ++row) {
      values.insert(values.end(), bars.row(row).numbers().begin(), bars.row(row).numbers().end());
    }
  }
  return {static_cast<int>(values.size()) / size, size, values};
}

// The F-measure of the hits that `complete` gives the second half of each bar, given the first.
double secondHalves(const Matrix& bars, auto complete) {
  constexpr int steps = 16;
  double shared = 0;
  double all = 0;
  for (int row = 0; row < bars.rows(); ++row) {
    std::vector<float> bar(bars[row], bars[row] + bars.columns());
    for (int unit = 0; unit < bars.columns(); ++unit) {
      if (unit % steps >= steps / 2) bar[unit] = unknownUnit;
    }
    complete(bar);
    for (int unit = 0; unit < bars.columns(); ++unit) {
      if (unit % steps < steps / 2) continue;
      shared += 2 * bar[unit] * bars[row][unit];
      all += bar[unit] + bars[row][unit];
    }
  }
  return shared / all;
}

// Argument: 0 a full Boltzmann machine, 1 a restricted one, 2 a Hopfield network. Both are as the
// objects make them by default. `chance` takes each second half from a random training bar.
void grooves(State& state) {
  if (!std::filesystem::exists(sharedData("groove"))) return state.SkipWithError("no groove data");
  const Matrix training = grooveBars("train");
  const Matrix test = grooveBars("test");
  TrainingMonitor monitor;
  Random random;
  Boltzmann machine(training.columns(), training.columns() / 2, state.range(0) == 1);
  Hopfield memory(training.columns());
  while (state.KeepRunning()) {
    if (state.range(0) < 2) trainBoltzmann(machine, training, {}, {}, monitor);
    if (state.range(0) == 2) memory = storePatterns(training, HopfieldRule::automatic, monitor);
  }
  Sampler sampler(machine);
  Recall recall(memory);
  state.counters["bars"] = training.rows();
  state.counters["chance"] = secondHalves(test, [&](std::span<float> bar) {
    std::copy_n(training[random.below(training.rows())], bar.size(), bar.begin());
  });
  state.counters["completion"] = secondHalves(test, [&](std::span<float> bar) {
    if (state.range(0) == 2) {
      recall.cue(memory, bar);
      recall.run(memory, 0, random);
      return recall.writePattern(bar);
    }
    sampler.clamp(bar);
    sampler.sample(machine, 1, {}, random);
    std::copy_n(sampler.pattern().begin(), bar.size(), bar.begin());
  });
  const Matrix stored = memory.patterns();
  for (int trial = 0; trial < 100 * stored.rows(); ++trial) {
    recall.cue(memory, flipped(stored.row(trial / 100), stored.columns() / 10, random));
    recall.run(memory, 0, random);
    const auto [nearest, distance] = recall.nearest(memory);
    state.counters["recalled"] += (nearest == trial / 100 && distance == 0) * 0.01 / stored.rows();
  }
}
BENCHMARK(grooves)
    ->Name("units/grooves")
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond)
    ->DenseRange(0, 2);

std::string textOf(std::span<const float> values) {
  std::string text;
  for (const float value : values) text += formatted("{} ", value);
  return text;
}

// The time is that of one answer, waited for. `worst_ms` is the slowest block while the box trains,
// answers and is damaged, with nothing waited for.
void patternAnswer(State& state, const char* text, int size, const char* message) {
  Patch patch;
  auto& box = patch.add(text);
  Random random;
  const Matrix patterns = randomPatterns(size / 10 + 2, size, random);
  const std::vector<float> cue = flipped(patterns.row(0), size / 10, random);

  const auto ask = [&] {
    sendTo(box.name, message, message[0] == 'l' ? cue : std::span<const float>());
  };
  box.results.muted = box.status.muted = true;
  takeWorstBlock();
  for (int row = 0; row < patterns.rows(); ++row) {
    box.send("add " + textOf(patterns.row(row)));
    advance(2);
  }
  for (const char* step : {"train", "damage 0.1", "noise 0.1", "heal"}) {
    box.send(step);
    for (int round = 0; round < 5; ++round) {
      advanceUntil([] { return false; }, 20);
      box.send(message[0] == 'l' ? textOf(cue) : message);
    }
    advance(2);
  }
  state.counters["worst_ms"] = 1000 * takeWorstBlock();
  box.send("wait");
  while (state.KeepRunning()) {
    ask();
    sendTo(box.name, "wait", {});
  }
}

// Argument: the neurons in each of four fully connected layers.
void wiredLayers(State& state, bool throughCircuit) {
  Patch patch;
  const int width = state.range(0);
  auto& circuit = patch.add("glia.circuit -pace 1 -epochs 200");
  auto& first = patch.add("glia.neuron -activation linear 1");
  std::vector<TestBox*> layer{&first};
  for (const int count : {width, width, width, width, 1}) {
    const auto before = std::exchange(layer, {});
    while (std::ssize(layer) < count) {
      layer.push_back(&patch.add(formatted("glia.neuron -activation tanh {}", before.size())));
      layer.back()->results.muted = layer.back()->status.muted = true;
      for (int inlet = 0; inlet < std::ssize(before); ++inlet)
        patch.connect(*before[inlet], 0, *layer.back(), inlet);
    }
  }
  first.results.muted = first.status.muted = circuit.results.muted = true;
  advance(2);
  takeWorstBlock();
  circuit.send("add 0.5 0.5, add 0 -0.5, add 1 0, train");
  advanceUntil([&] { return circuit.status.has("done train"); });
  state.counters["worst_ms"] = 1000 * takeWorstBlock();
  const std::array input{0.3F};
  while (state.KeepRunning()) sendTo((throughCircuit ? circuit : first).name, "list", input);
}

[[maybe_unused]] const bool registered = [] {
  const auto add = [](const std::string& name, auto function, auto... arguments) {
    return benchmark::RegisterBenchmark(("units/pd/" + name).c_str(), function, arguments...)
        ->Iterations(200)
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond);
  };
  add("hopfield_100", patternAnswer, "glia.hopfield 100", 100, "list");
  add("hopfield_256", patternAnswer, "glia.hopfield 256", 256, "list");
  add("hopfield_256_wander", patternAnswer, "glia.hopfield -temperature 1 256", 256, "wander");
  add("hopfield_1000", patternAnswer, "glia.hopfield 1000", 1000, "list");
  add("boltzmann_4_8", patternAnswer, "glia.boltzmann 4 8", 4, "bang");
  add("boltzmann_4_8_full", patternAnswer, "glia.boltzmann -restricted 0 4 8", 4, "bang");
  add("boltzmann_64_32", patternAnswer, "glia.boltzmann -epochs 200 64 32", 64, "bang");
  add("boltzmann_200_100", patternAnswer, "glia.boltzmann -epochs 50 200 100", 200, "bang");
  add("boltzmann_784_128", patternAnswer, "glia.boltzmann -epochs 2 784 128", 784, "bang");
  add("neurons", wiredLayers, false)->Arg(3)->Arg(16);
  add("circuit", wiredLayers, true)->Arg(3)->Arg(16);
  return true;
}();

}  // namespace
}  // namespace glia::test::units
