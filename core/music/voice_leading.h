// The textbook rules of four-part writing, as costs. Nothing allocates.
#pragma once

#include <optional>

#include "core/music/chords.h"

namespace glia {

// Soprano, alto, tenor, bass.
using FourParts = std::array<int, 4>;

struct VoicedChord {
  FourParts voices{};
  float cost = 0;  // on the scale of nats, to set against a chord's probability
};

// Whether any two voices move from one fifth to another, or from one octave to another.
bool hasParallels(const FourParts& before, const FourParts& after);

struct VoicingRequest {
  Chord chord;
  int melody = 0;  // need not belong to the chord
  Key key;
  std::optional<FourParts> before;
  int lowest = 0;
  bool rootInBass = false;
};

// The cheapest of all ways to set three voices under the melody. A voice for which there is no
// room above `lowest` is -1.
VoicedChord leadVoices(const VoicingRequest& request);

}  // namespace glia
