// Thinks one chord ahead of the music, a note at a time, so that no audio block has to draw a
// whole chord. A plan can be dropped at any moment: only what was played is remembered.
// Times are in beats. Only construction allocates.
#pragma once

#include <span>

#include "core/music/loop.h"

namespace glia {

// The notes that the performer plays. They are drawn like the others, so that the rest fits
// around them, but they are never sounded, and the real ones take their place.
struct PerformersPart {
  int channel = -1;
  int low = 0;  // where one channel holds both hands
  std::optional<int> heldPitch;

  bool covers(const Note& note) const { return note.channel == channel && note.pitch >= low; }
};

// All of a chord but its pitches.
struct Figure {
  int notes = 1;
  float beats = 1;
  uint8_t velocity = 80;
};

struct Intent {
  Steering steering;
  PerformersPart performer;
  // For the chord at the steering's `onset`.
  std::optional<Figure> figure;
  // One of these parts that has been silent for a bar comes in on the bar line. A model left to
  // itself, hearing a melody alone, takes the piece for a solo.
  uint16_t keptParts = 0;
  double bar = 4;
  float vary = 0;  // the chance that a loop's note is drawn anew
};

class Improviser {
 public:
  static constexpr size_t maxChord = 16;

  Improviser();

  void setModels(const MusicModel* first, const MusicModel* second);
  void reset();
  // What it knows of the piece so far. Asking for it drops the plan.
  Predictor& predictor();
  // For when the beats are numbered anew.
  void forgetTimes();
  int copiedLength() const { return played_.copiedLength(); }
  // Takes in a note of the performer's.
  Surprise hear(const Note& note, const PerformersPart& performer);

  void release(int pitch, int channel, float beats);

  void dropPlan();
  // Draws one more note. The steering's `earliest` and `onset` bind only a new plan's first.
  void think(const Intent& intent, Random& random);
  // Of the chord being planned, from its first note on.
  std::optional<double> onset() const;
  bool ready() const { return ready_; }
  // Takes a plan that is ready for played.
  std::span<const DrawnNote> commit();

  Loop loop;

 private:
  struct Planned {
    DrawnNote drawn;
    long place = 0;  // in the loop
  };

  Planned next(const Intent& intent, Steering steering, Random& random);
  DrawnNote drawn(const Intent& intent, Steering steering, Random& random);
  void fillFigure(const Intent& intent, const Figure& figure, Random& random);
  DrawnNote varied(const DrawnNote& looped, Steering steering, Random& random);
  void plan(const Planned& note, const PerformersPart& performer);

  Predictor played_;
  Predictor beforeChord_;  // `played_` without `chord_`
  Predictor ahead_;        // `played_` with `plan_`
  std::vector<DrawnNote> chord_;
  bool chordIsLast_ = false;  // nothing was heard after it
  std::vector<Planned> plan_;
  bool ready_ = false;
  std::optional<Planned> following_;  // the note whose later onset showed the plan to be whole
  long place_ = 0;
  std::array<double, channelCount> lastPlayed_{};  // the onset of each part's latest note
};

}  // namespace glia
