// What the music benchmarks share.
#pragma once

#include <benchmark/benchmark.h>

#include <optional>

#include "core/formats/file.h"
#include "core/formats/midi_folder.h"
#include "core/formats/model_file.h"
#include "core/music/composing.h"
#include "core/music/music_training.h"
#include "core/stopwatch.h"
#include "tests/support/files.h"

namespace glia::test {

// Skips the benchmark, and gives nothing, where the data is absent.
inline std::optional<Corpus> sharedCorpus(benchmark::State& state, std::string_view name) {
  if (std::filesystem::exists(sharedData(name))) return readMidi(sharedData(name).string()).corpus;
  state.SkipWithError("no data");
  return {};
}

inline MusicModel shippedModel(std::string_view name) {
  const auto path = sourceFolder() / "patches/models" / (std::string(name) + ".glia");
  return *readNetwork<MusicModel>(path.string());
}

double secondsFor(auto&& action) {
  const Stopwatch stopwatch;
  action();
  return stopwatch.seconds();
}

inline void runOnce(benchmark::internal::Benchmark* benchmark) {
  benchmark->Iterations(1)->Unit(benchmark::kSecond);
}

}  // namespace glia::test
