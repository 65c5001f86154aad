// Three voices under a melody, note by note and from the past alone. The network proposes chords,
// and rules of voice leading choose among them. Pd's thread; nothing here allocates.
#pragma once

#include <array>
#include <optional>

#include "core/music/chords.h"
#include "core/music/predictor.h"
#include "core/music/voice_leading.h"

namespace glia {

// Alto, tenor and bass: falling pitches, all under the melody. -1 is a voice with no room there.
using Voicing = std::array<int, 3>;

class Harmonizer {
 public:
  // Forgets the melody and the key found, but not a key that was set.
  void reset();
  // Nothing lets it find the key.
  void setKey(std::optional<Key> key);
  Key key() const;

  // Observes `melody` and the three voices in `predictor`, so do not observe them again. A common
  // tone keeps its pitch from one voicing to the next wherever the rules allow.
  // Of `steering` it heeds pitchTemperature (up to 1 it takes the best chord), chord and low.
  Voicing harmonize(const Note& melody, Predictor& predictor, const Steering& steering,
                    Random& random);
  // Puts the tonic chord, in root position, under the next melody note that belongs to it, and
  // the dominant under those on the way that belong to that.
  void cadence();
  // The tonic chord now, under the last melody note: for a close after the melody has ended.
  // It ends a cadence() under way.
  Voicing close();

 private:
  float chordCost(const Chord& chord, int melody, const Steering& steering) const;
  Voicing take(const FourParts& voices);

  std::optional<Key> givenKey_;
  KeyFinder keyFinder_;
  bool closing_ = false;
  std::optional<FourParts> last_;
};

}  // namespace glia
