// How well and how fast the note model predicts, learns from little, and harmonises.
#include <algorithm>
#include <bit>
#include <map>

#include "core/music/context.h"
#include "core/music/harmonizer.h"
#include "tests/bench/music_support.h"

namespace glia::test {
namespace {

// The argument is the seconds of training, and 0 the defaults.
void musicChorales(benchmark::State& state, bool shipped) {
  const auto training = sharedCorpus(state, "jsb-quarter/train");
  const auto validation = sharedCorpus(state, "jsb-quarter/valid");
  const auto test = sharedCorpus(state, "jsb-quarter/test");
  if (!training || !validation || !test) return;
  MusicModel model = shipped ? shippedModel("general") : MusicModel();
  TrainingSettings settings;
  if (state.range(0) > 0) settings.seconds = state.range(0);
  TrainingMonitor monitor;
  for (auto _ : state) {
    state.counters["epochs"] = trainMusic(model, *training, settings, monitor, *validation).epochs;
  }
  const auto perStep = [&](const Corpus& corpus) {
    double steps = 0;
    for (const Piece* piece : corpus.pieces()) steps += piece->beats;
    const Surprise surprise = evaluate(model, corpus);
    return (surprise.time + surprise.pitch) / steps;
  };
  state.counters["validation"] = perStep(*validation);
  state.counters["test"] = perStep(*test);
}
BENCHMARK_CAPTURE(musicChorales, scratch, false)->Arg(40)->Arg(50)->Arg(300)->Apply(runOnce);
BENCHMARK_CAPTURE(musicChorales, shipped, true)->Arg(40)->Apply(runOnce);

void musicTrainingSpeed(benchmark::State& state) {
  const auto training = sharedCorpus(state, "jsb-quarter/train");
  if (!training) return;
  constexpr int epochs = 4;
  MusicModel model;
  TrainingMonitor monitor;
  for (auto _ : state) trainMusic(model, *training, {.epochs = epochs, .validation = 0}, monitor);
  state.SetItemsProcessed(epochs * static_cast<int64_t>(training->noteCount()));
}
BENCHMARK(musicTrainingSpeed)->Apply(runOnce);

// With the step that takes the note in.
void musicDrawNote(benchmark::State& state) {
  const MusicModel model = shippedModel("general");
  Predictor predictor;
  predictor.setModels(&model);
  Random random;
  for (auto _ : state) predictor.observe(predictor.draw({}, random));
}
BENCHMARK(musicDrawNote)->Unit(benchmark::kMicrosecond);

// From a uniform last resort, as if there were no network.
double surpriseOfMemory(const std::vector<Token>& tokens, size_t first, int barTicks) {
  const auto context = std::make_unique<Context>();
  context->reset(0, barTicks);
  double surprise = 0;
  for (size_t index = 0; index < tokens.size(); ++index) {
    Token token = tokens[index];
    token.set(Field::time, timeClass(context->lastOnset(), token.onset));
    for (const Field field : allFields) {
      if (field == Field::chord || index < first) continue;
      std::vector<float> probabilities(classesOf(field), 1.0F / classesOf(field));
      context->recall(field, token, probabilities);
      surprise -= std::log(probabilities[token[field]]);
    }
    context->add(token);
  }
  return surprise;
}

// The general model learns the first 30 s of a piece, or half of a short one, and scores the rest.
void musicFewShot(benchmark::State& state, const char* name) {
  const auto corpus = sharedCorpus(state, name);
  if (!corpus) return;
  std::vector<const Piece*> pieces = corpus->pieces();
  std::erase_if(pieces, [](const Piece* piece) { return piece->notes.size() < 100; });
  Random(1).shuffle(pieces);
  pieces.resize(8);
  const MusicModel general = shippedModel("general");
  double notes = 0, slowest = 0, wins = 0;
  std::map<std::string, double> totals;
  for (auto _ : state) {
    for (const Piece* piece : pieces) {
      Piece opening = *piece;
      const double cut = std::min(30.0, piece->seconds / 2);
      std::erase_if(opening.notes, [&](const Note& note) { return note.second >= cut; });
      MusicModel model = general;
      TrainingMonitor monitor;
      slowest =
          std::max(slowest, secondsFor([&] { trainMusic(model, Corpus({opening}), {}, monitor); }));

      const auto ofRest = [&](const MusicModel& judged) {
        return evaluate(judged, Corpus({*piece})).total() -
               evaluate(judged, Corpus({opening})).total();
      };
      const double learned = ofRest(model);
      const double memory = surpriseOfMemory(tokenize(*piece), opening.notes.size(),
                                             barTicksOf(piece->metre.beatsPerBar()));
      totals["learned"] += learned;
      totals["unlearned"] += ofRest(general);
      totals["memoryAlone"] += memory;

      wins += learned < memory ? 1 : 0;
      notes += piece->notes.size() - opening.notes.size();
    }
  }
  for (const auto& [what, total] : totals) state.counters[what] = total / notes;
  state.counters["winsOf8"] = wins;
  state.counters["slowestSeconds"] = slowest;
}
BENCHMARK_CAPTURE(musicFewShot, folk, "nottingham")->Apply(runOnce);
BENCHMARK_CAPTURE(musicFewShot, piano, "vienna4x22/midi")->Apply(runOnce);
// All of this session is in the test split, which no shipped model has heard.
BENCHMARK_CAPTURE(musicFewShot, drums, "groove/drummer7/eval_session")->Apply(runOnce);

// From all four voices, and with hindsight.
Key keyOf(const Piece& piece) {
  KeyFinder finder;
  for (const Note& note : piece.notes) finder.hear(note.pitch, note.beats);
  return finder.key();
}

int degreeOf(int pitch, Key key) {
  return wrap(pitch - key.tonic, octave) + (key.minor ? octave : 0);
}

std::vector<Token> melodyOf(const Piece& piece) {
  std::vector<Token> tokens = tokenize(piece);
  std::erase_if(tokens, [](const Token& token) { return token[Field::part] != 0; });
  return tokens;
}

std::array<int, 2 * octave> likeliestChords(const Corpus& corpus) {
  std::array<std::array<int, otherChord>, 2 * octave> counts{};
  for (const Piece* piece : corpus.pieces()) {
    for (const Token& token : melodyOf(*piece)) {
      const int chord = token[Field::chord];
      if (chord != unknown && chord != otherChord)
        ++counts[degreeOf(token[Field::pitch], keyOf(*piece))][chord];
    }
  }
  std::array<int, 2 * octave> likeliest{};
  for (size_t degree = 0; degree < counts.size(); ++degree) {
    likeliest[degree] =
        std::max_element(counts[degree].begin(), counts[degree].end()) - counts[degree].begin();
  }
  return likeliest;
}

// Of chordHolding(), or otherChord.
int chordClassOf(const FourParts& voices) {
  int sounding = 0;
  for (const int pitch : voices) sounding |= pitchClassBit(std::max(pitch, 0));
  int found = 0;
  while (found < otherChord && chordHolding(voices[0], found).pitchClasses() != sounding) ++found;
  return found;
}

// Each melody is moved to a random key, and heard one note at a time with no lengths.
void musicHarmony(benchmark::State& state, const char* modelName, const char* split) {
  const auto training = sharedCorpus(state, "jsb-satb/train");
  const auto test = sharedCorpus(state, split);
  if (!training || !test) return;
  const auto baseline = likeliestChords(*training);
  const MusicModel model = shippedModel(modelName);
  Random random;
  Predictor predictor;
  predictor.setModels(&model);
  std::vector<double> times;
  double full = 0, moves = 0, parallels = 0, named = 0, same = 0, baselineSame = 0,
         hindsightSame = 0;
  for (auto _ : state) {
    for (const Piece* piece : test->pieces()) {
      const int shift = random.below(octave) - 6;
      predictor.reset();
      Harmonizer harmonizer;
      std::optional<FourParts> last;
      for (const Token& token : melodyOf(*piece)) {
        const Note note{.beat = beatsOf(token.onset),
                        .pitch = static_cast<uint8_t>(token[Field::pitch] + shift)};
        Voicing below{};
        times.push_back(
            secondsFor([&] { below = harmonizer.harmonize(note, predictor, {}, random); }));
        const FourParts voices{note.pitch, below[0], below[1], below[2]};
        full += chordClassOf(voices) != otherChord ? 1 : 0;
        moves += last ? 1 : 0;
        parallels += last && hasParallels(*last, voices) ? 1 : 0;
        last = voices;
        const int bachs = token[Field::chord];
        if (bachs == unknown || bachs == otherChord) continue;
        ++named;
        same += chordClassOf(voices) == bachs ? 1 : 0;
        baselineSame += baseline[degreeOf(note.pitch, harmonizer.key())] == bachs ? 1 : 0;
        hindsightSame += baseline[degreeOf(token[Field::pitch], keyOf(*piece))] == bachs ? 1 : 0;
      }
    }
  }
  std::sort(times.begin(), times.end());
  state.counters["full"] = full / times.size();
  state.counters["parallels"] = parallels / moves;
  state.counters["asBach"] = same / named;
  state.counters["baselineAsBach"] = baselineSame / named;
  state.counters["baselineWithTrueKey"] = hindsightSame / named;
  state.counters["p99Microseconds"] = 1e6 * times[times.size() * 99 / 100];
}
BENCHMARK_CAPTURE(musicHarmony, generalValid, "general", "jsb-satb/valid")->Apply(runOnce);
BENCHMARK_CAPTURE(musicHarmony, choraleValid, "chorale", "jsb-satb/valid")->Apply(runOnce);
BENCHMARK_CAPTURE(musicHarmony, generalTest, "general", "jsb-satb/test")->Apply(runOnce);
BENCHMARK_CAPTURE(musicHarmony, choraleTest, "chorale", "jsb-satb/test")->Apply(runOnce);

}  // namespace
}  // namespace glia::test
