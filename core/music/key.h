// Keys, and finding one from the notes heard. Any thread; nothing here allocates.
#pragma once

#include <array>
#include <cstdint>

namespace glia {

constexpr int octave = 12;

// In a set of pitch classes, bit 0 is C.
constexpr uint16_t pitchClassBit(int pitch) { return 1U << (pitch % octave); }
// Upwards, by 0 to 12 semitones.
constexpr uint16_t transposed(unsigned classes, int semitones) {
  return (classes << semitones | classes >> (octave - semitones)) & 0xfff;
}

struct Key {
  int tonic = 0;  // 0 is C
  bool minor = false;

  // A minor key's is the natural scale.
  uint16_t scale() const;
  uint16_t tonicChord() const;
  // The tonic of the major key with the same signature.
  int relativeMajor() const { return (tonic + (minor ? 3 : 0)) % octave; }
  bool operator==(const Key&) const = default;
};

// The key under which the notes heard are likeliest. Old notes fade, so it follows a change of key.
// The music model's inputs depend on it: see MusicModel::scheme.
class KeyFinder {
 public:
  // A long or accented note deserves a greater `weight`.
  void hear(int pitch, float weight = 1);
  Key key() const { return key_; }

 private:
  std::array<float, 2 * octave> evidence_{};  // the major keys, then the minor ones
  Key key_;
};

}  // namespace glia
