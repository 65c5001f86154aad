// Keys, and finding one from the notes heard.
#include "core/music/key.h"

namespace glia {
namespace {

// The log probability of each degree, rounded: the tonic triad, the rest of the scale, the others.
constexpr std::array<std::array<float, octave>, 2> degreeScores{{
    {-1.6F, -5.5F, -2.0F, -5.5F, -1.8F, -2.3F, -4.3F, -1.6F, -5.0F, -2.3F, -4.8F, -2.5F},
    {-1.6F, -5.3F, -2.1F, -1.9F, -4.8F, -2.2F, -5.3F, -1.6F, -2.9F, -3.9F, -2.8F, -3.1F},
}};

constexpr float fade = 0.985F;  // for each note

}  // namespace

uint16_t Key::scale() const { return transposed(minor ? 0b010110101101 : 0b101010110101, tonic); }

uint16_t Key::tonicChord() const { return transposed(minor ? 0b10001001 : 0b10010001, tonic); }

void KeyFinder::hear(int pitch, float weight) {
  int best = 0;
  for (int key = 0; key < 2 * octave; ++key) {
    const float score = degreeScores[key / octave][(pitch + 2 * octave - key) % octave];
    evidence_[key] = fade * evidence_[key] + weight * score;
    if (evidence_[key] > evidence_[best]) best = key;
  }
  key_ = {best % octave, best >= octave};
}

}  // namespace glia
