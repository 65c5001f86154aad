// Turns milliseconds into beats.
#include "core/music/beat_clock.h"

#include <algorithm>
#include <cmath>

namespace glia {
namespace {

// A source that misses so many ticks has paused, rather than slowed down.
constexpr double missedTicks = 3;

}  // namespace

double BeatClock::beatAt(double time) const {
  return std::min(beat_ + (time - time_) / beatLength_, nextTick_);
}

double BeatClock::startTimeOf(double beat) const {
  return beat > nextTick_ - beatTolerance ? never : timeOf(beat);
}

void BeatClock::setTempo(double time, double tempo) {
  beat_ = beatAt(time);
  time_ = time;
  beatLength_ = 60000 / std::clamp(tempo, slowestTempo, fastestTempo);
  nextTick_ = never;
  tickTimes_.clear();
}

void BeatClock::tick(double time, int ticksPerBeat) {
  // Rounding every time keeps sums of 1/24 from straying.
  beat_ = std::round((following() ? nextTick_ : beatAt(time)) * ticksPerBeat) / ticksPerBeat;
  time_ = time;
  nextTick_ = beat_ + 1.0 / ticksPerBeat;
  measureTempo(time, ticksPerBeat);
}

// Over the last beat, since single ticks of a MIDI clock jitter by a tenth of their length.
void BeatClock::measureTempo(double time, int ticksPerBeat) {
  const auto ago = [&](size_t ticks) { return tickTimes_[tickTimes_.end() - ticks]; };
  const bool paused =
      tickTimes_.end() > 1 && time - ago(1) > missedTicks * beatLength_ / ticksPerBeat;
  if (paused || ticksPerBeat != ticksPerBeat_) tickTimes_.clear();
  ticksPerBeat_ = ticksPerBeat;
  const size_t span = std::min<size_t>(tickTimes_.end(), ticksPerBeat);
  if (span > 0 && time > ago(span)) {
    const double length = (time - ago(span)) / span * ticksPerBeat;
    beatLength_ = std::clamp(length, 60000 / fastestTempo, 60000 / slowestTempo);
  }
  tickTimes_.add(time);
}

void BeatClock::cue(double time, double beat) {
  time_ = time;
  beat_ = nextTick_ = beat;
}

void BeatClock::dropSilentSource(double time) {
  if (following() && time > timeOf(nextTick_ + 1.0 / ticksPerBeat_)) setTempo(time, tempo());
}

void BeatClock::shift(double beats) {
  beat_ += beats;
  nextTick_ += beats;
}

}  // namespace glia
