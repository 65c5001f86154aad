// What the performer has lately played, and its manner.
#include "core/music/listener.h"

#include <cmath>

namespace glia {
namespace {

constexpr double chordSpread = 40;    // ms within which notes make one onset
constexpr double longestHold = 8000;  // ms after which a key's note-off is taken for lost
constexpr double longestRest = 4;     // beats, as written down
constexpr double gridStep = 0.25;     // beats: the grid that steady playing is written on

double fittedTempo(double gap, double usual) {
  if (gap == 0) return usual;
  const double pulse = 60000 / gap;
  return pulse * std::exp2(std::round(std::log2(usual / pulse)));
}

double onGrid(double beats) { return std::round(beats / gridStep) * gridStep; }

// Whether nearly every gap is a whole number of steps, give or take a human's error.
bool isSteady(const std::vector<Note>& notes) {
  int gaps = 0;
  int strays = 0;
  for (size_t index = 1; index < notes.size(); ++index) {
    const double gap = notes[index].beat - notes[index - 1].beat;
    gaps += gap > 0;
    strays += std::abs(gap - onGrid(gap)) > 0.07;
  }
  return strays * 4 <= gaps;
}

}  // namespace

uint16_t Manner::scale() const {
  const unsigned foreign = pitchClasses & ~key.scale();
  const unsigned altered = foreign << 1 | foreign >> 1 | foreign << 11 | foreign >> 11;
  return pitchClasses | (key.scale() & ~altered);
}

void Listener::press(NoteEvent note, double time) {
  release(note, time);
  if (!inPhrase()) phraseTime_ = time;
  notes_.add({note, time});
}

std::optional<double> Listener::release(NoteEvent note, double time) {
  for (size_t number = notes_.end(); number-- > notes_.begin();) {
    Played& played = notes_[number];
    if (played.note.pitch != note.pitch || played.note.channel != note.channel) continue;
    if (played.end != never) break;
    played.end = time;
    const double length = time - played.start;
    if (note.channel != drumChannel) {
      keyFinder_.hear(note.pitch, static_cast<float>(std::clamp(length / 500, 0.5, 2.0)));
    }
    return length;
  }
  return {};
}

std::optional<int> Listener::heldPitch() const {
  if (notes_.empty() || notes_.back().end != never) return {};
  return notes_.back().note.pitch;
}

size_t Listener::phraseBegin() const {
  return notes_.end() - std::min(notes_.end() - phraseStart_, phraseNotes);
}

Manner Listener::mannerFrom(size_t first) const {
  Manner manner;
  std::array<float, capacity> gaps;
  size_t gapCount = 0;
  double onset = -never;
  for (size_t number = first; number < notes_.end(); ++number) {
    const auto& [note, start, end] = notes_[number];
    if (start - onset > chordSpread) {
      if (number > first) gaps[gapCount++] = static_cast<float>(start - onset);
      onset = start;
    }
    manner.channels |= 1U << note.channel;
    manner.span = start - phraseTime_;
    if (note.channel == drumChannel) continue;
    manner.pitchClasses |= pitchClassBit(note.pitch);
    manner.low = std::min<int>(manner.low, note.pitch);
    manner.high = std::max<int>(manner.high, note.pitch);
  }
  if (gapCount == 0) return manner;
  std::sort(gaps.begin(), gaps.begin() + gapCount);
  // The mean of the gaps near the median, which a player's errors move less than the median.
  const float median = gaps[gapCount / 2];
  int near = 0;
  for (const float gap : std::span(gaps).first(gapCount)) {
    if (std::abs(gap - median) < 0.2F * median) manner.usualGap += (gap - manner.usualGap) / ++near;
  }
  manner.longestGap = gaps[gapCount - 1];
  return manner;
}

Manner Listener::manner() const {
  Manner manner = mannerFrom(phraseBegin());
  manner.key = key();
  return manner;
}

double Listener::phraseEnd(std::optional<double> pause) const {
  if (!inPhrase()) return never;
  double quiet = 0;
  for (size_t number = phraseBegin(); number < notes_.end(); ++number) {
    const Played& played = notes_[number];
    // Drum pads often send no note-off.
    const double hold = played.note.channel == drumChannel ? 0 : longestHold;
    quiet = std::max(quiet, played.end == never ? played.start + hold : played.end);
  }
  if (pause) return quiet + *pause;
  const Manner heard = mannerFrom(phraseBegin());
  const double expected = std::max(2.2 * heard.usualGap, 1.2 * heard.longestGap);
  const double wait = heard.usualGap == 0 ? 1200 : std::clamp(expected, 700.0, 2500.0);
  return std::max(notes_.back().start + wait, quiet + 400);
}

double Listener::tempoNear(double usual) const {
  return fittedTempo(mannerFrom(phraseBegin()).usualGap, usual);
}

void Listener::transcribe(size_t first, double tempo, std::vector<Note>& notes) const {
  const double beatLength = 60000 / tempo;
  notes.clear();
  double onset = notes_[first].start;
  double beat = 0;
  for (size_t number = first; number < notes_.end(); ++number) {
    const auto& [note, start, end] = notes_[number];
    if (start - onset > chordSpread) {
      beat += std::min((start - onset) / beatLength, longestRest);
      onset = start;
    }
    const double length = end == never ? gridStep : (end - start) / beatLength;
    notes.push_back({.beat = beat,
                     .beats = static_cast<float>(std::max(length, gridStep / 8)),
                     .pitch = note.pitch,
                     .velocity = note.velocity,
                     .channel = note.channel});
    notes.back().sustainedBeats = notes.back().beats;
  }
  if (!isSteady(notes)) return;
  // Gap by gap, so that a tempo that wanders stays on the grid.
  double played = 0;
  double written = 0;
  for (Note& note : notes) {
    written += onGrid(note.beat - played);
    played = note.beat;
    note.beat = written;
  }
}

void Listener::transcribePhrase(double tempo, std::vector<Note>& notes) const {
  transcribe(phraseBegin(), tempo, notes);
}

Piece Listener::piece(double usualTempo) const {
  const double tempo = fittedTempo(mannerFrom(notes_.begin()).usualGap, usualTempo);
  Piece piece{.tempos = {{0, tempo}}};
  transcribe(notes_.begin(), tempo, piece.notes);
  piece.settle();
  return piece;
}

}  // namespace glia
