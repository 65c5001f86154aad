// Records a take from notes as they are played, in milliseconds. Quick enough for Pd's thread.
#pragma once

#include <array>

#include "core/data/corpus.h"

namespace glia {

class Recorder {
 public:
  Recorder() { down_.fill(-1); }

  // A velocity of 0 lets the key go. The first note of a take is its beat 0.
  void note(double time, int pitch, int velocity, int channel);
  void pedal(double time, int channel, bool down);
  // Gives the take, filled out to a whole bar, and begins another. Keys still down end at `time`.
  Corpus finish(double time);

  size_t noteCount() const { return earlierNotes_ + piece_.notes.size(); }
  size_t pieceCount() const { return earlier_.size() + (piece_.notes.empty() ? 0 : 1); }
  // Milliseconds for which no key has been down.
  double silence(double time) const { return keysDown_ > 0 ? 0 : time - lastRelease_; }

  // For the next take.
  double tempo = defaultTempo;
  Metre metre;

 private:
  // A long take is kept as several pieces, so that no one step has much to copy or settle.
  static constexpr size_t pieceNotes = 2048;

  double beatAt(double time) const { return (time - start_) * piece_.tempos[0].tempo / 60000; }
  void begin(double time);
  void release(double time, int key);
  void endPiece(double time, bool last);

  Piece piece_;
  double start_ = 0;
  std::vector<Piece> earlier_;
  size_t earlierNotes_ = 0;
  std::array<int, size_t{channelCount} * pitchCount> down_;  // each key's note, or -1
  int keysDown_ = 0;
  std::array<bool, channelCount> pedalDown_{};
  double lastRelease_ = 0;
};

}  // namespace glia
