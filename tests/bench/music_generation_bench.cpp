// Whether what a model plays is like its source, is not a copy of it, and holds up for an hour.
#include <algorithm>
#include <map>
#include <unordered_set>

#include "tests/bench/music_support.h"

namespace glia::test {
namespace {

using Histogram = std::map<int, double>;

// The share that two histograms have in common.
double overlap(const Histogram& first, const Histogram& second) {
  double firstTotal = 0, secondTotal = 0, common = 0;
  for (const auto& [bin, count] : first) firstTotal += count;
  for (const auto& [bin, count] : second) secondTotal += count;
  for (const auto& [bin, count] : first) {
    if (second.contains(bin)) common += std::min(count / firstTotal, second.at(bin) / secondTotal);
  }
  return common;
}

// Measured in seconds, from the notes and not from the model's tokens.
struct Profile {
  std::map<std::string, Histogram> histograms;
  double notes = 0;
  double seconds = 0;

  void add(const Piece& piece) {
    constexpr double chordSeconds = 0.035;
    notes += piece.notes.size();
    seconds += piece.notes.back().second - piece.notes.front().second;
    std::optional<std::pair<double, int>> last;  // onset and top pitch
    for (auto note = piece.notes.begin(); note != piece.notes.end();) {
      const double onset = note->second;
      int size = 0, top = 0;
      for (; note != piece.notes.end() && note->second - onset <= chordSeconds; ++note, ++size) {
        top = std::max<int>(top, note->pitch);
        ++histograms["register"][note->pitch / 3];
      }
      ++histograms["chordSize"][size];
      if (last) {
        ++histograms["rhythm"][std::lround(2 * std::log2(onset - last->first))];
        ++histograms["intervals"][top - last->second];
      }
      last = {onset, top};
    }
  }
};

// A hash of each run of notes: their rough rhythm and their intervals, so that a copy in another
// key counts too.
std::vector<uint64_t> passagesOf(const Piece& piece) {
  constexpr size_t length = 48;
  const std::vector<Token> tokens = tokenize(piece);
  std::vector<uint64_t> hashes;
  for (size_t first = 0; first + length <= tokens.size(); ++first) {
    uint64_t hash = 0;
    std::optional<int> lastPitch;
    for (size_t index = first; index < first + length; ++index) {
      const Token& token = tokens[index];
      int step = token[Field::pitch] + 2 * pitchCount;
      if (!token.isDrum()) {
        step = token[Field::pitch] - lastPitch.value_or(token[Field::pitch]);
        lastPitch = token[Field::pitch];
      }
      const bool inChord = index > first && token.onset == tokens[index - 1].onset;
      hash = Random::scramble(hash + 2 * (step + pitchCount) + (inChord ? 1 : 0));
    }
    hashes.push_back(hash);
  }
  return hashes;
}

double copiedShare(const std::vector<Piece>& played, const Corpus& source) {
  std::unordered_set<uint64_t> known;
  for (const Piece* piece : source.pieces()) {
    for (const uint64_t passage : passagesOf(*piece)) known.insert(passage);
  }
  double copied = 0, all = 0;
  for (const Piece& piece : played) {
    for (const uint64_t passage : passagesOf(piece)) {
      copied += known.contains(passage) ? 1 : 0;
      ++all;
    }
  }
  return copied / all;
}

// The worst of an hour's twelve stretches of five minutes.
void reportHour(benchmark::State& state, const MusicModel& model) {
  constexpr double stretchSeconds = 300;
  Piece hour = compose(model, 30'000, 1);
  while (hour.seconds < 12 * stretchSeconds) hour = compose(model, 2 * hour.notes.size(), 1);
  std::vector<Piece> stretches(12);
  double silence = 0, sounding = 0;
  for (const Note& note : hour.notes) {
    if (note.second >= 12 * stretchSeconds) break;
    stretches[static_cast<size_t>(note.second / stretchSeconds)].notes.push_back(note);
    silence = std::max(silence, note.second - sounding);
    sounding = std::max(sounding, note.second + note.seconds);
  }
  std::vector<double> pitches, densities, fresh;
  for (const Piece& stretch : stretches) {
    double sum = 0;
    for (const Note& note : stretch.notes) sum += note.pitch;
    pitches.push_back(sum / stretch.notes.size());
    densities.push_back(stretch.notes.size() / stretchSeconds);
    const std::vector<uint64_t> passages = passagesOf(stretch);
    fresh.push_back(1.0 * std::unordered_set(passages.begin(), passages.end()).size() /
                    passages.size());
  }
  for (auto* values : {&pitches, &densities, &fresh}) std::sort(values->begin(), values->end());
  state.counters["hourSilence"] = silence;
  state.counters["hourLowestMean"] = pitches.front();
  state.counters["hourHighestMean"] = pitches.back();
  state.counters["hourSparsest"] = densities.front();
  state.counters["hourDensest"] = densities.back();
  state.counters["hourLeastFresh"] = fresh.front();
}

void report(benchmark::State& state, const MusicModel& model, const Corpus& source) {
  std::vector<Piece> played;
  Profile ours, theirs;
  for (int seed = 1; seed <= 16; ++seed) ours.add(played.emplace_back(compose(model, 1500, seed)));
  for (const Piece* piece : source.pieces()) theirs.add(*piece);
  for (const auto& [name, histogram] : theirs.histograms) {
    state.counters[name] = overlap(histogram, ours.histograms[name]);
  }
  state.counters["density"] = ours.notes / ours.seconds;
  state.counters["sourceDensity"] = theirs.notes / theirs.seconds;
  state.counters["copied"] = copiedShare(played, source);
  reportHour(state, model);
}

// As `glia train` and `glia generate` do by default.
void musicLikeSource(benchmark::State& state, const char* name) {
  const auto corpus = sharedCorpus(state, name);
  if (!corpus) return;
  MusicModel model = shippedModel("general");
  TrainingMonitor monitor;
  for (auto _ : state) trainMusic(model, *corpus, {}, monitor);
  report(state, model, *corpus);
}
BENCHMARK_CAPTURE(musicLikeSource, nottingham, "nottingham")->Apply(runOnce);
BENCHMARK_CAPTURE(musicLikeSource, groove, "groove")->Apply(runOnce);
BENCHMARK_CAPTURE(musicLikeSource, vienna4x22, "vienna4x22")->Apply(runOnce);

void musicShipped(benchmark::State& state, const char* modelName, const char* name) {
  auto corpus = sharedCorpus(state, name);
  if (!corpus) return;
  if (modelName == std::string_view("general")) {
    corpus->add(readMidi((sourceFolder() / "patches/tunes").string()).corpus);
  }
  for (auto _ : state) report(state, shippedModel(modelName), *corpus);
}
BENCHMARK_CAPTURE(musicShipped, general, "general", "js-fakes")->Apply(runOnce);
BENCHMARK_CAPTURE(musicShipped, chorale, "chorale", "js-fakes")->Apply(runOnce);
BENCHMARK_CAPTURE(musicShipped, drums, "drums", "groove")->Apply(runOnce);

// The starter tunes are the smallest corpus that most users will meet, and the easiest to copy.
void musicStarterTunes(benchmark::State& state) {
  const Corpus corpus = readMidi((sourceFolder() / "patches/tunes").string()).corpus;
  MusicModel model = shippedModel("general");
  TrainingMonitor monitor;
  for (auto _ : state) trainMusic(model, corpus, {}, monitor);
  report(state, model, corpus);
}
BENCHMARK(musicStarterTunes)->Apply(runOnce);

}  // namespace
}  // namespace glia::test
