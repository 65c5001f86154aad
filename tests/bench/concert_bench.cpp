// A concert: every instrument at once, with retraining and model swaps. Its first minutes run at
// real pace, so that the workers keep step as they would on stage, and the rest as fast as it goes.
#include <benchmark/benchmark.h>
#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>
#include <vector>

#include "core/stopwatch.h"
#include "tests/support/concert.h"
#include "tests/support/memory.h"

namespace concert {
namespace {

using namespace glia;
using namespace glia::test;

constexpr int blocksPerSecond = 48'000 / Patch::blockSize;
constexpr double blockSeconds = 1.0 / blocksPerSecond;

// As Pd's own thread has, where the system allows it.
void setRealTimePriority(bool on) {
  const sched_param priority{on ? 50 : 0};
  sched_setscheduler(0, on ? SCHED_FIFO : SCHED_OTHER, &priority);
}

// How often this thread has slept, as it would for a lock or a file.
long waitsSoFar() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

double heapMegabytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

// The arguments are all the minutes, and those at real pace. A block is late if its CPU time is too
// long. One that is too long only by the clock was stalled: by the machine, unless it waited.
void concert(benchmark::State& state) {
  for ([[maybe_unused]] auto once : state) {
    forgetPeakMemory();
    Concert stage;
    NoteCount tally;
    double worst = 0;
    double total = 0;
    int late = 0;
    int stalled = 0;
    long waits = 0;
    std::vector<double> heap;
    takeWorstBlock();
    const auto start = std::chrono::steady_clock::now();
    const int seconds = 60 * state.range(0);
    for (int block = 0; block < seconds * blocksPerSecond; ++block) {
      const int second = block / blocksPerSecond;
      const bool atRealPace = second < 60 * state.range(1);
      if (block % blocksPerSecond == 0) setRealTimePriority(atRealPace);
      const long waitsBefore = waitsSoFar();
      const Stopwatch stopwatch;
      if (block % blocksPerSecond == 0) stage.perform(second, atRealPace);
      advance(1);
      const double byClock = stopwatch.seconds();
      if (atRealPace) waits += waitsSoFar() - waitsBefore;
      const double taken = takeWorstBlock();
      worst = std::max(worst, taken);
      total += taken;
      if (taken > blockSeconds) {
        ++late;
        std::printf("late at %.3f s: %.2f ms of CPU, %.2f by the clock\n", block * blockSeconds,
                    1000 * taken, 1000 * byClock);
      } else if (atRealPace && byClock > blockSeconds) {
        ++stalled;
      }
      tally.listen();
      if (atRealPace)
        std::this_thread::sleep_until(start + std::chrono::duration<double>(block * blockSeconds));
      if (block % (5 * blocksPerSecond) == 0) heap.push_back(heapMegabytes());
    }
    // A training under way doubles the heap, so only its low points show a leak.
    const auto quarter = std::ssize(heap) / 4;
    state.counters["MB_early"] = *std::min_element(&heap[quarter], &heap[2 * quarter]);
    state.counters["MB_end"] = *std::min_element(heap.end() - quarter, heap.end());
    state.counters["MB_peak"] = megabytes("VmHWM:");
    stage.switchAll("0");
    advance(20'000);
    tally.listen();
    state.counters["late"] = late;
    state.counters["worst_ms"] = 1000 * worst;
    state.counters["stalled"] = stalled;
    state.counters["waits"] = waits;
    state.counters["load%"] = 100 * total / seconds;
    state.counters["notes"] = tally.notes;
    state.counters["hanging"] = tally.hanging();
    state.counters["errors"] = takeErrors().size();
  }
}
BENCHMARK(concert)->Args({2, 1})->Args({60, 10})->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace concert
