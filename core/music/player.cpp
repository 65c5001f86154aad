// The player's transport and its own playing. player_listening.cpp has its side of the performer.
#include "core/music/player.h"

#include <cmath>

namespace glia {
namespace {

constexpr double shortestNote = 1.0 / 32;  // beats

// Stretches the first half of each `pair` beats and squeezes the second.
double swung(double beat, double pair, double swing) {
  const double phase = beat / pair - std::floor(beat / pair);
  return beat + pair * swing / 3 * std::min(phase, 1 - phase);
}

double roundedUp(double beat, double unit) { return std::ceil(beat / unit - beatTolerance) * unit; }

}  // namespace

void Player::setModels(const MusicModel* first, const MusicModel* second) {
  if (first == first_ && second == second_) return;
  const bool awaited = first_ == nullptr && running_;
  const double tempoBefore = ownTempo();
  first_ = first;
  second_ = second;
  if (first != nullptr) style_ = first->style;
  improviser_.setModels(first, second);
  improviser_.predictor().setBar(barLength());
  if (ownTempo() != tempoBefore && !clock_.following()) clock_.setTempo(now_, ownTempo());
  if (awaited) startAt(roundedUp(beat(), 1));
  replan();
}

void Player::setMode(Mode mode) {
  stopped_ = false;
  if (mode == mode_) return;
  const bool wasImprovising = improvising() && !answer_;
  mode_ = mode;
  hush();
  if (!clock_.following()) clock_.setTempo(now_, ownTempo());
  if (improvising() && !wasImprovising) startAt(roundedUp(beat(), 1));
}

void Player::setControls(const Controls& controls) {
  const double barBefore = barLength();
  controls_ = controls;
  if (barLength() != barBefore) improviser_.predictor().setBar(barLength());
  harmony_.harmonizer.setKey(controls.key);
  voices_.silence(controls.muted);
  voices_.setPolyphony(controls.steering.polyphony);
  replan();
}

void Player::seed(uint64_t seed) {
  random_ = Random(seed);
  // The same seed then gives the same piece, but what the performer played is not thrown away.
  if (!running_ && listener_.noteCount() == 0) reset();
  replan();
}

void Player::reset() {
  hush();
  stopped_ = false;
  improviser_.reset();
  harmony_.harmonizer.reset();
  listener_ = {};
  performersScale_ = allPitchClasses;
  toldKey_.reset();
  fresh_ = true;
  if (running_) startAt(roundedUp(beat(), barLength()));
}

// Ends all that is sounding or under way, except the transport.
void Player::hush() {
  voices_.silence();
  harmony_.forgetChord();
  listener_.endPhrase();
  phraseEnd_ = never;
  cadenceWanted_ = stepping_ = false;
  unscored_.reset();
  dropAnswer();
  replan();
}

void Player::setRunning(bool running) {
  if (running != running_) news_.playing = running;
  running_ = running;
  stopped_ = !running;
  stepping_ = false;
}

void Player::play() {
  if (running_) return;
  dropAnswer();
  clock_.dropSilentSource(now_);
  // A MIDI clock's bars stay where they are. Under a metronome the next beat is the first.
  const double start = !clock_.following() ? beat() : roundedUp(beat(), cued_ ? barLength() : 1);
  renumber(-start);
  setRunning(true);
  startAt(0);
}

void Player::stop() {
  if (running_) resumeBeat_ = clock_.following() ? roundedUp(beat(), 1.0 / 24) : beat();
  setRunning(false);
  hush();
}

void Player::step() {
  if (first_ == nullptr || mode_ == Mode::harmonize) return;
  if (!improvising() && !stepping_) {
    dropAnswer();
    clock_.setTempo(now_, ownTempo());
    renumber(-beat());
    startAt(0);
    stepping_ = true;
  }
  // Past any onsets that are all muted, which `intent` does not allow for more than a bar.
  for (int tries = 0; tries < 64 && (improvising() || stepping_); ++tries) {
    do think();
    while (!improviser_.ready());
    const double onset = improviser_.onset().value_or(0);
    clock_.setTempo(now_, clock_.tempo());
    clock_.shift(onset - beat());
    nextBeat_ = roundedUp(onset, 1);
    voices_.endDue(onset + beatTolerance);
    playOnset();
    if (lastAudible_ == onset) break;
  }
}

void Player::loop(int bars) {
  loopBars_ = bars;
  if (bars == 0) improviser_.loop.letGo();
  holdLoop();
  replan();
}

void Player::holdLoop() {
  if (loopBars_ == 0) return;
  const double reached = running_ ? beat() : earliest_;
  const double barLine = std::floor(reached / barLength() + beatTolerance) * barLength();
  if (!improviser_.loop.hold(barLine, loopBars_ * barLength())) return;
  loopBars_ = 0;
  replan();
}

void Player::setTempo(std::optional<double> tempo) {
  tempo_ = tempo;
  cued_ = false;
  clock_.setTempo(now_, ownTempo());
}

void Player::tick(int ticksPerBeat) { clock_.tick(now_, ticksPerBeat); }

void Player::cue(double start) {
  dropAnswer();
  renumber(start - beat());
  clock_.cue(now_, start);
  cued_ = true;
  resumeBeat_ = start;
  if (running_) startAt(start);
}

void Player::resume() {
  setRunning(true);
  cue(resumeBeat_);
}

void Player::renumber(double shift) {
  clock_.shift(shift);
  voices_.shift(shift);
  improviser_.forgetTimes();
}

// Carries the piece on from `start`, whatever beat it had reached.
void Player::startAt(double start) {
  Predictor& predictor = improviser_.predictor();
  const double last = predictor.lastOnset();
  const double bars = std::ceil((start - last) / barLength() - beatTolerance) - 1;
  if (fresh_) predictor.reset(std::floor(start / barLength() + beatTolerance) * barLength());
  if (!fresh_) predictor.moveTo(last + bars * barLength());
  opening_ = earliest_ = lastAudible_ = start;
  nextBeat_ = roundedUp(start, 1);
  replan();
}

void Player::replan() {
  improviser_.dropPlan();
  nextThought_ = now_;
}

bool Player::improvising() const {
  if (first_ == nullptr) return false;
  return answer_ || (running_ && (mode_ == Mode::free || mode_ == Mode::accompany));
}

Intent Player::intent() const {
  Intent intent{.steering = controls_.steering,
                .performer = performersPart(),
                .keptParts = accompanyingParts(),
                .bar = barLength(),
                .vary = controls_.vary};
  Steering& steering = intent.steering;
  if (controls_.key && steering.scale == allPitchClasses) {
    // With the leading note, which a minor key's cadences need.
    steering.scale = controls_.key->scale() | pitchClassBit(controls_.key->tonic + 11);
  }
  if (mode_ == Mode::accompany && steering.scale == allPitchClasses && steering.chord == 0) {
    steering.scale = performersScale_;
  }
  if (answer_) {
    answer_->steer(intent);
    return intent;
  }
  const double from =
      stepping_ ? earliest_ : std::max(earliest_, roundedUp(beat() - 0.001, shortestGap));
  steering.earliest = from;
  if (opening_ && *opening_ >= from - beatTolerance) steering.onset = opening_;
  // Parts that are not heard are still drawn, or the rest would speed up to fill their place.
  // But a model that keeps to them for a whole bar is made to bring in another.
  if (from - lastAudible_ > barLength()) {
    const bool taken = intent.performer.channel >= 0 && intent.performer.low == 0;
    const uint16_t unheard = controls_.muted | (taken ? 1U << intent.performer.channel : 0);
    if ((style_.parts & ~unheard) != 0) steering.parts = style_.parts & ~unheard;
    if (intent.performer.low > steering.low) steering.high = intent.performer.low - 1;
  }
  return intent;
}

void Player::countThought() {
  if (due(hurryUntil_)) {
    hurryUntil_ = now_ + thoughtInterval;
    hurried_ = 0;
  }
  ++hurried_;
}

void Player::think() {
  countThought();
  improviser_.think(intent(), random_);
  nextThought_ = now_ + thoughtInterval;
}

void Player::playOnset() {
  const auto chord = improviser_.commit();
  for (const DrawnNote& drawn : chord) sound(drawn);
  earliest_ = chord.front().onset + shortestGap;
  opening_.reset();
  fresh_ = false;
  news_.copied = improviser_.copiedLength();
  if (answer_ && !answer_->advance(controls_.steering, random_)) dropAnswer();
  if (stepping_) holdLoop();
  nextThought_ = now_ + thoughtInterval;
}

void Player::sound(const DrawnNote& drawn) {
  const Note note = answer_ ? answer_->voiced(drawn.note) : drawn.note;
  if ((controls_.muted >> note.channel & 1) != 0 || performersPart().covers(note)) return;
  lastAudible_ = drawn.onset;
  const int grid = controls_.steering.grid;
  const double start = grid > 0 || stepping_ ? drawn.onset : std::max(note.beat, drawn.onset);
  const double pair = grid > 0 && grid % 4 == 0 ? 0.5 : 1;
  const double swing = stepping_ ? 0 : controls_.swing;
  const double end = start + std::max<double>(note.beats, shortestNote);
  voices_.schedule({note.pitch, note.velocity, note.channel}, swung(start, pair, swing),
                   swung(end, pair, swing));
}

void Player::countBeat() {
  const double bar = std::floor(nextBeat_ / barLength() + beatTolerance);
  const long inBar = std::lround(nextBeat_ - bar * barLength());
  news_.beat = inBar + 1;
  if (inBar == 0) news_.bar = static_cast<int>(bar) + 1;
  if (inBar == 0) holdLoop();
  // The last beat of 7/8 is a short one.
  nextBeat_ = std::min(bar * barLength() + inBar + 1, (bar + 1) * barLength());
}

double Player::onsetTime() const {
  const auto onset = improviser_.onset();
  if (!onset || !improvising()) return never;
  // A moment's grace lets a sequenced melody note of the same instant be heard first.
  const double time = clock_.startTimeOf(*onset) + (mode_ == Mode::accompany ? 0.01 : 0);
  return hurried_ < hurriedThoughts || improviser_.ready() ? time : std::max(time, hurryUntil_);
}

double Player::thoughtTime() const {
  const bool planning = (improvising() || stepping_) && !improviser_.ready();
  return first_ != nullptr && (planning || unscored_ || !phrase_.empty()) ? nextThought_ : never;
}

void Player::advance() {
  if (due(phraseEnd_)) endPhrase();
  while (running_ && due(clock_.startTimeOf(nextBeat_))) countBeat();
  if (due(thoughtTime())) {
    if (unscored_) {
      scoreHarmonized();
    } else if (!phrase_.empty()) {
      studyPhrase();
    } else {
      think();
    }
  }
  while (due(onsetTime())) {
    if (improviser_.ready()) {
      playOnset();
    } else {
      think();
    }
  }
  // By time and not by beat: a note must end even if the clock that is followed has stopped.
  while (due(clock_.timeOf(voices_.nextEnd()))) voices_.endDue(voices_.nextEnd());
  while (due(clock_.timeOf(voices_.nextStart()))) voices_.startDue(voices_.nextStart());
}

double Player::nextWake() const {
  return std::min({phraseEnd_, thoughtTime(), onsetTime(), clock_.timeOf(voices_.nextEnd()),
                   clock_.timeOf(voices_.nextStart()),
                   running_ ? clock_.startTimeOf(nextBeat_) : never});
}

}  // namespace glia
