// MIDI reading, and [glia.music] in Pd: late blocks, latency, memory and endurance.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <algorithm>
#include <utility>

#include "core/formats/midi_folder.h"
#include "core/math/random.h"
#include "core/text.h"
#include "tests/support/pd_host.h"

namespace glia::test::playing {
namespace {

bool lacks(benchmark::State& state, const char* set) {
  const bool absent = !std::filesystem::exists(sharedData(set));
  if (absent) state.SkipWithError("no data");
  return absent;
}

// Pd's thread time for each block, messages included.
class BlockTimes {
 public:
  // At real pace, until `done`.
  void runUntil(const std::function<bool()>& done, double limit = 60'000) {
    advanceUntil([&] { return take(), done(); }, limit);
  }
  void run(double milliseconds) {
    runUntil([] { return false; }, milliseconds);
  }
  void take() { seconds_.push_back(takeWorstBlock()); }

  void report(benchmark::State& state) {
    std::sort(seconds_.begin(), seconds_.end());
    state.counters["p99_ms"] = 1000 * seconds_[seconds_.size() * 99 / 100];
    state.counters["p999_ms"] = 1000 * seconds_[seconds_.size() * 999 / 1000];
    state.counters["worst_ms"] = 1000 * seconds_.back();
  }

 private:
  std::vector<double> seconds_;
};

// A source, a trainer and a player, wired in a row.
struct Band {
  explicit Band(const std::string& trainerFlags)
      : source(patch.add("glia.midi")), player(patch.add("glia.music -seed 1")) {
    auto& trainer = patch.add("glia.train " + trainerFlags);
    patch.connect(source, 0, trainer);
    patch.connect(trainer, 0, player);
    player.results.muted = true;
    player.send("wait");
    advance(10);
    takeWorstBlock();
  }
  void read(const char* set) const { source.send("read " + escaped(sharedData(set).string())); }

