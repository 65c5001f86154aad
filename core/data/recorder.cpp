// Records a take.
#include "core/data/recorder.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace glia {

void Recorder::begin(double time) {
  const bool continues = !earlier_.empty();
  piece_ = {.name = "take",
            .tempos = {{0, continues ? earlier_[0].tempos[0].tempo : tempo}},
            .metre = continues ? earlier_[0].metre : metre};
  start_ = time;
  for (uint8_t channel = 0; channel < channelCount; ++channel) {
    if (pedalDown_[channel]) piece_.pedals.push_back({0, channel, true});
  }
}

void Recorder::note(double time, int pitch, int velocity, int channel) {
  const int key = channel * pitchCount + pitch;
  release(time, key);
  if (velocity == 0) return;
  // Between keys if there is the chance.
  if (piece_.notes.size() >= (keysDown_ == 0 ? pieceNotes : 2 * pieceNotes)) endPiece(time, false);
  if (piece_.notes.empty()) begin(time);
  down_[key] = static_cast<int>(piece_.notes.size());
  ++keysDown_;
  piece_.notes.push_back({.beat = beatAt(time),
                          .pitch = static_cast<uint8_t>(pitch),
                          .velocity = static_cast<uint8_t>(velocity),
                          .channel = static_cast<uint8_t>(channel)});
}

void Recorder::release(double time, int key) {
  if (down_[key] < 0) return;
  Note& note = piece_.notes[std::exchange(down_[key], -1)];
  note.beats = static_cast<float>(beatAt(time) - note.beat);
  --keysDown_;
  lastRelease_ = time;
}

void Recorder::pedal(double time, int channel, bool down) {
  if (std::exchange(pedalDown_[channel], down) == down || piece_.notes.empty()) return;
  piece_.pedals.push_back({beatAt(time), static_cast<uint8_t>(channel), down});
}

void Recorder::endPiece(double time, bool last) {
  for (int key = 0; keysDown_ > 0; ++key) release(time, key);
  const double bar = piece_.metre.beatsPerBar();
  piece_.beats = last ? std::ceil(beatAt(lastRelease_) / bar - 1e-6) * bar : beatAt(time);
  piece_.settle();
  earlierNotes_ += piece_.notes.size();
  earlier_.push_back(std::exchange(piece_, {}));
}

Corpus Recorder::finish(double time) {
  if (!piece_.notes.empty()) endPiece(time, true);
  earlierNotes_ = 0;
  return Corpus(std::exchange(earlier_, {}));
}

}  // namespace glia
