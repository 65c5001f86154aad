// Drawing and scoring go through one function, State::predict(), so a score is always of the
// distribution that is played from.
#include "core/music/predictor.h"

#include <algorithm>

#include "core/denormals.h"
#include "core/music/shaping.h"

namespace glia {
namespace {

constexpr int notesReheard = 8;
// A model that hears only itself for much longer than any piece it knows may settle on a drone.
constexpr int notesOfAPiece = 1024;
constexpr int notesToAwaitABarLine = 256;

// In music unlike any that the network knows, plain n-grams do better than it. Their share of each
// field follows how much of the recent notes they explain (expectation maximisation, online).
struct RecallShare {
  float share = least;

  void learn(float recalled, float mixed) {
    share += 0.03F * (0.95F * share * recalled / mixed - share);
    share = std::clamp(share, least, 1.0F);
  }

  static constexpr float least = 0.002F;
};

double& costOf(Field field, Surprise& surprise) {
  switch (field) {
    case Field::part:
      return surprise.part;
    case Field::pitch:
      return surprise.pitch;
    case Field::duration:
      return surprise.duration;
    case Field::velocity:
      return surprise.velocity;
    default:
      return surprise.time;
  }
}

}  // namespace

Surprise& Surprise::operator+=(const Surprise& other) {
  time += other.time;
  part += other.part;
  pitch += other.pitch;
  duration += other.duration;
  velocity += other.velocity;
  return *this;
}

struct Predictor::State {
  using Shares = std::array<RecallShare, fieldCount>;

  Context context;
  std::array<ModelRunner, 2> runners;
  std::array<Inputs, notesReheard> heard;  // a ring, by the count of notes
  Shares recallShares;
  // Of the last note drawn, and what the shares become if that is the note observed.
  Token drawn;
  Shares sharesAfterDrawn;
  bool drawnIsNext = false;
  int ownNotes = 0;  // since the piece began, or somebody played

  // The note in hand.
  Question question;
  std::array<float, 2> weights{};  // of the two models, given its fields so far
  std::array<Distribution, 2> answers{};
  Distribution network{}, recalled{}, shaped{};

  Inputs& latestInputs() { return heard[context.noteCount() % notesReheard]; }

  void hear() {
    latestInputs() = context.inputs();
    for (ModelRunner& runner : runners) runner.hear(latestInputs());
    drawnIsNext = false;
  }

  void rehear(ModelRunner& runner) {
    runner.reset();
    const int64_t last = context.noteCount();
    for (int64_t note = std::max<int64_t>(last - notesReheard + 1, 0); note <= last; ++note) {
      runner.hear(heard[note % notesReheard]);
    }
  }

  Token tokenAt(const Note& note, Tick onset) const {
    Token token = tokenOf(note, std::max(onset, context.lastOnset()));
    token.set(Field::time, timeClass(context.lastOnset(), token.onset));
    return token;
  }

  Token tokenOfPlayed(const Note& note) const {
    const Tick tick = ticksOf(note.beat);
    const bool inChord = context.chordSize() > 0 && tick <= context.lastOnset() + maxLag;
    return tokenAt(note, inChord ? context.lastOnset() : tick);
  }

  MusicStyle beginNote(const Steering& steering) {
    const float blend = runners[1].model() ? std::clamp(steering.blend, 0.0F, 1.0F) : 0;
    weights = {1 - blend, blend};
    MusicStyle style = runners[blend > 0.5F].model()->style;
    for (int index = 0; index < 2; ++index) {
      if (weights[index] == 0) continue;
      runners[index].beginNote();
      style.parts |= runners[index].model()->style.parts;
    }
    return style;
  }

  void skip(Field field, const Token& next, const Steering& steering) {
    context.ask(field, next, steering.memory > 0, question);
    for (int index = 0; index < 2; ++index) {
      if (weights[index] > 0) runners[index].skip(question);
    }
  }

