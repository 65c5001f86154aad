// Plays a music model in real time, alone or with a performer. It knows only logical time, in
// milliseconds: set the time, call what you like, `advance`, send the events, and come back at
// `nextWake`. One thread; only construction allocates.
#pragma once

#include <utility>

#include "core/music/answer.h"
#include "core/music/harmony.h"
#include "core/music/improviser.h"
#include "core/music/music_model.h"
#include "core/names.h"

namespace glia {

enum class Mode { free, answer, harmonize, accompany };
constexpr auto namesOf(Mode) { return names("free", "answer", "harmonize", "accompany"); }

struct Controls {
  Steering steering;
  uint16_t muted = 0;  // a bit for each channel
  float swing = 0;     // 0 is straight and 1 a triplet feel
  float vary = 0;
  // These are found from the model or the performer where they are not given.
  std::optional<Metre> metre;
  std::optional<Key> key;
  std::optional<int> part;      // the channel that the performer takes, to be accompanied
  std::optional<double> pause;  // ms of silence that end a phrase
};

// What has happened since it was last asked.
struct News {
  std::optional<int> bar;         // from 1
  std::optional<int> beat;        // in the bar, from 1
  std::optional<float> surprise;  // at the performer's last note, in nats
  std::optional<int> copied;
  std::optional<Key> key;
  std::optional<bool> playing;
  std::optional<bool> answering;

  bool operator==(const News&) const = default;
};

class Player {
 public:
  Player() { phrase_.reserve(Listener::phraseNotes); }

  void setTime(double time) { now_ = time; }
  // Does all that is due.
  void advance();
  double nextWake() const;
  std::optional<NoteEvent> nextEvent() { return voices_.nextEvent(); }
  News takeNews() { return std::exchange(news_, {}); }

  // They must live until they are replaced. Notes that are sounding end as they would have.
  void setModels(const MusicModel* first, const MusicModel* second = nullptr);
  void setMode(Mode mode);
  Mode mode() const { return mode_; }
  const Controls& controls() const { return controls_; }
  void setControls(const Controls& controls);
  void seed(uint64_t seed);
  // Forgets the piece so far, and the performer.
  void reset();

  void play();
  void stop();
  // Sounds the next onset now.
  void step();
  // Holds the last whole bars, as soon as there are so many. 0 lets go.
  void loop(int bars);
  void cadence();

  // Nothing takes the model's tempo.
  void setTempo(std::optional<double> tempo);
  double tempo() const { return clock_.tempo(); }
  Metre metre() const { return controls_.metre.value_or(style_.metre); }
  void tick(int ticksPerBeat);
  // The next tick is the beat `start`.
  void cue(double start);
  // Plays on from the cue, or from where it was stopped.
  void resume();

  void hear(NoteEvent note);
  const Listener& listener() const { return listener_; }

 private:
  // Longer than an audio block, so that each holds one step of thought at most.
  static constexpr double thoughtInterval = 1.5;
  // A chord that is due but not yet drawn, as when the performer plays on the very beat, takes so
  // many steps in one block at most. A larger one is a block late.
  static constexpr int hurriedThoughts = 4;
  // The model's finest step, in beats.
  static constexpr double shortestGap = 1.0 / 48;

  double beat() const { return clock_.beatAt(now_); }
  bool due(double time) const { return time <= now_ + 1e-4; }
  double barLength() const { return metre().beatsPerBar(); }
  double ownTempo() const { return tempo_.value_or(style_.tempo); }
  // Whether it plays on by itself.
  bool improvising() const;
  double onsetTime() const;
  double thoughtTime() const;

  void hush();
  void setRunning(bool running);
  void renumber(double shift);
  void startAt(double start);
  void replan();
  Intent intent() const;
  void countThought();
  void think();
  void playOnset();
  void sound(const DrawnNote& drawn);
  void countBeat();
  void holdLoop();

  // In player_listening.cpp.
  void press(NoteEvent key);
  void release(NoteEvent key);
  void playWithPerformer();
  void beginPhrase();
  double heardBeat() const;
  int partOf(int channel) const;
  PerformersPart performersPart() const;
  uint16_t accompanyingParts() const;
  void harmonize(NoteEvent key, const Note& note);
  void scoreHarmonized();
  void endPhrase();
  void studyPhrase();
  void dropAnswer();
  void tellKey(Key key);

  Mode mode_ = Mode::free;
  Controls controls_;
  std::optional<double> tempo_;
  MusicStyle style_;
  const MusicModel* first_ = nullptr;
  const MusicModel* second_ = nullptr;
  Random random_;
  double now_ = 0;

  BeatClock clock_;
  Voices voices_;
  Improviser improviser_;
  Listener listener_;
  Harmony harmony_;
  Predictor earlier_;  // before the phrase to answer, or the note harmonised
  News news_;

  bool running_ = false;  // after `play`
  bool stopped_ = false;  // after `stop`, when the performer's notes do not start it
  bool stepping_ = false;
  bool fresh_ = true;              // nothing has been played or heard
  bool cued_ = false;              // the clock that is followed has bars of its own
  std::optional<double> opening_;  // the beat that the next chord must fall on
  double earliest_ = 0;            // for the next chord
  double lastAudible_ = 0;
  double nextBeat_ = 0;
  double resumeBeat_ = 0;
  double nextThought_ = 0;  // ms
  double hurryUntil_ = 0;   // ms
  int hurried_ = 0;
  int loopBars_ = 0;  // wanted, but not yet held

  double phraseEnd_ = never;  // ms
  int performersChannel_ = 0;
  float performersPitch_ = 72;  // a running mean
  uint16_t performersScale_ = allPitchClasses;
  std::optional<Key> toldKey_;
  bool cadenceWanted_ = false;
  // A harmonised note is scored after its chord has gone out, which should not wait for that.
  std::optional<Note> unscored_;
  // An answer is prepared by hearing the phrase again, written down in the performer's own tempo.
  std::vector<Note> phrase_;
  size_t studied_ = 0;
  Manner manner_;
  double phraseBeat_ = 0;
  double phraseTempo_ = defaultTempo;
  std::optional<Answer> answer_;
};

}  // namespace glia
