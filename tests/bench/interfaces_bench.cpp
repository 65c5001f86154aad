// Each feature as users call it, through Pd and through the program, at a small, a tenfold and an
// odd size. MB is the peak memory that it adds, and worst_ms its slowest block on Pd's thread.
#include <benchmark/benchmark.h>
#include <malloc.h>

#include "core/formats/file.h"
#include "core/math/random.h"
#include "tests/support/memory.h"
#include "tests/support/pd_host.h"
#include "tests/support/program.h"

namespace interfaces {
namespace {

using namespace glia;
using namespace glia::test;
using benchmark::State;

void once(benchmark::internal::Benchmark* entry) {
  entry->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);
}

void byRows(benchmark::internal::Benchmark* entry) {
  entry->Apply(once)->Arg(200)->Arg(2000)->Arg(7331);
}

// Seven inputs, and a label that depends on three of them.
void writeRows(const std::filesystem::path& path, int rows) {
  Random random(1);
  std::string text = "a,b,c,d,e,f,g,label\n";
  for (int row = 0; row < rows; ++row) {
    std::array<float, 7> inputs{};
    for (float& input : inputs) text += formatted("{:.3f},", input = random.uniform());
    text += (inputs[0] > 0.5F && inputs[1] > 0.3F) || inputs[2] > 0.8F ? "yes\n" : "no\n";
  }
  writeFile(path, text);
}

std::string randomPattern(int units, Random& random) {
  std::string pattern;
  while (units-- > 0) pattern += random.chance(0.5F) ? " 1" : " 0";
  return pattern;
}

void measure(State& state, const std::function<void()>& action) {
  advance(10);
  malloc_trim(0);
  forgetPeakMemory();
  const double before = megabytes("VmRSS:");
  takeWorstBlock();
  for ([[maybe_unused]] auto round : state) action();
  state.counters["worst_ms"] = 1000 * takeWorstBlock();
  state.counters["MB"] = megabytes("VmHWM:") - before;
  if (const auto errors = takeErrors(); !errors.empty()) state.SkipWithError(errors[0].c_str());
}

// Sends a message to one box, and plays on until another has ended a job.
void measureJob(State& state, const TestBox& to, const std::string& text, TestBox& worker) {
  worker.status.heard.clear();
  measure(state, [&] {
    to.send(text);
    advanceUntil([&] { return worker.status.count("done") + worker.status.count("failed") > 0; });
  });
}

TestBox& dataIn(Patch& patch, int rows) {
  writeRows(patch.folder() / "rows.csv", rows);
  auto& data = patch.add("glia.data -k -name rows");
  data.send("read rows.csv, wait");
  return data;
}

void pdRead(State& state) {
  Patch patch;
  writeRows(patch.folder() / "rows.csv", state.range(0));
  auto& data = patch.add("glia.data");
  measureJob(state, data, "read rows.csv", data);
}
BENCHMARK(pdRead)->Apply(once)->Arg(200)->Arg(73'331)->Arg(100'000)->Arg(1'000'000);

void pdLearn(State& state, const char* trainerText, const char* networkText) {
  Patch patch;
  dataIn(patch, state.range(0));
  auto& trainer = patch.add(trainerText);
  auto& network = patch.add(networkText);
  patch.connect(trainer, 0, network);
  measureJob(state, trainer, "data rows", network);
}
BENCHMARK_CAPTURE(pdLearn, mlp, "glia.train -epochs 100", "glia.mlp 7 19 2")->Apply(byRows);
BENCHMARK_CAPTURE(pdLearn, perceptron, "glia.train -epochs 100", "glia.perceptron")->Apply(byRows);
BENCHMARK_CAPTURE(pdLearn, rnn, "glia.train -epochs 20", "glia.rnn")->Apply(byRows);
BENCHMARK_CAPTURE(pdLearn, prune, "glia.prune", "glia.mlp 7 19 2")->Apply(byRows);
BENCHMARK_CAPTURE(pdLearn, grow, "glia.grow", "glia.mlp")->Apply(byRows);

void pdRules(State& state) {
  Patch patch;
  dataIn(patch, state.range(0));
  patch.add("glia.mlp -name net 7 19 2").send("data rows, wait");
  auto& rules = patch.add("glia.rules net");
  measureJob(state, rules, "data rows", rules);
}
BENCHMARK(pdRules)->Apply(byRows);

// The argument is the number of networks that one trainer starts.
void pdAtOnce(State& state) {
  Patch patch;
  dataIn(patch, 2000);
  auto& trainer = patch.add("glia.train -epochs 400 -validation 0 -patience 0");
  std::vector<TestBox*> networks(state.range(0));
  for (auto& network : networks)
    patch.connect(trainer, 0, *(network = &patch.add("glia.mlp 7 128 128 2")));
  measure(state, [&] {
    trainer.send("data rows");
    for (const TestBox* network : networks)
      advanceUntil([&] { return network->status.has("done train"); });
  });
}
BENCHMARK(pdAtOnce)->Apply(once)->Arg(1)->Arg(2)->Arg(4);

// Twenty answers from a network of so many units that knows ten patterns.
void pdAnswer(State& state, const char* object, bool cued) {
  Patch patch;
  Random random(1);
  const int units = state.range(0);
  auto& network = patch.add(formatted("{} -epochs 20 {}", object, units));
  for (int count = 0; count < 10; ++count) network.send("add" + randomPattern(units, random));
  network.send("train, wait");
  measure(state, [&] {
    for (size_t count = 1; count <= 20; ++count) {
      network.send(cued ? "list" + randomPattern(units, random) : "bang");
      advance(1);
      advanceUntil([&] { return network.results.heard.size() == count; });
    }
  });
}
BENCHMARK_CAPTURE(pdAnswer, recall, "glia.hopfield", true)
    ->Apply(once)
    ->Arg(100)
    ->Arg(333)
    ->Arg(1000);
BENCHMARK_CAPTURE(pdAnswer, sample, "glia.boltzmann", false)
    ->Apply(once)
    ->Arg(64)
    ->Arg(213)
    ->Arg(640);

// The argument is the hidden units of an MLP with 100 inputs.
TestBox& mlpIn(Patch& patch, const State& state) {
  auto& mlp = patch.add(formatted("glia.mlp -k 100 {} 10", state.range(0)));
  mlp.send("write m.glia, wait");
  return mlp;
}

void byUnits(benchmark::internal::Benchmark* entry) {
  entry->Apply(once)->Arg(10)->Arg(100)->Arg(337)->Arg(1000);
}

void pdModel(State& state, const char* text) {
  Patch patch;
  auto& mlp = mlpIn(patch, state);
  measureJob(state, mlp, text, mlp);
}
BENCHMARK_CAPTURE(pdModel, write, "write m.glia")->Apply(byUnits);
BENCHMARK_CAPTURE(pdModel, read, "read m.glia")->Apply(byUnits);

// The time is for saving, closing and opening. worst_ms is the saving.
void pdKeep(State& state) {
  Patch patch;
  mlpIn(patch, state);
  measure(state, [&] { patch.reopen(); });
}
BENCHMARK(pdKeep)->Apply(byUnits);

void pdCreate(State& state, const char* text) {
  Patch patch;
  patch.add(text).send("wait");  // the first one also brings its code into memory
  measure(state, [&] { patch.add(text); });
}
BENCHMARK_CAPTURE(pdCreate, neuron, "glia.neuron 2")->Apply(once);
BENCHMARK_CAPTURE(pdCreate, data, "glia.data")->Apply(once);
BENCHMARK_CAPTURE(pdCreate, midi, "glia.midi")->Apply(once);
BENCHMARK_CAPTURE(pdCreate, mlp, "glia.mlp 2 16 16 8")->Apply(once);
BENCHMARK_CAPTURE(pdCreate, largeMlp, "glia.mlp 784 1280 10")->Apply(once);
BENCHMARK_CAPTURE(pdCreate, rnn, "glia.rnn 1 32 1")->Apply(once);
BENCHMARK_CAPTURE(pdCreate, hopfield, "glia.hopfield 1000")->Apply(once);
BENCHMARK_CAPTURE(pdCreate, boltzmann, "glia.boltzmann 640")->Apply(once);
BENCHMARK_CAPTURE(pdCreate, music, "glia.music")->Apply(once);

// Pd started and ended, without the library and with it.
void pdStart(State& state) {
  std::vector<std::string> command{"pd", "-batch", "-nrt", "-noprefs", "-send", "pd quit"};
  if (state.range(0) == 1) command.insert(command.end(), {"-path", buildFolder(), "-lib", "glia"});
  for ([[maybe_unused]] auto round : state) run(command);
}
BENCHMARK(pdStart)->Arg(0)->Arg(1)->Iterations(20)->UseRealTime()->Unit(benchmark::kMillisecond);

// In a command, TABLE, MODEL and OUT stand for files.
void program(State& state, std::vector<std::string> command) {
  const ScratchFolder folder;
  const std::string table = folder / "rows.csv";
  const std::string model = folder / "m.glia";
  writeRows(table, state.range(0));
  runGlia({"train", table, "-o", model, "--epochs", "5"});
  for (std::string& word : command) {
    if (word == "TABLE") word = table;
    if (word == "MODEL") word = model;
    if (word == "OUT") word = folder / "out.glia";
  }
  malloc_trim(0);
  forgetPeakMemory();  // a child starts from its parent's peak
  for ([[maybe_unused]] auto round : state) {
    const Run ran = runGlia(command);
    if (ran.status != 0) state.SkipWithError(ran.errors.c_str());
    state.counters["MB"] = ran.peakMegabytes;
  }
}
void byManyRows(benchmark::internal::Benchmark* entry) {
  entry->Apply(once)->Arg(200)->Arg(73'331)->Arg(733'310);
}
BENCHMARK_CAPTURE(program, train, {"train", "TABLE", "-o", "OUT", "--epochs", "5"})
    ->Apply(byManyRows);
BENCHMARK_CAPTURE(program, eval, {"eval", "MODEL", "TABLE"})->Apply(byManyRows);
BENCHMARK_CAPTURE(program, predict, {"predict", "MODEL", "TABLE"})->Apply(byManyRows);
BENCHMARK_CAPTURE(program, inspect, {"inspect", "TABLE"})->Apply(byManyRows);
BENCHMARK_CAPTURE(program, prune, {"prune", "MODEL", "TABLE", "-o", "OUT"})
    ->Apply(once)
    ->Arg(200)
    ->Arg(2000);
BENCHMARK_CAPTURE(program, grow, {"grow", "TABLE", "-o", "OUT"})->Apply(once)->Arg(200)->Arg(2000);
BENCHMARK_CAPTURE(program, rules, {"rules", "MODEL", "TABLE"})->Apply(once)->Arg(200)->Arg(2000);

}  // namespace
}  // namespace interfaces
