// Turns milliseconds into beats: at a set tempo, or following the ticks of a metronome or a MIDI
// clock. Every tick puts it on an exact beat, so it cannot drift from what it follows.
#pragma once

#include <limits>

#include "core/data/notes.h"
#include "core/music/ring.h"

namespace glia {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr double slowestTempo = 1;
constexpr double fastestTempo = 2000;
constexpr int maxTicksPerBeat = 96;
// Beats that differ by less are the same.
constexpr double beatTolerance = 1e-6;

class BeatClock {
 public:
  double tempo() const { return 60000 / beatLength_; }
  bool following() const { return nextTick_ != never; }

  // While it follows, it stops at the beat of a tick that is late.
  double beatAt(double time) const;
  double timeOf(double beat) const { return time_ + (beat - beat_) * beatLength_; }
  // The same, but `never` for a beat that has to wait for a tick.
  double startTimeOf(double beat) const;

  // Runs by itself from here on.
  void setTempo(double time, double tempo);
  void tick(double time, int ticksPerBeat);
  // Waits for a tick, which will be `beat`.
  void cue(double time, double beat);
  // Runs by itself again if the ticks have ceased.
  void dropSilentSource(double time);
  void shift(double beats);

 private:
  void measureTempo(double time, int ticksPerBeat);

  double time_ = 0;  // a moment, and its beat
  double beat_ = 0;
  double beatLength_ = 60000 / defaultTempo;
  double nextTick_ = never;  // in beats

  Ring<double, maxTicksPerBeat> tickTimes_;
  int ticksPerBeat_ = 1;
};

}  // namespace glia
