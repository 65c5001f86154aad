// How well lessons 14 to 17 do over many tries, and the slowest block of lessons 14 to 19.
#include <benchmark/benchmark.h>

#include <sstream>

#include "core/formats/file.h"
#include "core/names.h"
#include "tests/support/applications.h"

namespace glia::test {
namespace {

// UNIPEN text, as strokes in the unit square whose y runs down.
std::vector<std::pair<int, std::vector<Stroke>>> parseUnipen(const std::string& text) {
  std::vector<std::pair<int, std::vector<Stroke>>> digits;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    float x = 0;
    float y = 0;
    if (line.starts_with(".SEGMENT")) digits.push_back({line.at(line.find('"') + 1) - '0', {}});
    if (digits.empty()) continue;
    std::vector<Stroke>& strokes = digits.back().second;
    if (line.starts_with(".PEN_DOWN")) strokes.emplace_back();
    if (std::istringstream(line) >> x >> y) strokes.back().emplace_back(x / 500, 1 - y / 500);
  }
  return digits;
}

// Real pen strokes, which the network has never met: GLIA_PENDIGITS names pendigits-orig.tes of
// the UCI repository. The writers' box becomes a square of `side` pixels anywhere on the pad.
void digitsByPen(benchmark::State& state) {
  constexpr auto words =
      names("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine");
  const char* path = std::getenv("GLIA_PENDIGITS");
  if (!path) return state.SkipWithError("GLIA_PENDIGITS is not set");
  const auto digits = parseUnipen(readFile(path));
  const auto side = static_cast<float>(state.range());
  Application lesson("14-handwriting");
  lesson.status.muted = true;
  Random random;
  for ([[maybe_unused]] auto run : state) {
    for (size_t at = 0; at < digits.size(); at += 5) {
      const float left = random.uniform(0, 260 - side);
      const float top = random.uniform(0, 260 - side);
      const auto& [digit, strokes] = digits[at];
      state.counters["right"] += writeDigit(lesson, strokes, left, top, side) == words.at(digit);
      state.counters["digits"] += 1;
    }
  }
}

void facesSpoiled(benchmark::State& state) {
  Application lesson("15-faces");
  awaitPractice(lesson);
  for ([[maybe_unused]] auto run : state) {
    for (const double noise : {0.0, 0.5, 1.0}) {
      double covered = 0;
      for (int cover = 1; cover <= 4; ++cover)
        covered += shareRecognised(lesson, 100, noise, cover);
      state.counters[formatted("whole{}", noise)] = shareRecognised(lesson, 100, noise, 0);
      state.counters[formatted("half{}", noise)] = covered / 4;
    }
  }
}

// Four teachers, each on a track of its own for 30 seconds, and five new tracks for each.
void carOnNewTracks(benchmark::State& state, Driver teacher) {
  Application lesson("16-driving");
  for ([[maybe_unused]] auto run : state) {
    for (int pupil = 0; pupil < 4; ++pupil) {
      for (const char* control : {"forget", "track", "speed"}) lesson.set(control, 1);
      if (teacher == Driver::user) {
        driveByKeys(lesson, 1200);
      } else {
        giveWheelTo(teacher, lesson);
        advance(30'000);
      }
      giveWheelTo(Driver::network, lesson);
      lesson.awaitTraining();
      for (int track = 0; track < 5; ++track) {
        state.counters["tracks"] += 1;
        state.counters["tenLaps"] += lapsWithoutCrash(lesson, 10) == 10;
      }
    }
  }
}

void armAfterBabbling(benchmark::State& state) {
  Application lesson("17-robot-arm");
  std::vector<double> all;
  for ([[maybe_unused]] auto run : state) {
    for (int pupil = 0; pupil < 10; ++pupil) {
      lesson.set("forget", 1);
      lesson.set("babbling", 1);
      advance(10'010);
      lesson.awaitTraining();
      for (const double miss : missesOfArm(lesson, 1000)) all.push_back(100 * miss);
    }
  }
  std::sort(all.begin(), all.end());
  state.counters["medianPercent"] = all[all.size() / 2];
  state.counters["worstPercent"] = all.back();
}

// Each step is a control and what it is sent, or the milliseconds to go on for at real pace.
void slowestBlockOfLesson(benchmark::State& state, const std::string& name,
                          const std::vector<std::pair<std::string, std::string>>& steps) {
  Application lesson(name);
  lesson.status.muted = true;
  advance(200);
  takeWorstBlock();
  for ([[maybe_unused]] auto run : state) {
    for (const auto& [control, text] : steps) {
      if (control.empty()) {
        advanceUntil([] { return false; }, std::stod(text));
      } else {
        lesson.send(control, text);
      }
    }
  }
  state.counters["ms"] = 1000 * takeWorstBlock();
}

// clang-format off
BENCHMARK(digitsByPen)->Arg(260)->Arg(50)->Iterations(1);
BENCHMARK(facesSpoiled)->Iterations(1);
BENCHMARK_CAPTURE(carOnNewTracks, demonstration, Driver::demonstration)->Iterations(1);
BENCHMARK_CAPTURE(carOnNewTracks, keys, Driver::user)->Iterations(1);
BENCHMARK(armAfterBabbling)->Iterations(1);
BENCHMARK_CAPTURE(slowestBlockOfLesson, 14, "14-handwriting",
    {{"mouse", "click 20 20, drag 200 30, drag 90 240"}, {"", "1600"}})->Iterations(1);
BENCHMARK_CAPTURE(slowestBlockOfLesson, 15, "15-faces",
    {{"play-set", "1"}, {"", "4000"}})->Iterations(1);
BENCHMARK_CAPTURE(slowestBlockOfLesson, 16, "16-driving",
    {{"driver-set", "2"}, {"", "1500"}, {"driver-set", "3"}, {"", "1000"}})->Iterations(1);
BENCHMARK_CAPTURE(slowestBlockOfLesson, 17, "17-robot-arm",
    {{"babbling-set", "1"}, {"", "1000"}, {"babbling-set", "0"}, {"", "800"}})->Iterations(1);
BENCHMARK_CAPTURE(slowestBlockOfLesson, 18, "18-pronunciation",
    {{"example-1", "bang"}, {"", "2500"}})->Iterations(1);
BENCHMARK_CAPTURE(slowestBlockOfLesson, 19, "19-composition",
    {{"one", "read ../tunes/ode-to-joy.mid"}, {"", "3000"}})->Iterations(1);
// clang-format on

}  // namespace
}  // namespace glia::test
