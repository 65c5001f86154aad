// Shapes a reply to a phrase: in its key, register, pace and loudness, and about as long.
// Times are in beats. Nothing here allocates.
#pragma once

#include "core/music/listener.h"
#include "core/music/steering.h"

namespace glia {

class Answer {
 public:
  // `parts` are the model's channels that stand for the performer's.
  Answer(const Manner& manner, uint16_t parts, double start, double tempo);

  // The performer's own limits come first, where the two disagree.
  Steering steer(Steering steering, double beat) const;
  // As it should sound.
  Note voiced(Note note);
  void countOnset() { ++onsets_; }

  bool endsBefore(double onset) const { return onset > lastOnset_; }
  // The next chord is the last: it takes a note of the tonic chord, and is held.
  void close() { closing_ = true; }
  bool closing() const { return closing_; }

 private:
  Manner manner_;
  uint16_t parts_;
  double start_;
  double gap_;  // the phrase's mean
  double lastOnset_;
  int onsets_ = 0;
  int notes_ = 0;
  float drawnVelocity_ = 0;  // the mean
  bool closing_ = false;
};

}  // namespace glia
