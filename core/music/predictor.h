// A music model at work: it follows a piece note by note, and draws or scores what comes next.
// It holds all the running state. One thread at a time; only the constructors allocate.
//
// Times are in beats, and beat 0 is a bar line. Notes are observed in order of onset: one that is
// earlier than the last counts as part of its chord.
#pragma once

#include <array>
#include <memory>

#include "core/data/notes.h"
#include "core/math/random.h"
#include "core/music/steering.h"
#include "core/music/tokens.h"

namespace glia {

class MusicModel;

// -log probability in nats, field by field.
struct Surprise {
  double time = 0, part = 0, pitch = 0, duration = 0, velocity = 0;

  double total() const { return time + part + pitch + duration + velocity; }
  Surprise& operator+=(const Surprise& other);
};

struct DrawnNote {
  // `beat`, `beats`, `sustainedBeats` (the same), pitch, velocity and channel are set.
  Note note;
  // Of its chord: this never runs backwards. In a performance the notes of a chord are spread, and
  // `note.beat` is up to 1/16 beat later.
  double onset = 0;
};

class Predictor {
 public:
  Predictor();
  ~Predictor();
  Predictor(const Predictor& other);
  // Saves or restores everything in a few microseconds, with no allocation. That includes which
  // models it follows: call setModels() after restoring, if they may have changed.
  Predictor& operator=(const Predictor& other);

  // The models must outlive their use; `second` is for Steering::blend. The memory is kept. New
  // weights of the same model carry on, and another model first hears the last few notes.
  // With no model, notes still go into the memory, but nothing may be drawn.
  void setModels(const MusicModel* first, const MusicModel* second = nullptr);
  // Forgets the piece. The next one begins at `beat`, which should be a bar line.
  void reset(double beat = 0);
  void setBar(double beatsPerBar);
  // Takes `beat` for the last onset, with the memory and the network's state unchanged: for a
  // clock that jumps, or a silence that should not count.
  void moveTo(double beat);

  // Takes in a note that was played. `beats` is 0 while its length is unknown.
  void observe(const Note& note);
  // After a thousand or so of its own notes in a row it begins a new piece, and forgets the last.
  void observe(const DrawnNote& drawn);
  // Gives the length of the latest note observed with this pitch and channel, once it is known.
  void release(int pitch, int channel, float beats);
  // Observes a note and tells how unexpected it was. An unknown length costs nothing.
  Surprise score(const Note& note, const Steering& steering = {});
  // The same for a piece that tokenize() has put in order, taken as if it had been drawn.
  Surprise score(Token token, const Steering& steering = {});

  // Draws the next note, but does not observe it: draw again or drop it as you like.
  DrawnNote draw(const Steering& steering, Random& random);

  // The probability of each class of chordHolding() under a note that has not been observed yet.
  std::array<float, classesOf(Field::chord)> chordsUnder(const Note& note);

  double lastOnset() const;
  // How many of the latest notes repeat an earlier passage of the piece.
  int copiedLength() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace glia
