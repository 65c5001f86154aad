// Cuts a corpus into passages, holds some out, and chooses the settings that the user left open.
#include "core/music/music_training.h"

#include <algorithm>

#include "core/error.h"
#include "core/music/music_learner.h"

namespace glia {
namespace {

constexpr size_t longestPassage = 512;
// A smaller corpus has no notes to spare, and gets a short training that needs no watching.
constexpr size_t fewNotes = 2000;
constexpr float usualValidation = 0.08F;
constexpr size_t mostValidationNotes = 20'000;
constexpr int mostStreams = 256;

// Owns the tokens that passages point to.
class Library {
 public:
  Passage add(const Piece& piece) {
    const std::vector<Token>& tokens = pieces_.emplace_back(tokenize(piece));
    return {tokens, 0, tokens.size(), barTicksOf(piece.metre.beatsPerBar())};
  }

  std::vector<Passage> add(const Corpus& corpus) {
    std::vector<Passage> passages;
    for (const Piece* piece : corpus.pieces()) {
      if (!piece->notes.empty()) passages.push_back(add(*piece));
    }
    return passages;
  }

 private:
  std::vector<std::vector<Token>> pieces_;
};

std::vector<Passage> cutShort(const std::vector<Passage>& passages) {
  std::vector<Passage> cut;
  for (const Passage& whole : passages) {
    const size_t count = (whole.size() + longestPassage - 1) / longestPassage;
    for (size_t index = 0; index < count; ++index) {
      cut.push_back({whole.piece, whole.begin + whole.size() * index / count,
                     whole.begin + whole.size() * (index + 1) / count, whole.barTicks});
    }
  }
  return cut;
}

// Enough to judge by. More would take the time from training.
std::vector<Passage> sampleOf(std::vector<Passage> passages, Random& random) {
  random.shuffle(passages);
  size_t kept = 0;
  for (size_t notes = 0; kept < passages.size() && notes < mostValidationNotes; ++kept) {
    notes += passages[kept].size();
  }
  passages.resize(kept);
  return passages;
}

// Whole pieces where there are many. Otherwise the end of each, so that no piece goes unlearned.
void holdOut(MusicLesson& lesson, float share, size_t mostNotes, Random& random) {
  std::vector<Passage>& training = lesson.training;
  const size_t all = lesson.notes();
  share = std::min(share, static_cast<float>(mostNotes) / static_cast<float>(all));
  const auto isLarge = [=](const Passage& passage) { return passage.size() > share * all; };
  if (training.size() < 50 || std::any_of(training.begin(), training.end(), isLarge)) {
    for (Passage& passage : training) {
      const size_t notes = std::min<size_t>(share * passage.size(), passage.size() - 1);
      if (notes == 0) continue;
      passage.end -= notes;
      lesson.validation.push_back(
          {passage.piece, passage.end, passage.end + notes, passage.barTicks});
    }
    return;
  }
  random.shuffle(training);

  for (size_t notes = 0; notes < share * all && training.size() > 1; training.pop_back()) {
    lesson.validation.push_back(training.back());
    notes += training.back().size();
  }
}

MusicStyle styleOf(const Corpus& corpus, const std::vector<Passage>& passages) {
  double beats = 0;
  double seconds = 0;
  std::vector<std::pair<Metre, size_t>> metres;
  for (const Piece* piece : corpus.pieces()) {
    beats += piece->beats;
    seconds += piece->seconds;
    auto same = std::find_if(metres.begin(), metres.end(),
                             [&](const auto& known) { return known.first == piece->metre; });
    if (same == metres.end()) same = metres.insert(same, {piece->metre, 0});
    same->second += piece->notes.size();
  }
  MusicStyle style;
  if (seconds > 0) style.tempo = std::clamp(std::round(60 * beats / seconds), 1.0, 10'000.0);
  style.metre = std::max_element(metres.begin(), metres.end(), [](const auto& a, const auto& b) {
                  return a.second < b.second;
                })->first;

  double gaps = 0, logGaps = 0, inexact = 0;
  for (const Passage& passage : passages) {
    Tick last = passage.piece.front().onset;
    for (const Token& token : passage.piece) {
      style.parts |= 1 << token[Field::part];
      const Tick gap = token.onset - std::exchange(last, token.onset);
      inexact += token[Field::lag] > 0 ? 1 : 0;
      if (gap == 0) continue;
      ++gaps;
      logGaps += std::log2(std::min<Tick>(gap, 16 * beatTicks));
      inexact += isExact(token.onset) ? 0 : 1;
    }
  }
  style.exact = inexact <= 0.002 * gaps;
  if (gaps > 0) style.pace = static_cast<float>(logGaps / gaps);
  return style;
}

OptimizerOptions optimizerWith(float decay) { return {.decay = decay, .beta2 = 0.98F, .clip = 1}; }

int epochsFor(const MusicLesson& lesson, double updates) {
  return std::max(1, static_cast<int>(std::lround(updates / lesson.updatesPerEpoch())));
}

// A model that knows music already needs only a nudge towards a few notes.
TrainingPlan planFor(const MusicLesson& lesson, bool knowsMusic) {
  const auto notes = static_cast<double>(lesson.notes());
  if (notes < fewNotes) {
    return {.epochs = epochsFor(lesson, knowsMusic ? 24 : 40),
            .learnRate = knowsMusic ? 0.002F : 0.01F,
            .warmUp = 0.1F};
  }
  const double updates = std::min(60 * notes, 4e6) / (lesson.streams * MusicLesson::steps);
  return {.epochs = epochsFor(lesson, updates),
          .learnRate = knowsMusic && notes < 10 * fewNotes ? 0.004F : 0.01F,
          .warmUp = 0.02F,
          .patience = std::max(3, epochsFor(lesson, std::min(notes / 20, 3000.0))),
          .validateEvery = 400};
}

}  // namespace

TrainingResult trainMusic(MusicModel& model, const Corpus& corpus, const TrainingSettings& settings,
                          TrainingMonitor& monitor, const Corpus& validation) {
  if (corpus.empty()) throw Error("there are no notes to learn");
  Library library;
  const std::vector<Passage> pieces = library.add(corpus);
  const bool few = corpus.noteCount() < fewNotes;
  Random random(settings.seed.value_or(1));

  // The more notes there are, the less a model can learn them by heart.
  const float scarcity = std::clamp(80'000.0F / corpus.noteCount(), 0.2F, 1.0F);
  MusicLesson lesson{.training = pieces,
                     .validation = library.add(validation),
                     .streams = std::clamp(settings.batch.value_or(few ? 8 : 16), 1, mostStreams),
                     .dropout = settings.dropout.value_or(0.3F * scarcity),
                     .optimizer = optimizerWith(settings.decay.value_or(0.3F * scarcity)),
                     .seed = random.bits()};
  lesson.optimizer.kind = settings.optimizer.value_or(OptimizerKind::adam);
  const float share = settings.validation.value_or(few ? 0 : usualValidation);
  if (lesson.validation.empty() && share > 0) {
    holdOut(lesson, share, settings.validation ? SIZE_MAX : mostValidationNotes, random);
  }

  lesson.training = cutShort(lesson.training);
  lesson.validation = sampleOf(cutShort(lesson.validation), random);

  const TrainingPlan usual = planFor(lesson, model.style.parts != 0);
  TrainingPlan plan = usual.overriddenBy(settings);
  // With nothing to stop it in time, more seconds would only teach it the notes by heart.
  if (few && !plan.epochs && settings.patience != 0) plan.epochs = usual.epochs;

  model.style = styleOf(corpus, pieces);
  model.lineage = Random(model.lineage + corpus.noteCount()).below(INT32_MAX);
  MusicLearner learner(model, lesson);
  return runTraining(learner, plan, monitor);
}

void fineTuneMusic(MusicModel& model, const Piece& playing, uint64_t seed,
                   TrainingMonitor& monitor) {
  if (playing.notes.empty()) return;
  Library library;
  Passage passage = library.add(playing);
  passage.begin = passage.end - std::min(passage.size(), Passage::lead);
  const MusicLesson lesson{.training = {passage},
                           .streams = 8,
                           .dropout = 0.3F,
                           .optimizer = optimizerWith(0),
                           .seed = seed};
  MusicLearner learner(model, lesson);
  runTraining(learner, {.epochs = epochsFor(lesson, 8), .learnRate = 0.001F, .warmUp = 0}, monitor);
}

}  // namespace glia
