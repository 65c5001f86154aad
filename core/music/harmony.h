// Sounds the harmoniser's chords under the performer's keys: it holds common tones through legato,
// lets go with the melody, and closes a cadence. Nothing here allocates.
#pragma once

#include "core/music/harmonizer.h"
#include "core/music/voices.h"

namespace glia {

class Harmony {
 public:
  // On the channels of alto, tenor and bass, less those that are `muted`.
  void sound(const Voicing& voicing, NoteEvent melody, uint16_t muted, Voices& voices);
  // Only the key that has the chord ends it: under legato, the one before comes up later.
  void release(NoteEvent key, Voices& voices);
  // Under the key that is down, or else until `end`.
  void close(double end, uint16_t muted, Voices& voices);
  // For when the voices have been silenced.
  void forgetChord();

  bool begun() const { return melody_.velocity > 0; }
  std::optional<int> heldPitch() const;

  Harmonizer harmonizer;

 private:
  void move(const Voicing& voicing, uint16_t muted, Voices& voices);

  static constexpr Voicing silent = {-1, -1, -1};
  Voicing voicing_ = silent;
  NoteEvent melody_;
  bool held_ = false;
};

}  // namespace glia