  Patch patch;
  TestBox& source;
  TestBox& player;
};

void midiReading(benchmark::State& state, const char* set) {
  if (lacks(state, set)) return;
  size_t notes = 0;
  while (state.KeepRunning()) notes += readMidi(sharedData(set).string()).corpus.noteCount();
  state.SetItemsProcessed(notes);
}
BENCHMARK_CAPTURE(midiReading, groove, "groove");
BENCHMARK_CAPTURE(midiReading, chorales, "jsb-satb");
BENCHMARK_CAPTURE(midiReading, piano, "vienna4x22");

// It plays throughout: while a folder is read, while it trains, and as models are swapped.
void musicBlocks(benchmark::State& state, const char* set) {
  if (lacks(state, set)) return;
  while (state.KeepRunning()) {
    Band band("-seconds 3");
    BlockTimes times;
    band.player.send("play");
    band.read(set);
    times.runUntil([&] { return band.player.status.has("done train"); });
    for (const char* swap :
         {"write m.glia", "model chorale", "read m.glia", "second drums, blend 0.5"}) {
      band.player.send(swap);
      times.run(400);
    }
    times.report(state);
  }
}
BENCHMARK_CAPTURE(musicBlocks, folk, "nottingham")->Iterations(1);
BENCHMARK_CAPTURE(musicBlocks, drums, "groove")->Iterations(1);
BENCHMARK_CAPTURE(musicBlocks, piano, "vienna4x22")->Iterations(1);

// The whole process's peak, so run it alone.
void musicMemory(benchmark::State& state) {
  if (lacks(state, "groove")) return;
  while (state.KeepRunning()) {
    Band band("-seconds 4");
    band.player.send("play");
    band.read("");
    band.source.send("wait, info");
    advanceUntil([&] { return band.player.status.has("done train"); });
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    state.counters["notes"] = band.source.status.last("notes").numbers[0];
    state.counters["peak_MB"] = usage.ru_maxrss / 1024.0;
  }
}
BENCHMARK(musicMemory)->Iterations(1);

// From a note in to the end of the block in which the reply goes out, over real melodies. The
// thread sleeps before each note, as it would on stage.
void musicLatency(benchmark::State& state, const char* mode) {
  if (lacks(state, "jsb-satb")) return;
  const Piece melodies =
      readMidi(sharedData("jsb-satb/test").string(), {.channels = {0}}).corpus.joined();
  while (state.KeepRunning()) {
    Band band("");
    band.player.status.muted = true;
    band.player.send(std::string("tempo 120, mode ") + mode);
    BlockTimes times;
    for (const Note& note : std::span(melodies.notes).first(1500)) {
      advanceUntil([] { return false; }, 1);
      takeWorstBlock();
      band.player.send(formatted("{} 90", note.pitch));
      advance(1);
      times.take();
      advance(500 * note.beats - 3);
      band.player.send(formatted("{} 0", note.pitch));
    }
    times.report(state);
  }
}
BENCHMARK_CAPTURE(musicLatency, harmonize, "harmonize")->Iterations(1);
BENCHMARK_CAPTURE(musicLatency, accompany, "accompany")->Iterations(1);
BENCHMARK_CAPTURE(musicLatency, answer, "answer")->Iterations(1);

// Random keys and releases, 500 a second, with a control that moves all the while.
void musicFlood(benchmark::State& state, const char* mode) {
  while (state.KeepRunning()) {
    Band band("");
    band.player.status.muted = true;
    band.player.send(std::string("play, mode ") + mode);
    BlockTimes times;
    Random random;
    times.runUntil(
        [&] {
          if (random.chance(2.0F / 3)) band.player.send(formatted("{} 90", 36 + random.below(60)));
          if (random.chance(2.0F / 3)) band.player.send(formatted("{} 0", 36 + random.below(60)));
          band.player.send(formatted("temperature {}", random.uniform(0.9F, 1)));
          return false;
        },
        2000);
    times.report(state);
  }
}
BENCHMARK_CAPTURE(musicFlood, free, "free")->Iterations(1);
BENCHMARK_CAPTURE(musicFlood, answer, "answer")->Iterations(1);
BENCHMARK_CAPTURE(musicFlood, harmonize, "harmonize")->Iterations(1);
BENCHMARK_CAPTURE(musicFlood, accompany, "accompany")->Iterations(1);

void musicHour(benchmark::State& state, const char* model) {
  while (state.KeepRunning()) {
    Patch patch;
    auto& player = patch.add(std::string("glia.music -seed 1 -model ") + model);
    player.send("play");
    std::vector<double> registers;  // the mean pitch of each minute, without drums
    double lastOnset = -1, longestSilence = 0, longestCopy = 0;
    int sounding = 0;
    for (int minute = 0; minute < 60; ++minute) {
      advance(60'000);
      if (minute == 59) player.send("stop");
      double pitches = 0, count = 0;
      for (const Heard& note : std::exchange(player.results.heard, {})) {
        sounding += note.numbers[1] > 0 ? 1 : -1;
        if (note.numbers[1] == 0) continue;
        if (lastOnset >= 0) longestSilence = std::max(longestSilence, note.time - lastOnset);
        lastOnset = note.time;
        if (note.numbers[2] == drumChannel + 1) continue;
        pitches += note.numbers[0];
        ++count;
      }
      if (count > 0) registers.push_back(pitches / count);
      for (const Heard& line : std::exchange(player.status.heard, {})) {
        if (line.tag == "copied") longestCopy = std::max<double>(longestCopy, line.numbers[0]);
      }
    }
    state.counters["longest_gap_s"] = longestSilence / 1000;
    state.counters["longest_repeat"] = longestCopy;
    state.counters["hanging"] = sounding;
    if (registers.empty()) continue;
    state.counters["lowest_minute"] = *std::min_element(registers.begin(), registers.end());
    state.counters["highest_minute"] = *std::max_element(registers.begin(), registers.end());
  }
}
BENCHMARK_CAPTURE(musicHour, general, "general")->Iterations(1);
BENCHMARK_CAPTURE(musicHour, chorale, "chorale")->Iterations(1);
BENCHMARK_CAPTURE(musicHour, drums, "drums")->Iterations(1);

}  // namespace
}  // namespace glia::test::playing
