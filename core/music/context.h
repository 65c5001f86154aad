// All that is known of a piece so far, apart from the network's state, and the questions that
// follow from it. Training and playing share it, so they see the same. Nothing allocates.
//
// Stored weights belong to these inputs, clues and relations: see MusicModel::scheme.
#pragma once

#include "core/music/votes.h"

namespace glia {

constexpr int inputsPerNote = 18;
using Inputs = Symbols<inputsPerNote>;

class Context {
 public:
  Context() { reset(0, 4 * beatTicks); }

  // A new piece, whose first note is not before `origin`.
  void reset(Tick origin, int barTicks);
  void setBar(int barTicks) { barTicks_ = barTicks; }
  void moveTo(Tick onset);

  // Takes in a note, whose time class must follow from lastOnset().
  void add(const Token& token);
  // Gives a recent note its length. True if it was the last one, which changes inputs().
  bool release(int pitch, int part, int durationClass);

  // The last note, for the recurrent layer.
  Inputs inputs() const;
  // `next` has its fields before `field`, and with its time its onset.
  void ask(Field field, const Token& next, bool remembers, Question& question) const;
  // Turns any distribution into the memory's own prediction, with that as the last resort.
  void recall(Field field, const Token& next, std::span<float> probabilities) const;

  int64_t noteCount() const { return memory_.count(); }
  Tick lastOnset() const { return lastOnset_; }
  int barTicks() const { return barTicks_; }
  int chordSize() const { return chordSize_; }  // notes at the last onset
  int copiedLength() const { return copied_; }
  // The share of the last hundred notes or so that were in a passage heard twice before.
  float staleness() const { return staleness_; }
  // The pitch that would carry a long copy on, or unknown.
  int copiedPitch(const Token& next) const;
  int exactOnsets() const { return exactOnsets_; }  // in a row, up to the last
  bool alwaysExact() const { return alwaysExact_; }
  float pace() const { return pace_; }  // the mean log2 of recent gaps, in ticks
  const Tally& tally(Field field, int part) const;

 private:
  static constexpr int voicesPerPart = 4;
  static constexpr int tallyWindow = 255;
  static constexpr int longCopy = 8;

  // The notes that are the highest, second highest... of their part at their onsets.
  struct Line {
    int64_t lastNote = 0;  // noteCount() after it
    int pitch = unknown, pitchBefore = unknown;
  };
  struct Sounding {
    Tick end;
    int8_t part, pitch;
  };

  Memory::Entry entryOf(const Token& next) const;
  int rankOf(const Token& next) const { return next[Field::time] == 0 ? chordSize_ : 0; }
  int lineOf(const Token& next) const;
  int lastPitch(const Token& next) const { return recent_[next.isDrum()][0]; }
  int sixteenthOf(Tick onset) const;
  int degreeOf(int pitch) const;
  void count(const Token& token, int change);
  void sound(const Token& token);
  void findCopy();

  Votes vote(Viewpoint viewpoint, const Memory::Entry* next, Question& question, int blur) const;
  void askTime(const Memory::Entry* entry, Question& question) const;
  void askPart(const Token& next, const Memory::Entry* entry, Question& question) const;
  void askPitch(const Token& next, const Memory::Entry* entry, Question& question) const;
  void relateHarmony(const Token& next, Question& question) const;
  void askChord(const Token& next, Question& question) const;
  void askDuration(const Memory::Entry* entry, Question& question) const;
  void askVelocity(const Token& next, const Memory::Entry* entry, Question& question) const;

  Memory memory_;
  Memory::Entry upcoming_;  // with the keys that the past alone decides
  KeyFinder keyFinder_;
  Token last_;
  Tick origin_ = 0;
  Tick lastOnset_ = 0;
  int barTicks_ = 4 * beatTicks;
  int chordSize_ = 0;
  int chordSizeBefore_ = 0;
  int partSize_ = 0;  // notes of the last part at the last onset
  int copied_ = 0;
  float staleness_ = 0;
  int exactOnsets_ = 0;
  bool alwaysExact_ = true;
  float pace_ = 0;
  std::array<std::array<int, 5>, 2> recent_{};  // pitches, latest first; then the same for drums
  std::array<Line, channelCount * voicesPerPart> lines_;
  ShortList<Sounding, 24> sounding_;
  ShortList<uint8_t, 8> chord_, chordBefore_;  // the pitches at the last two onsets
  Tally times_{}, parts_{}, lags_{}, none_{};
  std::array<Tally, channelCount> pitches_{}, durations_{}, velocities_{};
};

}  // namespace glia
