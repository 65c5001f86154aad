// The speed of training and of playing, in the core and through Pd, beside the CPU's own peak.
// `peak%` counts the multiplications and additions of the weights alone.
#include <benchmark/benchmark.h>
#include <z_libpd.h>

#include "core/denormals.h"
#include "core/formats/file.h"
#include "core/formats/model_file.h"
#include "core/formats/table_file.h"
#include "core/learning/backpropagation.h"
#include "core/learning/rnn_training.h"
#include "core/learning/scoring.h"
#include "core/networks/rnn_state.h"
#include "core/networks/signal_player.h"
#include "core/stopwatch.h"
#include "tests/support/audio.h"
#include "tests/support/matrices.h"
#include "tests/support/pd_host.h"

using namespace glia;
using namespace glia::test;
using benchmark::Counter;
using benchmark::State;

namespace {

using Floats4 [[gnu::vector_size(16)]] = float;
using Floats8 [[gnu::vector_size(32)]] = float;
using Floats16 [[gnu::vector_size(64)]] = float;

// Twelve independent chains of multiply-adds. Returns the operations done.
template <typename Vector>
[[gnu::always_inline]] inline double multiplyAdd(int rounds) {
  constexpr int lanes = sizeof(Vector) / sizeof(float);
  Vector sums[12];
  for (int at = 0; at < 12; ++at) sums[at] = Vector{} + static_cast<float>(rounds + at);
  for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (Vector& sum : sums) sum = sum * 0.5F + 1;
  }
  float total = 0;
#pragma GCC unroll 12
  for (const Vector& sum : sums) total += sum[0] + sum[lanes - 1];
  benchmark::DoNotOptimize(total);
  return 24.0 * lanes * rounds;
}

#if defined(__x86_64__)
[[gnu::target("avx512f")]] double multiplyAdd512(int rounds) {
  return multiplyAdd<Floats16>(rounds);
}
[[gnu::target("avx2,fma")]] double multiplyAdd256(int rounds) {
  return multiplyAdd<Floats8>(rounds);
}
#endif

double multiplyAddAsKernelsDo(int rounds) {
#if defined(__x86_64__)
  if (kernels().name == std::string_view("avx512")) return multiplyAdd512(rounds);
  if (kernels().name == std::string_view("avx2")) return multiplyAdd256(rounds);
#endif
  return multiplyAdd<Floats4>(rounds);
}