  // Leaves the distribution in `shaped`.
  void predict(Field field, const Token& next, const Shaping& shaping) {
    const float memory = std::clamp(shaping.steering.memory, 0.0F, 1.0F);
    const float trust = std::min(2 * memory, 1.0F);
    const int classes = classesOf(field);
    context.ask(field, next, memory > 0, question);
    network.fill(0);
    for (int index = 0; index < 2; ++index) {
      if (weights[index] == 0) continue;
      runners[index].answer(question, trust, answers[index]);
      for (int at = 0; at < classes; ++at) network[at] += weights[index] * answers[index][at];
    }
    recalled = network;
    if (field != Field::chord) context.recall(field, next, std::span(recalled).first(classes));
    const float learned = trust * recallShares[indexOf(field)].share;
    const float share = learned + (1 - learned) * std::max(2 * memory - 1, 0.0F);
    for (int at = 0; at < classes; ++at) {
      shaped[at] = network[at] + share * (recalled[at] - network[at]);
    }
    shaping.apply(field, next, shaped);
  }

  // The field came out as `choice`: that is evidence for one model, and for or against recall.
  void settle(Field field, int choice, Shares& shares) {
    RecallShare& recall = shares[indexOf(field)];
    const float mixed = network[choice] + recall.share * (recalled[choice] - network[choice]);
    if (mixed > 0) recall.learn(recalled[choice], mixed);
    if (weights[0] == 0 || weights[1] == 0 || !(network[choice] > 0)) return;
    const float second = weights[1] * answers[1][choice] / network[choice];
    weights[1] = std::clamp(second, 0.0F, 1.0F);
    weights[0] = 1 - weights[1];
  }

  Surprise score(const Token& token, const Steering& steering) {
    Surprise surprise;
    if (runners[0].model() == nullptr) return surprise;
    const Shaping shaping{steering, context, beginNote(steering), context.lastOnset()};
    for (const Field field : allFields) {
      if (field == Field::chord || token[field] == unknown) {
        skip(field, token, steering);
        continue;
      }
      predict(field, token, shaping);
      costOf(field, surprise) -= std::log(std::max(1e-30F, shaped[token[field]]));
      settle(field, token[field], recallShares);
    }
    return surprise;
  }

  void reset(Tick origin) {
    context.reset(origin, context.barTicks());
    recallShares = {};
    ownNotes = 0;
    for (ModelRunner& runner : runners) runner.reset();
    hear();
  }

  // Pieces open with their first part, and on a bar line if there is one to be had.
  bool opensNewPiece(const Token& token) const {
    if (ownNotes < notesOfAPiece || token[Field::time] == 0) return false;
    const Tally& parts = context.tally(Field::part, 0);
    const bool leads = std::all_of(parts.begin(), parts.begin() + token[Field::part],
                                   [](int count) { return count == 0; });
    return leads && (wrap(token.onset, context.barTicks()) <= maxLag ||
                     ownNotes >= notesOfAPiece + notesToAwaitABarLine);
  }

  void addOwn(Token token) {
    if (opensNewPiece(token)) {
      reset(token.onset - wrap(token.onset, context.barTicks()));
      token.set(Field::time, timeClass(context.lastOnset(), token.onset));
    }
    ++ownNotes;
    context.add(token);
    hear();
  }

