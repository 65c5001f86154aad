// Keys, and finding one from the notes heard. Any thread; nothing here allocates.
#pragma once

#include <array>
#include <cstdint>

namespace glia {

// In a set of pitch classes, bit 0 is C.
constexpr uint16_t pitchClassBit(int pitch) { return 1U << (pitch % 12); }

struct Key {
  int tonic = 0;  // 0 is C
  bool minor = false;

  // A minor key's is the natural scale.
  uint16_t scale() const;
  uint16_t tonicChord() const;
  bool operator==(const Key&) const = default;
};

// Krumhansl and Schmuckler's method: the key whose profile best matches how much each pitch class
// has sounded. Old notes fade, so it follows a change of key.
class KeyFinder {
 public:
  // A long or accented note deserves a greater `weight`.
  void hear(int pitch, float weight = 1);
  Key key() const;

 private:
  std::array<float, 12> heard_{};
};

}  // namespace glia
