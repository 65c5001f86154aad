// Keys, and finding one from the notes heard.
#include "core/music/key.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace glia {
namespace {

using Profile = std::array<float, 12>;

// How well listeners found each degree to fit a key (Krumhansl and Kessler).
constexpr Profile majorProfile = {6.35, 2.23, 3.48, 2.33, 4.38, 4.09,
                                  2.52, 5.19, 2.39, 3.66, 2.29, 2.88};
constexpr Profile minorProfile = {6.33, 2.68, 3.52, 5.38, 2.60, 3.53,
                                  2.54, 4.75, 3.98, 2.69, 3.34, 3.17};
constexpr float fade = 0.98F;  // for each note

// Their correlation, but for a factor that is the same for every key.
float match(const Profile& heard, const Profile& profile, int tonic) {
  const float mean = std::accumulate(profile.begin(), profile.end(), 0.0F) / 12;
  float product = 0;
  float square = 0;
  for (int degree = 0; degree < 12; ++degree) {
    const float deviation = profile[degree] - mean;
    product += deviation * heard[(tonic + degree) % 12];
    square += deviation * deviation;
  }
  return product / std::sqrt(square);
}

uint16_t transposed(unsigned classes, int semitones) {
  return (classes << semitones | classes >> (12 - semitones)) & 0xfff;
}

}  // namespace

uint16_t Key::scale() const { return transposed(minor ? 0b010110101101 : 0b101010110101, tonic); }

uint16_t Key::tonicChord() const { return transposed(minor ? 0b10001001 : 0b10010001, tonic); }

void KeyFinder::hear(int pitch, float weight) {
  for (float& amount : heard_) amount *= fade;
  heard_[pitch % 12] += weight;
}

Key KeyFinder::key() const {
  Key best;
  float bestMatch = -std::numeric_limits<float>::infinity();
  for (const bool minor : {false, true}) {
    for (int tonic = 0; tonic < 12; ++tonic) {
      const float found = match(heard_, minor ? minorProfile : majorProfile, tonic);
      if (found <= bestMatch) continue;
      bestMatch = found;
      best = {tonic, minor};
    }
  }
  return best;
}

}  // namespace glia
