// What the player does with the performer's notes, mode by mode.
#include <bit>
#include <cmath>

#include "core/music/player.h"

namespace glia {
namespace {

constexpr uint16_t pitchedParts = allParts & ~(1U << drumChannel);
constexpr size_t notesThatShowAKey = 6;
constexpr double closingChord = 2;  // beats

}  // namespace

void Player::hear(NoteEvent note) {
  if (note.velocity > 0) {
    press(note);
  } else {
    release(note);
  }
  phraseEnd_ = listener_.phraseEnd(controls_.pause);
}

void Player::press(NoteEvent key) {
  if (mode_ == Mode::answer) {
    voices_.silence();
    dropAnswer();
  }
  if (mode_ == Mode::accompany && !running_ && !stopped_) playWithPerformer();
  if (!listener_.inPhrase()) beginPhrase();
  listener_.press(key, now_);
  performersChannel_ = key.channel;
  performersPitch_ += (key.pitch - performersPitch_) / std::min<float>(listener_.noteCount(), 8);
  if (mode_ == Mode::accompany && listener_.noteCount() >= notesThatShowAKey &&
      key.channel != drumChannel) {
    performersScale_ = listener_.manner().scale();
  }
  const Note note{.beat = heardBeat(),
                  .pitch = key.pitch,
                  .velocity = key.velocity,
                  .channel = static_cast<uint8_t>(partOf(key.channel))};
  if (first_ == nullptr) {
    improviser_.predictor().observe(note);
  } else if (mode_ == Mode::harmonize) {
    if (!note.isDrum()) harmonize(key, note);
  } else if (note.isDrum() || mode_ == Mode::answer || style_.parts != 1U << drumChannel) {
    // A drummer keeps to its groove, whatever tune is played over it.
    news_.surprise = static_cast<float>(improviser_.hear(note, performersPart()).total());
    countThought();
    replan();
  }
  fresh_ = false;
}

void Player::release(NoteEvent key) {
  harmony_.release(key, voices_);
  const auto length = listener_.release(key, now_);
  if (!length) return;
  improviser_.release(key.pitch, partOf(key.channel),
                      static_cast<float>(*length * tempo() / 60000));
  replan();
}

// The performer's first note is the downbeat, unless a clock has its own.
void Player::playWithPerformer() {
  clock_.dropSilentSource(now_);
  if (!cued_ || !clock_.following()) renumber(clock_.following() ? -std::round(beat()) : -beat());
  setRunning(true);
  startAt(std::round(beat()));
}

void Player::beginPhrase() {
  clock_.dropSilentSource(now_);
  if (improvising()) return;
  // With no pulse to keep to, a phrase begins on a bar line.
  const bool keepsTime = clock_.following() || (running_ && mode_ == Mode::harmonize);
  if (!keepsTime) renumber(std::ceil(beat() / barLength()) * barLength() - beat());
  stepping_ = false;
  const double counted = nextBeat_;
  phraseBeat_ = heardBeat();
  startAt(phraseBeat_);
  if (keepsTime) nextBeat_ = counted;
  if (mode_ == Mode::answer) earlier_ = improviser_.predictor();
}

// Where there is a pulse to play to, a note is taken to be meant for the nearest step.
double Player::heardBeat() const {
  if (!improvising() && !clock_.following() && mode_ != Mode::harmonize) return beat();
  const int steps = controls_.steering.grid > 0 ? controls_.steering.grid : 4;
  const double triplet = std::round(beat() * 3) / 3;
  return std::abs(triplet - beat()) < 0.02 ? triplet : std::round(beat() * steps) / steps;
}

// The model's channel that stands for one of the performer's.
int Player::partOf(int channel) const {
  if (mode_ == Mode::accompany && controls_.part) return *controls_.part;
  if (channel == drumChannel) return channel;
  if (mode_ == Mode::harmonize) return 0;
  const uint16_t pitched = style_.parts & pitchedParts;
  return pitched == 0 || (pitched >> channel & 1) != 0 ? channel : std::countr_zero(pitched);
}

PerformersPart Player::performersPart() const {
  if (mode_ != Mode::accompany) return {};
  PerformersPart part{.channel = partOf(performersChannel_)};
  if (part.channel == drumChannel) return part;
  part.heldPitch = listener_.heldPitch();
  // A model of one instrument accompanies with what lies under the performer's register.
  if ((style_.parts & pitchedParts) == 1U << part.channel) {
    part.low = std::max(static_cast<int>(performersPitch_) - 7, 1);
  }
  return part;
}

// The model's first two other parts, which are bass and chords in most music, and its drums.
uint16_t Player::accompanyingParts() const {
  if (mode_ != Mode::accompany) return 0;
  const unsigned others = style_.parts & ~(1U << partOf(performersChannel_));
  unsigned further = others & pitchedParts;
  for (int kept = 0; kept < 2; ++kept) further &= further - 1;
  return others & ~further;
}

void Player::harmonize(NoteEvent key, const Note& note) {
  earlier_ = improviser_.predictor();
  unscored_ = note;
  nextThought_ = now_ + thoughtInterval;
  Harmonizer& harmonizer = harmony_.harmonizer;
  const Voicing voicing =
      harmonizer.harmonize(note, improviser_.predictor(), controls_.steering, random_);
  harmony_.sound(voicing, key, controls_.muted, voices_);
  if ((harmonizer.key().tonicChord() & pitchClassBit(key.pitch)) != 0) cadenceWanted_ = false;
  tellKey(harmonizer.key());
}

void Player::scoreHarmonized() {
  earlier_.setModels(first_, second_);
  if (unscored_) news_.surprise = static_cast<float>(earlier_.score(*unscored_).total());
  unscored_.reset();
}

// It may come before the last note, during it or after it.
void Player::cadence() {
  if (mode_ != Mode::harmonize) return;
  Harmonizer& harmonizer = harmony_.harmonizer;
  const auto held = harmony_.heldPitch();
  const bool fits = held && (harmonizer.key().tonicChord() & pitchClassBit(*held)) != 0;
  const bool ended = harmony_.begun() && !listener_.inPhrase();
  if (fits || ended) harmony_.close(beat() + closingChord, controls_.muted, voices_);
  cadenceWanted_ = !fits && !ended;
  if (!ended) harmonizer.cadence();
}

void Player::endPhrase() {
  phraseEnd_ = never;
  if (cadenceWanted_) harmony_.close(beat() + closingChord, controls_.muted, voices_);
  cadenceWanted_ = false;
  if (mode_ == Mode::answer && !stopped_) {
    manner_ = listener_.manner();
    manner_.key = controls_.key.value_or(manner_.key);
    if (manner_.pitchClasses != 0) tellKey(manner_.key);
    phraseTempo_ = clock_.following() ? tempo() : listener_.tempoNear(ownTempo());
    listener_.transcribePhrase(phraseTempo_, phrase_);
    studied_ = 0;
    nextThought_ = now_;
  }
  listener_.endPhrase();
}

// Hears a little more of the phrase as it was written down, and at its end begins the answer.
void Player::studyPhrase() {
  nextThought_ = now_ + thoughtInterval;
  earlier_.setModels(first_, second_);
  for (int count = 0; count < 2 && studied_ < phrase_.size(); ++count) {
    Note& note = phrase_[studied_++];
    note.beat += phraseBeat_;
    note.channel = partOf(note.channel);
    earlier_.observe(note);
  }
  if (studied_ < phrase_.size()) return;
  improviser_.predictor() = earlier_;
  if (!clock_.following()) {
    clock_.setTempo(now_, phraseTempo_);
    renumber(std::ceil(beat() / barLength()) * barLength() - beat());
  }
  const double start = std::ceil(beat() - beatTolerance);
  improviser_.loop.letGo();
  startAt(start);
  answer_.emplace(phrase_, manner_, start, phraseTempo_);
  phrase_.clear();
  news_.answering = true;
}

void Player::dropAnswer() {
  phrase_.clear();
  if (!answer_) return;
  answer_.reset();
  news_.answering = false;
  improviser_.dropPlan();
}

void Player::tellKey(Key key) {
  if (toldKey_ != key) news_.key = toldKey_ = key;
}

}  // namespace glia
