// How the context follows a piece. context_questions.cpp has what it tells the network.
#include "core/music/context.h"

#include <algorithm>

#include "core/math/random.h"

namespace glia {
namespace {

uint16_t keyOf(int first, int second, int third) {
  return Random::scramble((first * 1024 + second) * 1024 + third + 1);
}

void setKey(Memory::Entry& entry, Viewpoint viewpoint, uint16_t key) {
  entry.keys[static_cast<int>(viewpoint)] = key;
}

// A chord, or about a sixteenth, an eighth, a quarter or more: loose enough for a performance.
int roughGap(int timeClass) {
  return (timeClass > 0) + (timeClass >= 18) + (timeClass >= 35) + (timeClass >= 70);
}

}  // namespace

void Context::reset(Tick origin, int barTicks) {
  memory_.clear();
  upcoming_ = {};
  keyFinder_ = KeyFinder();
  last_ = {};
  origin_ = lastOnset_ = origin;
  barTicks_ = barTicks;
  chordSize_ = chordSizeBefore_ = partSize_ = copied_ = exactOnsets_ = 0;
  alwaysExact_ = true;
  pace_ = staleness_ = 0;
  for (auto& pitches : recent_) pitches.fill(unknown);
  lines_.fill({});
  sounding_.clear();
  chord_.clear();
  chordBefore_.clear();
  times_ = parts_ = lags_ = {};
  pitches_ = durations_ = velocities_ = {};
}

void Context::moveTo(Tick onset) {
  lastOnset_ = onset;
  sounding_.clear();
}

int Context::sixteenthOf(Tick onset) const {
  return wrap(onset + sixteenthTicks / 2, barTicks_) / sixteenthTicks % 32;
}

int Context::lineOf(const Token& next) const {
  const bool below = next[Field::time] == 0 && next[Field::part] == last_[Field::part];
  return next[Field::part] * voicesPerPart + (below ? std::min(partSize_, voicesPerPart - 1) : 0);
}

Memory::Entry Context::entryOf(const Token& next) const {
  Memory::Entry entry = upcoming_;
  entry.token = next;
  const Line& line = lines_[lineOf(next)];
  const int64_t step = noteCount() - line.lastNote + 1;
  entry.lineStep = line.lastNote > 0 && step < Memory::capacity ? step : 0;
  entry.interval = lastPitch(next) == unknown ? 0 : next[Field::pitch] - lastPitch(next);
  setKey(entry, Viewpoint::place, keyOf(0, sixteenthOf(next.onset), rankOf(next)));
  setKey(entry, Viewpoint::line, keyOf(0, lineOf(next), line.pitch + 1));
  setKey(entry, Viewpoint::instrument, keyOf(0, next[Field::part], next[Field::pitch]));
  return entry;
}

const Tally& Context::tally(Field field, int part) const {
  switch (field) {
    case Field::time:
      return times_;
    case Field::part:
      return parts_;
    case Field::pitch:
      return pitches_[part];
    case Field::duration:
      return durations_[part];
    case Field::velocity:
      return velocities_[part];
    case Field::lag:
      return lags_;
    default:
      return none_;
  }
}

void Context::count(const Token& token, int change) {
  const int part = token[Field::part];
  times_[token[Field::time]] += change;
  parts_[part] += change;
  lags_[token[Field::lag]] += change;
  pitches_[part][token[Field::pitch]] += change;
  if (token[Field::duration] != unknown) durations_[part][token[Field::duration]] += change;
  velocities_[part][token[Field::velocity]] += change;
  if (token.isDrum()) return;
  // Parts share their key.
  for (int other = 0; other < channelCount; ++other) {
    if (other == drumChannel) continue;
    pitches_[other][pitchClassLogits + token[Field::pitch] % octave] += change;
  }
}

void Context::add(const Token& token) {
  const Memory::Entry entry = entryOf(token);
  const int part = token[Field::part];
  const int pitch = token[Field::pitch];
  if (noteCount() >= tallyWindow) count(memory_.back(tallyWindow).token, -1);
  count(token, 1);
  memory_.add(entry);

  Line& line = lines_[lineOf(token)];
  line = {noteCount(), pitch, line.pitch};
  auto& recent = recent_[token.isDrum()];
  std::copy_backward(recent.begin(), recent.end() - 1, recent.end());
  recent[0] = pitch;

  if (rankOf(token) == 0) {
    if (token[Field::time] > 0) {
      const float gap = std::log2(static_cast<float>(onsetAfter(0, token[Field::time])));
      pace_ = pace_ == 0 ? gap : pace_ + 0.1F * (gap - pace_);
    }
    exactOnsets_ = isExact(token.onset) ? std::min(exactOnsets_ + 1, 1000) : 0;
    chordSizeBefore_ = std::exchange(chordSize_, 0);
    partSize_ = 0;
    chordBefore_ = std::exchange(chord_, {});
    sounding_.removeIf([&](const Sounding& note) { return note.end <= token.onset; });
  }
  if (token[Field::lag] > 0) exactOnsets_ = 0;
  alwaysExact_ = alwaysExact_ && exactOnsets_ > 0;
  partSize_ = part == last_[Field::part] ? partSize_ + 1 : 1;
  ++chordSize_;
  if (!token.isDrum()) {
    keyFinder_.hear(pitch);
    chord_.add(static_cast<uint8_t>(pitch));
  }
  sound(token);
  last_ = token;
  lastOnset_ = token.onset;

  const int gap = roughGap(token[Field::time]);
  setKey(upcoming_, Viewpoint::notes, keyOf(gap, part, pitch));
  setKey(upcoming_, Viewpoint::intervals, keyOf(gap, part, entry.interval + pitchCount));
  setKey(upcoming_, Viewpoint::lastPlace, entry.keys[static_cast<int>(Viewpoint::place)]);
  findCopy();
}

void Context::sound(const Token& token) {
  if (token.isDrum()) return;
  sounding_.add({token.onset + durationTicks(std::max(token[Field::duration], 0)),
                 static_cast<int8_t>(token[Field::part]),
                 static_cast<int8_t>(token[Field::pitch])});
}

void Context::findCopy() {
  int longest = 0;
  int times = 0;
  for (const auto precedent : memory_.precedents(Viewpoint::notes, upcoming_)) {
    if (precedent.length > longest) times = 0;
    longest = std::max<int>(longest, precedent.length);
    times += precedent.length == longest ? 1 : 0;
  }
  copied_ = longest < Memory::longestMatch ? longest : std::clamp(copied_ + 1, longest, 1 << 30);
  staleness_ += 0.01F * ((copied_ >= longCopy && times > 1 ? 1.0F : 0.0F) - staleness_);
}

int Context::copiedPitch(const Token& next) const {
  if (copied_ < longCopy) return unknown;
  return Votes(memory_, Viewpoint::notes, entryOf(next), Field::pitch, 0).favourite();
}

bool Context::release(int pitch, int part, int durationClass) {
  for (int back = 1; back <= std::min<int64_t>(noteCount(), tallyWindow); ++back) {
    Token& token = memory_.back(back).token;
    if (token[Field::pitch] != pitch || token[Field::part] != part) continue;
    count(token, -1);
    token.set(Field::duration, durationClass);
    count(token, 1);
    sounding_.removeIf(
        [&](const Sounding& note) { return note.pitch == pitch && note.part == part; });
    sound(token);
    if (back == 1) last_ = token;
    return back == 1;
  }
  return false;
}

void Context::recall(Field field, const Token& next, std::span<float> probabilities) const {
  refineByTally(tally(field, next[Field::part]), probabilities);
  Votes(memory_, Viewpoint::notes, entryOf(next), field, 0).refine(probabilities);
}

}  // namespace glia
