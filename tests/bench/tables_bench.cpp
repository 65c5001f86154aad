// Tables and feed-forward networks: the speed of reading and answering, the slowest block, and
// what the default settings reach.
#include <benchmark/benchmark.h>

#include <numeric>

#include "core/data/builtin_sets.h"
#include "core/formats/file.h"
#include "core/formats/table_file.h"
#include "core/learning/mlp_training.h"
#include "core/learning/scoring.h"
#include "tests/support/pd_host.h"

namespace glia::test::tables {
namespace {

using benchmark::kMillisecond;
using benchmark::State;

enum class Cells { pixels, decimals, decimalCommas, words };

std::string tableText(Cells cells, size_t bytes) {
  constexpr auto words = names("round", "square", "octagon", "sword", "balloon", "flag");
  const char separator = cells == Cells::decimalCommas ? ';' : ',';
  const int columns = cells == Cells::pixels ? 64 : 8;
  Random random;
  std::string text;
  for (int at = 0; at <= columns; ++at)
    text += formatted("c{}{}", at, at < columns ? separator : '\n');
  while (text.size() < bytes) {
    for (int at = 0; at < columns; ++at) {
      std::string cell = cells == Cells::pixels
                             ? formatted("{}", std::max(0, random.below(32) - 15))
                         : cells == Cells::words ? std::string(words[random.below(6)])
                                                 : formatted("{:.4f}", random.normal());
      if (cells == Cells::decimalCommas) cell[cell.find('.')] = ',';
      text += cell + separator;
    }
    (text += words[random.below(6)]) += '\n';
  }
  return text;
}

void csvRead(State& state, Cells cells) {
  const ScratchFolder folder;
  const std::string text = tableText(cells, state.range(0));
  const std::string path = folder.write("table.csv", text).string();
  for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(readTable(path));
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}
BENCHMARK_CAPTURE(csvRead, pixels, Cells::pixels)
    ->Arg(500'000)
    ->Arg(50'000'000)
    ->Unit(kMillisecond);
BENCHMARK_CAPTURE(csvRead, decimals, Cells::decimals)
    ->Arg(2'000)
    ->Arg(500'000)
    ->Arg(50'000'000)
    ->Unit(kMillisecond);
BENCHMARK_CAPTURE(csvRead, decimalCommas, Cells::decimalCommas)
    ->Arg(20'000'000)
    ->Unit(kMillisecond);
BENCHMARK_CAPTURE(csvRead, words, Cells::words)->Arg(20'000'000)->Unit(kMillisecond);

void csvWrite(State& state) {
  const ScratchFolder folder;
  const std::string path =
      folder.write("table.csv", tableText(Cells::decimals, 20'000'000)).string();
  const Table table = readTable(path).table;
  for ([[maybe_unused]] auto turn : state) writeTable(path, table);
  state.SetBytesProcessed(state.iterations() * 20'000'000);
}
BENCHMARK(csvWrite)->Unit(kMillisecond);

// From libpd's entry to the test's receiver. `pdAlone` is the same trip through a [list] box.
void tableMessage(State& state, const char* text, const char* setup, const char* selector,
                  int count) {
  Patch patch;
  auto& box = patch.add(text);
  if (*setup) box.send(setup);
  box.results.muted = box.status.muted = true;
  const std::vector<float> numbers(count, 0.3F);
  for ([[maybe_unused]] auto turn : state) sendTo(box.name, selector, numbers);
}
BENCHMARK_CAPTURE(tableMessage, pdAlone, "list", "", "list", 2);
BENCHMARK_CAPTURE(tableMessage, perceptron, "glia.perceptron 2 1", "", "list", 2);
BENCHMARK_CAPTURE(tableMessage, mlp_2_4_1, "glia.mlp 2 4 1", "", "list", 2);
BENCHMARK_CAPTURE(tableMessage, mlp_2_16_16_8, "glia.mlp 2 16 16 8", "", "list", 2);
BENCHMARK_CAPTURE(tableMessage, mlp_2_32_32_8, "glia.mlp 2 32 32 8", "", "list", 2);
BENCHMARK_CAPTURE(tableMessage, mlp_labels, "glia.mlp 2 8 2", "add 0 0 a, add 1 1 b, train, wait",
                  "list", 2);
BENCHMARK_CAPTURE(tableMessage, mlp_64_64_10, "glia.mlp 64 64 10", "", "list", 64);
BENCHMARK_CAPTURE(tableMessage, addRow, "glia.data 2 8", "", "add", 10)->Iterations(1'000'000);

// Each step ends in a `done`, on the source or on the network below it.
void tableWorstBlock(State& state, const std::vector<std::string>& steps) {
  Patch patch;
  writeFile((patch.folder() / "large.csv").string(), tableText(Cells::decimals, 50'000'000));
  for (const char* box : {"array define a 1500000", "array define b", "text define t"})
    patch.add(box);
  auto& data = patch.add("glia.data -name rows");
  auto& mlp = patch.add("glia.mlp -name net -epochs 1");
  patch.add("declare -path " + escaped(buildFolder() / "glia"));
  patch.reopen();
  patch.connect(patch.add("osc~ 440"), 0, patch.add("dac~ 1"));
  for (const char* view : {"glia.view net", "glia.field net 200 200 rows", "glia.plot net"}) {
    if (steps.back().starts_with("data")) patch.add(view);
  }
  patch.reopen();  // which starts the views
  advance(1000);
  takeWorstBlock();
  for ([[maybe_unused]] auto turn : state) {
    for (const std::string& step : steps) {
      auto& box = step.starts_with("data") ? mlp : data;
      const int before = box.status.count("done");
      box.send(step);
      if (!advanceUntil([&] { return box.status.count("done") > before; }))
        state.SkipWithError("failed");
    }
    data.send("remove 5, clear");
    advance(5);
  }
  state.counters["worst_ms"] = takeWorstBlock() * 1000;
}
BENCHMARK_CAPTURE(tableWorstBlock, readAndTrain, {"read large.csv", "read large.csv", "data rows"})
    ->Iterations(1)
    ->Unit(kMillisecond);
BENCHMARK_CAPTURE(tableWorstBlock, arrays, {"fromarrays a a", "toarrays a"})
    ->Iterations(1)
    ->Unit(kMillisecond);
BENCHMARK_CAPTURE(tableWorstBlock, arrayGrows, {"fromarrays a a", "toarrays b"})
    ->Iterations(1)
    ->Unit(kMillisecond);
BENCHMARK_CAPTURE(tableWorstBlock, text, {"builtin parity 12", "totext t", "fromtext t"})
    ->Iterations(1)
    ->Unit(kMillisecond);

Mlp trainedByDefault(const Table& table, int seed, const std::vector<int>& sizes = {}) {
  Random random(seed);
  Mlp network(sizes, {}, random);
  TrainingMonitor monitor;
  trainMlp(network, table, {.seed = seed}, monitor);
  return network;
}

void defaultsXor(State& state) {
  const Table table = builtinSet(BuiltinSet::logicXor);
  int seed = 0;
  for ([[maybe_unused]] auto turn : state) {
    state.counters["solved"] +=
        evaluate(trainedByDefault(table, ++seed, {2, 4, 1}), table).rmse < 0.05;
  }
}
BENCHMARK(defaultsXor)->Iterations(100)->Unit(kMillisecond);

void defaultsFivePoses(State& state) {
  Random random;
  double worst = 0;
  for ([[maybe_unused]] auto turn : state) {
    Table table(2, 8);
    std::array<float, 10> row{};
    for (int pose = 0; pose < 5; ++pose) {
      for (size_t at = 0; at < row.size(); ++at)
        row[at] = random.uniform() * (at % 3 == 2 ? 8000 : 1);
      table.add(row);
    }
    const Mlp network = trainedByDefault(table, 1);
    const Table answers = predict(network, table);
    for (int at = 0; at < 5 * 8; ++at) {
      const auto& field = network.targets.fields()[at % 8];
      const float error = answers.row(at / 8)[at % 8].number - table.row(at / 8)[2 + at % 8].number;
      worst = std::max<double>(worst, std::abs(error) / (field.high - field.low));
    }
  }
  state.counters["worst%"] = 100 * worst;
}
BENCHMARK(defaultsFivePoses)->Iterations(100)->Unit(kMillisecond);

// The time is that of reading and training, with another seed each turn.
void defaultsOn(State& state, const std::filesystem::path& train,
                const std::filesystem::path& test) {
  if (!std::filesystem::exists(train)) return state.SkipWithError("no data");
  const Table unseen = readTable(test.string()).table;
  std::vector<double> scores;
  for ([[maybe_unused]] auto turn : state) {
    const Mlp network =
        trainedByDefault(readTable(train.string()).table, static_cast<int>(scores.size()) + 1);
    state.PauseTiming();
    scores.push_back(100 * evaluate(network, unseen).accuracy.value_or(0));
    state.ResumeTiming();
  }
  state.counters["mean%"] = std::accumulate(scores.begin(), scores.end(), 0.0) / std::ssize(scores);
  state.counters["least%"] = *std::min_element(scores.begin(), scores.end());
}

void defaultsTable(State& state, const std::string& name) {
  defaultsOn(state, sharedData("tables") / (name + "-train.csv"),
             sharedData("tables") / (name + "-test.csv"));
}
BENCHMARK_CAPTURE(defaultsTable, digits, "digits")->Iterations(8)->Unit(kMillisecond);
BENCHMARK_CAPTURE(defaultsTable, monks1, "monks1")->Iterations(8)->Unit(kMillisecond);
BENCHMARK_CAPTURE(defaultsTable, monks2, "monks2")->Iterations(8)->Unit(kMillisecond);
BENCHMARK_CAPTURE(defaultsTable, monks3, "monks3")->Iterations(8)->Unit(kMillisecond);

void defaultsFashion(State& state) {
  const std::filesystem::path folder = "/usr/share/datasets/fashion-mnist";
  defaultsOn(state, folder / "train-images-idx3-ubyte.gz", folder / "t10k-images-idx3-ubyte.gz");
}
BENCHMARK(defaultsFashion)->Iterations(1)->Unit(kMillisecond);

// Five random images of each person to learn from, and the other five to recognise.
void defaultsFaces(State& state) {
  if (!std::filesystem::exists(sharedData("orl-faces"))) return state.SkipWithError("no data");
  const Table faces = readTable(sharedData("orl-faces").string()).table;
  Random random;
  double sum = 0;
  for ([[maybe_unused]] auto turn : state) {
    std::array<std::vector<size_t>, 2> halves;
    for (size_t first = 0; first < faces.rows(); first += 10) {
      std::array<size_t, 10> rows{};
      std::iota(rows.begin(), rows.end(), first);
      random.shuffle(rows);
      for (size_t at = 0; at < rows.size(); ++at) halves[at % 2].push_back(rows[at]);
    }
    sum += evaluate(trainedByDefault(faces.withRows(halves[0]), 1), faces.withRows(halves[1]))
               .accuracy.value_or(0);
  }
  state.counters["mean%"] = 100 * sum / static_cast<double>(state.iterations());
}
BENCHMARK(defaultsFaces)->Iterations(10)->Unit(kMillisecond);

}  // namespace
}  // namespace glia::test::tables
