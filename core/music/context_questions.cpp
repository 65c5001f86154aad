// What the context tells the network: its inputs, and each field's clues and relations.
#include <algorithm>
#include <bit>

#include "core/music/context.h"

namespace glia {
namespace {

constexpr int intervalChoices = 4 * octave + 1;
int intervalSymbol(int from, int to) {
  if (from == unknown || to == unknown) return unknown;
  return std::clamp(to - from, -2 * octave, 2 * octave) + 2 * octave;
}

// 0, 1, 2-3, 4-7...
int magnitudeOf(int64_t count, int choices) {
  return std::min<int>(std::bit_width(static_cast<uint64_t>(count)), choices - 1);
}

constexpr int lengthChoices = classesOf(Field::duration) + 1;
int lengthSymbol(Tick ticks) { return ticks > 0 ? durationClass(ticks) + 1 : 0; }
int gapSymbol(int timeClass) {
  return timeClass == unknown ? unknown : lengthSymbol(onsetAfter(0, timeClass));
}

// A drum's number has nothing to do with the pitch of that number.
int soundSymbol(const Token& token) {
  return token[Field::pitch] + (token.isDrum() ? pitchCount : 0);
}

void addIntervals(Question& question, int from) {
  question.addTable(from == unknown ? pitchCount : from - octave, 2 * octave + 1);
}

void addDegrees(Question& question, int from) {
  question.addCycle(pitchClassLogits, from == unknown ? 0 : octave, octave, wrap(-from, octave));
}

}  // namespace

int Context::degreeOf(int pitch) const {
  return pitch == unknown ? unknown : wrap(pitch - keyFinder_.key().relativeMajor(), octave);
}

Inputs Context::inputs() const {
  Inputs inputs;
  const auto add = [&, started = noteCount() > 0](int value, int choices) {
    inputs.add(started ? value : unknown, choices);
  };
  const auto addPitched = [&](int value, int choices) {
    add(last_.isDrum() ? unknown : value, choices);
  };
  const int pitch = last_[Field::pitch];
  inputs.add(magnitudeOf(noteCount(), 10), 10);
  inputs.add(barTicks_ / sixteenthTicks % 32, 32);
  add(wrap(last_.onset, beatTicks), beatTicks);
  add(sixteenthOf(last_.onset), 32);
  add(wrap(last_.onset - origin_ + sixteenthTicks / 2, 4 * barTicks_) / barTicks_, 4);
  add(gapSymbol(last_[Field::time]), lengthChoices);
  add(std::min(chordSize_, 7), 8);
  add(last_[Field::part], channelCount);
  add(soundSymbol(last_), 2 * pitchCount);
  add(last_[Field::duration] + 1, lengthChoices);
  add(last_[Field::velocity], classesOf(Field::velocity));
  addPitched(pitch % octave, octave);
  addPitched(degreeOf(pitch), octave);
  for (int back = 1; back <= 4; ++back) {
    addPitched(intervalSymbol(recent_[0][back], pitch), intervalChoices);
  }
  const int voice = std::clamp(partSize_, 1, voicesPerPart) - 1;
  const Line& line = lines_[last_[Field::part] * voicesPerPart + voice];
  addPitched(intervalSymbol(line.pitchBefore, pitch), intervalChoices);
  return inputs;
}

void Context::ask(Field field, const Token& next, bool remembers, Question& question) const {
  question.begin(field, tally(field, next[Field::part]));
  const Memory::Entry upcoming = entryOf(next);
  const Memory::Entry* entry = remembers ? &upcoming : nullptr;
  switch (field) {
    case Field::time:
      return askTime(entry, question);
    case Field::part:
      return askPart(next, entry, question);
    case Field::pitch:
      return askPitch(next, entry, question);
    case Field::chord:
      return askChord(next, question);
    case Field::duration:
      return askDuration(entry, question);
    case Field::velocity:
      return askVelocity(next, entry, question);
    case Field::lag:
      return question.clues.add(next[Field::velocity], classesOf(Field::velocity));
  }
}

Votes Context::vote(Viewpoint viewpoint, const Memory::Entry* next, Question& question,
                    int blur) const {
  const Votes votes =
      next ? Votes(memory_, viewpoint, *next, question.field(), lastPitch(next->token)) : Votes();
  votes.addTo(question, blur);
  question.endVotes();
  return votes;
}

void Context::askTime(const Memory::Entry* entry, Question& question) const {
  const Votes votes = vote(Viewpoint::notes, entry, question, 2);
  vote(Viewpoint::intervals, entry, question, 2);
  vote(Viewpoint::lastPlace, entry, question, 2);

  // Scoring where in the beat a gap lands is what holds music to the grid, or to the click.
  question.addCycle(1, exactGaps, beatTicks, wrap(lastOnset_ + 1, beatTicks));
  Tick firstEnd = 0;
  for (const Sounding& note : sounding_) {
    const Tick left = note.end - lastOnset_;
    if (left > 1 && (firstEnd == 0 || left < firstEnd)) firstEnd = left;
  }
  const int atEnd = question.takeOutputs(1);
  if (firstEnd > 0) {
    const int gap = timeClass(lastOnset_, lastOnset_ + firstEnd);
    question.addSpan(atEnd, gap, gap);
  }

  question.clues.add(votes.confidence(), Votes::confidences);
  question.clues.add(gapSymbol(votes.favourite()), lengthChoices);
  question.clues.add(lengthSymbol(firstEnd), lengthChoices);
  question.clues.add(magnitudeOf(exactOnsets_, 6), 6);
  question.clues.add(std::min(chordSize_, 5) * 6 + std::min(chordSizeBefore_, 5), 36);
  question.clues.add(magnitudeOf(entry ? copied_ / Memory::longestMatch : 0, 4), 4);
}

void Context::askPart(const Token& next, const Memory::Entry* entry, Question& question) const {
  vote(Viewpoint::notes, entry, question, 0);
  vote(Viewpoint::place, entry, question, 0);

  question.addTable(last_[Field::part] - 3, 7);
  const int busy = question.takeOutputs(1);
  int busyParts = 0;
  for (const Sounding& note : sounding_) {
    if (note.end <= next.onset || busyParts & 1 << note.part) continue;
    busyParts |= 1 << note.part;
    question.addSpan(busy, note.part, note.part);
  }

  question.clues.add(gapSymbol(next[Field::time]), lengthChoices);
  question.clues.add(wrap(next.onset, beatTicks), beatTicks);
  question.clues.add(sixteenthOf(next.onset), 32);
  question.clues.add(std::min(rankOf(next), 7), 8);
}

void Context::askPitch(const Token& next, const Memory::Entry* entry, Question& question) const {
  const Votes votes = vote(Viewpoint::notes, entry, question, 0);
  vote(Viewpoint::intervals, entry, question, 0);
  vote(Viewpoint::place, entry, question, 0);
  const Votes lineVotes = vote(Viewpoint::line, entry, question, 0);

  const auto& recent = recent_[next.isDrum()];
  const Line& line = lines_[lineOf(next)];
  for (int back = 0; back < 4; ++back) addIntervals(question, recent[back]);
  addIntervals(question, line.pitch);
  addIntervals(question, line.pitchBefore);
  // Within a part, a chord only goes down.
  const int higher = question.takeOutputs(1);
  if (lineOf(next) % voicesPerPart > 0) question.addSpan(higher, recent[0], pitchCount - 1);
  relateHarmony(next, question);

  question.clues.add(next[Field::part], channelCount);
  question.clues.add(votes.confidence(), Votes::confidences);
  question.clues.add(lineVotes.confidence(), Votes::confidences);
  question.clues.add(next.isDrum() ? unknown : degreeOf(line.pitch), octave);
  question.clues.add(intervalSymbol(recent[0], line.pitch), intervalChoices);
}

void Context::relateHarmony(const Token& next, Question& question) const {
  const bool pitched = !next.isDrum();
  addDegrees(question, pitched ? keyFinder_.key().relativeMajor() : unknown);
  addDegrees(question, pitched ? lastPitch(next) : unknown);
  addDegrees(question, pitched && rankOf(next) > 1 && !chord_.empty() ? chord_[0] : unknown);

  // One output for the very pitch, and one for its pitch class.
  const auto relate = [&](int output, int pitch) {
    question.addSpan(output, pitch, pitch);
    const int pitchClass = pitchClassLogits + pitch % octave;
    question.addSpan(output + 1, pitchClass, pitchClass);
  };
  const int sounds = question.takeOutputs(2);
  const int sounded = question.takeOutputs(2);
  if (!pitched) return;
  for (const Sounding& note : sounding_) {
    if (note.end > next.onset) relate(sounds, note.pitch);
  }
  for (const int pitch : rankOf(next) > 0 ? chordBefore_ : chord_) relate(sounded, pitch);
}

void Context::askChord(const Token& next, Question& question) const {
  const int pitch = next[Field::pitch];
  question.clues.add(soundSymbol(next), 2 * pitchCount);
  question.clues.add(next.isDrum() ? unknown : degreeOf(pitch), octave);
  question.clues.add(intervalSymbol(lines_[lineOf(next)].pitch, pitch), intervalChoices);
}

void Context::askDuration(const Memory::Entry* entry, Question& question) const {
  const Votes votes = vote(Viewpoint::notes, entry, question, 2);
  vote(Viewpoint::line, entry, question, 2);
  vote(Viewpoint::place, entry, question, 2);
  const int before = last_[Field::duration];
  question.addTable(before == unknown ? maxClasses : before - 2, 5);
  question.clues.add(votes.confidence(), Votes::confidences);
}

void Context::askVelocity(const Token& next, const Memory::Entry* entry, Question& question) const {
  vote(Viewpoint::notes, entry, question, 2);
  vote(Viewpoint::instrument, entry, question, 2);
  vote(Viewpoint::place, entry, question, 2);
  question.addTable(noteCount() == 0 ? maxClasses : last_[Field::velocity] - 7, 15);
  question.clues.add(next[Field::duration] + 1, lengthChoices);
}

}  // namespace glia