  void addPlayed(const Token& token) {
    ownNotes = 0;
    context.add(token);
    hear();
  }
};

Predictor::Predictor() : state_(std::make_unique<State>()) { reset(); }
Predictor::~Predictor() = default;
Predictor::Predictor(const Predictor& other) : state_(std::make_unique<State>(*other.state_)) {}

Predictor& Predictor::operator=(const Predictor& other) {
  if (this != &other) *state_ = *other.state_;
  return *this;
}

void Predictor::setModels(const MusicModel* first, const MusicModel* second) {
  const FlushDenormals flush;
  auto& runners = state_->runners;
  if (runners[0].follow(first)) state_->rehear(runners[0]);
  if (runners[1].follow(second)) state_->rehear(runners[1]);
}

void Predictor::reset(double beat) {
  const FlushDenormals flush;
  state_->reset(ticksOf(beat));
}

void Predictor::setBar(double beatsPerBar) {
  state_->context.setBar(barTicksOf(beatsPerBar));
  if (state_->context.noteCount() == 0) reset(lastOnset());
}

void Predictor::moveTo(double beat) { state_->context.moveTo(ticksOf(beat)); }

void Predictor::observe(const Note& note) {
  const FlushDenormals flush;
  state_->addPlayed(state_->tokenOfPlayed(note));
}

void Predictor::observe(const DrawnNote& drawn) {
  const FlushDenormals flush;
  State& state = *state_;
  const Token token = state.tokenAt(drawn.note, ticksOf(drawn.onset));
  if (state.drawnIsNext && token.classes == state.drawn.classes) {
    state.recallShares = state.sharesAfterDrawn;
  }
  state.addOwn(token);
}

void Predictor::release(int pitch, int channel, float beats) {
  const FlushDenormals flush;
  State& state = *state_;
  if (!state.context.release(pitch, channel, durationClass(ticksOf(beats)))) return;
  state.latestInputs() = state.context.inputs();
  for (ModelRunner& runner : state.runners) runner.hearInstead(state.latestInputs());
}

Surprise Predictor::score(const Note& note, const Steering& steering) {
  const FlushDenormals flush;
  const Token token = state_->tokenOfPlayed(note);
  const Surprise surprise = state_->score(token, steering);
  state_->addPlayed(token);
  return surprise;
}

Surprise Predictor::score(Token token, const Steering& steering) {
  const FlushDenormals flush;
  token.set(Field::time, timeClass(state_->context.lastOnset(), token.onset));
  const Surprise surprise = state_->score(token, steering);
  state_->addOwn(token);
  return surprise;
}

DrawnNote Predictor::draw(const Steering& steering, Random& random) {
  const FlushDenormals flush;
  State& state = *state_;
  const Tick last = state.context.lastOnset();
  const Tick waited = steering.earliest ? std::max<Tick>(ticksOf(*steering.earliest) - last, 0) : 0;
  const int span = std::min(state.context.barTicks(), 8 * beatTicks);
  const Shaping shaping{steering, state.context, state.beginNote(steering),
                        last + waited / span * span};

  Token& next = state.drawn = {};
  state.sharesAfterDrawn = state.recallShares;
  if (steering.onset) {
    next.onset = std::max(ticksOf(*steering.onset), last);
    next.set(Field::time, timeClass(last, next.onset));
  }
  for (const Field field : allFields) {
    if (field == Field::chord || (field == Field::time && steering.onset)) {
      state.skip(field, next, steering);
      continue;
    }
    state.predict(field, next, shaping);
    next.set(field, random.choose(std::span(state.shaped).first(classesOf(field))));
    state.settle(field, next[field], state.sharesAfterDrawn);
    if (field != Field::time) continue;
    next.onset = onsetAfter(shaping.from, next[field]);
    next.set(field, timeClass(last, next.onset));
  }
  state.drawnIsNext = true;
  return {noteOf(next), beatsOf(next.onset)};
}

std::array<float, classesOf(Field::chord)> Predictor::chordsUnder(const Note& note) {
  const FlushDenormals flush;
  State& state = *state_;
  std::array<float, classesOf(Field::chord)> chords{};
  chords.fill(1.0F / chords.size());
  if (state.runners[0].model() == nullptr) return chords;
  const Steering steering;
  const Token token = state.tokenOfPlayed(note);
  const Shaping shaping{steering, state.context, state.beginNote(steering)};
  for (const Field field : {Field::time, Field::part, Field::pitch}) {
    state.skip(field, token, steering);
  }
  state.predict(Field::chord, token, shaping);
  std::copy_n(state.shaped.begin(), chords.size(), chords.begin());
  return chords;
}

double Predictor::lastOnset() const { return beatsOf(state_->context.lastOnset()); }
int Predictor::copiedLength() const { return state_->context.copiedLength(); }

}  // namespace glia
