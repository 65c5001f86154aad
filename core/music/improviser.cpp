// Thinks one chord ahead of the music.
#include "core/music/improviser.h"

#include <bit>
#include <cmath>
#include <utility>

#include "core/music/beat_clock.h"
#include "core/music/key.h"

namespace glia {
namespace {

constexpr int highestBass = 50;

bool allows(const Steering& steering, const Note& note) {
  return note.isDrum() || (note.pitch >= steering.low && note.pitch <= steering.high &&
                           (steering.scale & pitchClassBit(note.pitch)) != 0);
}

}  // namespace

Improviser::Improviser() {
  chord_.reserve(maxChord);
  plan_.reserve(maxChord);
  forgetTimes();
}

void Improviser::setModels(const MusicModel* first, const MusicModel* second) {
  predictor().setModels(first, second);
}

void Improviser::reset() {
  predictor().reset();
  loop.letGo();
  forgetTimes();
}

void Improviser::forgetTimes() {
  loop.forgetHistory();
  lastPlayed_.fill(-never);
}

Predictor& Improviser::predictor() {
  dropPlan();
  chordIsLast_ = false;
  return played_;
}

Surprise Improviser::hear(const Note& note, const PerformersPart& performer) {
  const auto imagined = [&](const DrawnNote& drawn) { return performer.covers(drawn.note); };
  if (!chordIsLast_ || performer.channel < 0 ||
      std::abs(note.beat - chord_.front().onset) > beatTolerance) {
    return predictor().score(note);
  }
  // The note belongs to the chord just played, a little late: hear that chord again, with it.
  predictor() = beforeChord_;
  const auto firstImagined = std::find_if(chord_.begin(), chord_.end(), imagined);
  const auto place = firstImagined == chord_.end() ? chord_.begin() : firstImagined;
  std::for_each(chord_.begin(), place, [&](const DrawnNote& drawn) { played_.observe(drawn); });
  const Surprise surprise = played_.score(note);
  std::for_each(place, chord_.end(), [&](const DrawnNote& drawn) {
    if (!imagined(drawn)) played_.observe(drawn);
  });
  return surprise;
}

void Improviser::release(int pitch, int channel, float beats) {
  dropPlan();
  played_.release(pitch, channel, beats);
  if (chordIsLast_) beforeChord_.release(pitch, channel, beats);
}

void Improviser::dropPlan() {
  plan_.clear();
  ready_ = false;
  following_.reset();
}

void Improviser::think(const Intent& intent, Random& random) {
  if (ready()) return;
  if (plan_.empty() && !following_) ahead_ = played_;
  if (intent.figure) return fillFigure(intent, *intent.figure, random);
  Steering steering = intent.steering;
  if (plan_.empty() && !following_) {
    if (loop.holding()) place_ = loop.placeAt(steering.earliest.value_or(0));
    return plan(next(intent, steering, random), intent.performer);
  }
  if (following_) plan(*std::exchange(following_, std::nullopt), intent.performer);
  const double onset = plan_.front().drawn.onset;
  const bool full = plan_.size() == maxChord;
  steering.onset.reset();
  steering.earliest = full ? std::optional(onset + 0.125) : std::nullopt;
  if (full && loop.holding()) place_ = loop.placeAt(onset + 0.125);
  const Planned note = next(intent, steering, random);
  if (full || note.drawn.onset > onset + beatTolerance) {
    following_ = note;
    ready_ = true;
  } else {
    plan(note, intent.performer);
  }
}

void Improviser::fillFigure(const Intent& intent, const Figure& figure, Random& random) {
  DrawnNote drawn = ahead_.draw(intent.steering, random);
  drawn.note.beat = drawn.onset;
  drawn.note.beats = drawn.note.sustainedBeats = figure.beats;
  drawn.note.velocity = figure.velocity;
  plan({drawn}, intent.performer);
  ready_ = plan_.size() >= std::min<size_t>(figure.notes, maxChord);
}

Improviser::Planned Improviser::next(const Intent& intent, Steering steering, Random& random) {
  if (!loop.holding()) return {drawn(intent, steering, random)};
  const DrawnNote looped = loop.at(place_);
  const bool kept = allows(steering, looped.note) && !random.chance(intent.vary);
  return {kept ? looped : varied(looped, steering, random), place_++};
}

// The model's own next note, unless that passes over a part that is due. Parts come in order.
DrawnNote Improviser::drawn(const Intent& intent, Steering steering, Random& random) {
  const DrawnNote free = ahead_.draw(steering, random);
  if (intent.keptParts == 0 || plan_.size() == maxChord) return free;
  const double from = plan_.empty() ? steering.earliest.value_or(0) : plan_.front().drawn.onset;
  auto last = lastPlayed_;
  for (const Planned& note : plan_) last[note.drawn.note.channel] = from;
  std::pair<double, int> first(never, 0);
  for (int part = 0; part < channelCount; ++part) {
    const double due = std::max(last[part] + intent.bar, from);
    const double barLine = std::ceil(due / intent.bar - beatTolerance) * intent.bar;
    if ((intent.keptParts >> part & 1) != 0) first = std::min(first, {barLine, part});
  }
  const auto [barLine, part] = first;
  // Over drums, the first to come in is the bass. That tells a model of many styles it is a band.
  const bool bass = (intent.keptParts >> drumChannel & 1) != 0 &&
                    part == std::countr_zero(intent.keptParts) && steering.low <= highestBass - 12;
  const double lead = free.note.channel + bass <= part ? beatTolerance : -beatTolerance;
  if (free.onset < barLine + lead) return free;
  steering.onset = barLine;
  steering.parts = 1U << part;
  if (bass) steering.high = std::min(steering.high, highestBass);
  return ahead_.draw(steering, random);
}

// Another note in the same place and part.
DrawnNote Improviser::varied(const DrawnNote& looped, Steering steering, Random& random) {
  steering.earliest.reset();
  steering.onset = looped.onset;
  steering.parts = 1U << looped.note.channel;
  // The memory, which has heard the loop, would give the same note back.
  steering.memory = 0;
  const uint16_t others = steering.scale & ~pitchClassBit(looped.note.pitch);
  if (others != 0) steering.scale = others;
  DrawnNote drawn = ahead_.draw(steering, random);
  drawn.onset = looped.onset;
  drawn.note.beat = looped.note.beat;
  return drawn;
}

void Improviser::plan(const Planned& note, const PerformersPart& performer) {
  plan_.push_back(note);
  DrawnNote& drawn = plan_.back().drawn;
  // The other parts should suit the key that is down, not a melody that nobody plays.
  if (performer.heldPitch && performer.covers(drawn.note)) {
    drawn.note.pitch = std::max(*performer.heldPitch, performer.low);
  }
  ahead_.observe(drawn);
}

std::optional<double> Improviser::onset() const {
  if (!plan_.empty()) return plan_.front().drawn.onset;
  return following_ ? std::optional(following_->drawn.onset) : std::nullopt;
}

std::span<const DrawnNote> Improviser::commit() {
  beforeChord_ = played_;
  played_ = ahead_;
  chordIsLast_ = true;
  chord_.clear();
  for (const Planned& note : plan_) {
    chord_.push_back(note.drawn);
    lastPlayed_[note.drawn.note.channel] = note.drawn.onset;
    loop.record(note.drawn);
    if (loop.holding()) loop.replace(note.place, note.drawn);
  }
  plan_.clear();
  ready_ = false;
  return chord_;
}

}  // namespace glia