double peakFlops() {
  static const double peak = [] {
    double best = 0;
    for (int trial = 0; trial < 20; ++trial) {
      const Stopwatch stopwatch;
      const double done = multiplyAddAsKernelsDo(500'000);
      best = std::max(best, done / stopwatch.seconds());
    }
    return best;
  }();
  return peak;
}

// For an iteration of so many items, each of so many multiply-adds.
void count(State& state, double items, double products) {
  constexpr auto perSecond = Counter::kIsIterationInvariantRate;
  state.counters["items"] = {items, perSecond};
  state.counters["each"] = {items, perSecond | Counter::kInvert};
  state.counters["peak%"] = {200 * items * products / peakFlops(), perSecond};
}

void arithmeticPeak(State& state) {
  double done = 0;
  for ([[maybe_unused]] auto round : state) done += multiplyAddAsKernelsDo(100'000);
  state.counters["flops"] = {done, Counter::kIsRate};
  state.SetLabel(kernels().name);
}
BENCHMARK(arithmeticPeak);

Mlp mlpOf(const std::vector<int>& sizes, Activation activation) {
  Random random(1);
  return {sizes, activation, random};
}

// Batches of 32 with Adam, shuffled, through the training loop. Items are examples.
void trainDense(State& state, const std::vector<int>& sizes, bool classes) {
  constexpr int rows = 2048;
  Random random(1);
  Mlp network = mlpOf(sizes, classes ? Activation::relu : Activation::tanh);
  const int targets = classes ? 1 : sizes.back();
  Table table(sizes[0], targets);
  Matrix values = randomMatrix(rows, sizes[0] + targets, random);
  for (int row = 0; row < rows; ++row) {
    if (classes) values[row][sizes[0]] = row % sizes.back();
    table.add(values.row(row));
  }
  const TrainingSettings settings = {.task = classes ? Task::classify : Task::regress};
  const Examples examples(network, fitToTable(network, table, settings));
  const MlpRecipe recipe = {.plan = {.epochs = 8, .learnRate = 1e-3F}};
  Backpropagation rule(network, examples, recipe);
  TrainingMonitor monitor;
  for ([[maybe_unused]] auto round : state) runTraining(rule, recipe.plan, monitor);
  count(state, 8 * rows, 3.0 * network.links() - network.layers[0].links());
}
BENCHMARK_CAPTURE(trainDense, 2_16_16_8, {2, 16, 16, 8}, false);
BENCHMARK_CAPTURE(trainDense, 3_15_17_7, {3, 15, 17, 7}, false);
BENCHMARK_CAPTURE(trainDense, 64_64_10, {64, 64, 10}, true);
BENCHMARK_CAPTURE(trainDense, 61_59_11, {61, 59, 11}, true);
BENCHMARK_CAPTURE(trainDense, 67_70_9, {67, 70, 9}, true);
BENCHMARK_CAPTURE(trainDense, 784_128_10, {784, 128, 10}, true);
BENCHMARK_CAPTURE(trainDense, 777_137_11, {777, 137, 11}, true);
BENCHMARK_CAPTURE(trainDense, 784_1280_10, {784, 1280, 10}, true);

// 784-128-10 with Adam at a steady 0.001, an epoch at a time. Reading and scoring are not timed.
void fashionTo87(State& state) {
  const std::filesystem::path folder = "/usr/share/datasets/fashion-mnist";
  if (!std::filesystem::exists(folder)) return state.SkipWithError("no data");
  const Table unseen = readTable(folder / "t10k-images-idx3-ubyte.gz").table;
  Mlp network = mlpOf({784, 128, 10}, Activation::relu);
  const Table table = readTable(folder / "train-images-idx3-ubyte.gz").table;
  const Examples examples(network, fitToTable(network, table, {}));
  const MlpRecipe recipe = {.plan = {.epochs = 1, .learnRate = 1e-3F, .warmUp = 0, .finalRate = 1}};
  Backpropagation rule(network, examples, recipe);
  TrainingMonitor monitor;
  for ([[maybe_unused]] auto round : state) {
    while (state.counters["accuracy"] < 0.87 && state.counters["epochs"].value++ < 20) {
      runTraining(rule, recipe.plan, monitor);
      state.PauseTiming();
      state.counters["accuracy"] = evaluate(network, unseen).accuracy.value_or(0);
      state.ResumeTiming();
    }
  }
}
BENCHMARK(fashionTo87)->Iterations(1)->Unit(benchmark::kMillisecond);

// 16 streams by 64 steps with Adam, as [glia.rnn] trains. Items are updates.
void trainRecurrent(State& state, Cell cell, int ends, int units) {
  constexpr int updates = 32;
  Random random(1);
  const Matrix values = randomMatrix(1000, ends, random);
  Table table(ends, 0);
  for (int row = 0; row < values.rows(); ++row) table.add(values.row(row));
  Rnn network(cell, {ends, units, ends});
  TrainingMonitor monitor;
  for ([[maybe_unused]] auto round : state) {
    trainRnn(network, table, {.epochs = updates, .batch = 16}, {.window = 64}, monitor);
  }
  count(state, updates, 16 * 64 * (3.0 * network.links() - network.layers[0].fromInput.links()));
}
BENCHMARK_CAPTURE(trainRecurrent, gru128, Cell::gru, 88, 128);
BENCHMARK_CAPTURE(trainRecurrent, gru117, Cell::gru, 83, 117);
BENCHMARK_CAPTURE(trainRecurrent, gru139, Cell::gru, 91, 139);
BENCHMARK_CAPTURE(trainRecurrent, lstm128, Cell::lstm, 88, 128);

void oneVector(State& state, const std::vector<int>& sizes) {
  const Mlp network = mlpOf(sizes, Activation::relu);
  MlpPass pass(network);
  fill(pass.units(0), 0.5F);
  for ([[maybe_unused]] auto round : state) pass.forward(network);
  count(state, 1, network.links());
}
BENCHMARK_CAPTURE(oneVector, 64_64_10, {64, 64, 10});
BENCHMARK_CAPTURE(oneVector, 61_70_11, {61, 70, 11});

// Reads the network into the object, and plays it through libpd. Items are samples.
void playInPd(State& state, const Network& network) {
  Patch patch;
  writeFile(patch.folder() / "m.glia", encodeRecord(modelRecord(network, {})));
  auto& player = patch.add(formatted("glia.{}~", network.kind()));
  patch.connect(patch.add("adc~ 1"), 0, player);
  patch.connect(player, 0, patch.add("dac~ 1"));
  player.send("read m.glia, wait");
  constexpr int blocks = 64;
  const auto input = plucks(blocks * Patch::blockSize * Patch::channels, 1);
  std::vector<float> output = input;
  for ([[maybe_unused]] auto round : state)
    libpd_process_float(blocks, input.data(), output.data());
  count(state, blocks * Patch::blockSize, network.links());
}

void playInCore(State& state, const SignalModel& model, size_t links) {
  SignalPlayer player;
  player.setRates(48'000, 0);
  player.play(model);
  player.finishFade();
  const auto input = plucks(64, 1);
  std::vector<float> output(64);
  const FlushDenormals flush;
  for ([[maybe_unused]] auto round : state) player.process(asRow(input), {output.data(), 1, 64});
  count(state, 64, links);
}

void signalDense(State& state, const std::vector<int>& sizes) {
  const Mlp network = mlpOf(sizes, Activation::tanh);
  if (state.range(0) == 1) return playInPd(state, network);
  playInCore(state,
             {.inputs = &network.inputs, .outputs = &network.targets, .back = network.layers},
             network.links());
}
BENCHMARK_CAPTURE(signalDense, 1_16_16_1, {1, 16, 16, 1})->ArgName("pd")->DenseRange(0, 1);
BENCHMARK_CAPTURE(signalDense, 1_13_19_1, {1, 13, 19, 1})->ArgName("pd")->DenseRange(0, 1);

void signalRecurrent(State& state, Cell cell) {
  const Rnn network(cell, {1, static_cast<int>(state.range(0)), 1});
  if (state.range(1) == 1) return playInPd(state, network);
  playInCore(state, network.signalModel(), network.links());
}
BENCHMARK_CAPTURE(signalRecurrent, lstm, Cell::lstm)
    ->ArgNames({"units", "pd"})
    ->ArgsProduct({{8, 16, 20, 32, 37, 40, 48, 56, 64, 96}, {0, 1}});
BENCHMARK_CAPTURE(signalRecurrent, gru, Cell::gru)
    ->ArgNames({"units", "pd"})
    ->ArgsProduct({{8, 21, 24, 32}, {0, 1}});

// The slowest block of Pd's thread while 30 s are captured from arrays and followed by a signal.
void captureWorstBlock(State& state) {
  Patch patch;
  patch.add("array define dry 1440000");
  patch.add("array define wet 1440000");
  sendTo("dry", "list", plucks(1'000'000, 1));
  auto& rnn = patch.add("glia.rnn -name effect -seconds 1");
  patch.add("glia.rnn~ effect");
  advance(10);
  takeWorstBlock();
  for ([[maybe_unused]] auto round : state) {
    rnn.send("capture dry wet");
    advanceUntil([&] { return rnn.status.has("done train"); });
  }
  state.counters["worstMs"] = 1000 * takeWorstBlock();
}
BENCHMARK(captureWorstBlock)->Iterations(1)->Unit(benchmark::kMillisecond)->UseRealTime();

// With default settings, on 30 s of a filtered distortion. The score is on other audio.
void captureEffect(State& state) {
  const auto dry = plucks(30 * 48'000, 1);
  const auto wet = distorted(dry);
  Table table(1, 1);
  for (size_t at = 0; at < dry.size(); ++at) table.add(std::array{dry[at], wet[at]});
  Rnn network(Cell::gru, {});
  TrainingMonitor monitor;
  for ([[maybe_unused]] auto round : state) {
    trainRnn(network, table, {}, {.sampleRate = 48'000}, monitor);
  }
  auto played = plucks(10 * 48'000, 2);
  const auto wanted = distorted(played);
  RnnState stream(network);
  for (float& sample : played) {
    const float unit = network.inputs.scale(0, sample);
    sample = network.targets.unscale(0, stream.step(network, &unit)[0], false);
  }
  state.counters["errorToSignal%"] = 100 * errorToSignal(played, wanted);
}
BENCHMARK(captureEffect)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
