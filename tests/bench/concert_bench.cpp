// A concert: every instrument at once, with retraining and model swaps. Its first minutes run at
// real pace, so that the workers keep step as they would on stage, and the rest as fast as it goes.
#include <benchmark/benchmark.h>

#include <chrono>
#include <deque>
#include <map>
#include <thread>

#include "core/text.h"
#include "tests/support/memory.h"
#include "tests/support/pd_host.h"

namespace concert {
namespace {

using namespace glia;
using namespace glia::test;

constexpr int blocksPerSecond = 48'000 / Patch::blockSize;
constexpr double blockSeconds = 1.0 / blocksPerSecond;

class Stage {
 public:
  Stage() {
    for (const char* name :
         {"jam", "duet", "harmoniser", "drum-machine", "mapper", "polyrhythm", "amplifier"}) {
      const auto& patch =
          patches_.emplace_back(buildFolder() / "glia/instruments" / formatted("{}.pd", name));
      ids_[name] = patch.dollarZero();
    }
    advance(100);
    sendTo(formatted("glia.{}-music", ids_["jam"]), "wait, seconds 8");
    switchAll("1");
    set("drum-machine", "auto", "2");
    set("mapper", "drift", "1");
    advance(100);
  }

  void switchAll(const std::string& value) {
    for (const char* name : {"jam", "drum-machine", "polyrhythm"}) set(name, "play", value);
    set("mapper", "on", value);
    set("amplifier", "riff", value);
  }

  // What the players do in this second of each minute.
  void perform(int second, bool atRealPace) {
    const int minute = second / 60;
    const char* model = std::array{"chorale", "drums", "general"}[minute % 3];
    const int now = second % 60;
    if (now % 15 == 1) sendTo(formatted("{}-player", ids_["duet"]), "72 90 1, 76 90 1");
    if (now % 15 == 2) sendTo(formatted("{}-player", ids_["duet"]), "72 0 1, 76 0 1, 74 80 1");
    if (now % 15 == 3) sendTo(formatted("{}-player", ids_["duet"]), "74 0 1");
    const std::string note =
        formatted("{} {} 1", 67 + second / 2 * 5 % 12, second % 2 == 0 ? 90 : 0);
    sendTo(formatted("{}-player", ids_["harmoniser"]), note);
    if (now == 4) set("jam", model, "bang");
    if (now == 10) set("jam", "tunes", "bang");
    if (now == 20) set("mapper", "dice", "bang");
    if (now == 21) set("mapper", minute % 5 == 4 ? "stock" : "put", "bang");
    if (now == 30) set("amplifier", minute % 2 == 0 ? "fold" : "soft", "bang");
    // Offline, minutes pass faster than it trains.
    if (now == 40 && (atRealPace || minute % 10 == 0)) set("drum-machine", "stock", "bang");
  }

 private:
  void set(const std::string& instrument, const char* control, const std::string& value) {
    sendTo(formatted("{}-{}-set", ids_[instrument], control), value);
  }

  std::deque<Patch> patches_;
  std::map<std::string, int> ids_;
};

struct Tally {
  int notes = 0;
  std::map<std::pair<float, float>, int> sounding;

  void listen() {
    for (const Heard& note : takeMidiOut()) {
      notes += note.numbers[1] > 0 ? 1 : 0;
      sounding[{note.numbers[0], note.numbers[2]}] += note.numbers[1] > 0 ? 1 : -1;
    }
  }
  int hanging() const {
    int count = 0;
    for (const auto& [key, presses] : sounding) count += std::max(presses, 0);
    return count;
  }
};

// The arguments are all the minutes, and those at real pace. A block's time is its CPU time.
void concert(benchmark::State& state) {
  for ([[maybe_unused]] auto once : state) {
    Stage stage;
    Tally tally;
    double worst = 0;
    double total = 0;
    int late = 0;
    takeWorstBlock();
    const auto start = std::chrono::steady_clock::now();
    const int seconds = 60 * state.range(0);
    for (int block = 0; block < seconds * blocksPerSecond; ++block) {
      const int second = block / blocksPerSecond;
      const bool atRealPace = second < 60 * state.range(1);
      if (block % blocksPerSecond == 0) stage.perform(second, atRealPace);
      advance(1);
      const double taken = takeWorstBlock();
      worst = std::max(worst, taken);
      total += taken;
      late += taken > blockSeconds ? 1 : 0;
      tally.listen();
      if (atRealPace)
        std::this_thread::sleep_until(start + std::chrono::duration<double>(block * blockSeconds));
      if (block == seconds * blocksPerSecond / 6) state.counters["MB_early"] = megabytes("VmRSS:");
    }
    state.counters["MB_end"] = megabytes("VmRSS:");
    stage.switchAll("0");
    advance(20'000);
    tally.listen();
    state.counters["late"] = late;
    state.counters["worst_ms"] = 1000 * worst;
    state.counters["load%"] = 100 * total / seconds;
    state.counters["notes"] = tally.notes;
    state.counters["hanging"] = tally.hanging();
    state.counters["errors"] = takeErrors().size();
  }
}
BENCHMARK(concert)->Args({2, 1})->Args({60, 10})->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace concert
