// Band-limited interpolation (Smith and Gossett 1984), with the position counted in whole numbers
// so that two resamplers in a chain never drift apart.
#include "core/math/resampler.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace glia {
namespace {

constexpr int lowerRateTaps = 32;
constexpr int lowerRatePhases = 64;
constexpr float cutoff = 0.48F;  // of the lower rate
constexpr int stripe = 8;        // independent sums, which a compiler turns into vectors

float windowedSinc(float distance, float halfLength, float band) {
  const float edge = std::max(0.0F, 1 - (distance / halfLength) * (distance / halfLength));
  const float angle = 2 * std::numbers::pi_v<float> * band * distance;
  return edge * edge * edge * edge * (angle == 0 ? 1 : std::sin(angle) / angle);
}

float interpolate(const float* samples, const float* early, const float* late, float between,
                  int taps) {
  float sums[stripe] = {};
  for (int tap = 0; tap < taps; tap += stripe, samples += stripe, early += stripe, late += stripe) {
#pragma GCC unroll 8
    for (int at = 0; at < stripe; ++at) {
      sums[at] += samples[at] * (early[at] + between * (late[at] - early[at]));
    }
  }
  return ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]));
}

}  // namespace

Resampler::Resampler(int channels, int fromRate, int toRate, int maxWritten, int spare)
    : fromRate_(fromRate), toRate_(toRate), spare_(spare) {
  const float stretch = std::max(1.0F, static_cast<float>(fromRate) / toRate);
  const int taps = static_cast<int>(std::ceil(lowerRateTaps * stretch / stripe)) * stripe;
  const int phases = static_cast<int>(std::ceil(lowerRatePhases / stretch));
  phases_ = Matrix(phases + 1, taps);
  for (int phase = 0; phase <= phases; ++phase) {
    const float centre = taps / 2.0F - 1 + static_cast<float>(phase) / phases;
    float sum = 0;
    for (int tap = 0; tap < taps; ++tap) {
      sum += phases_[phase][tap] = windowedSinc(tap - centre, taps / 2.0F, cutoff / stretch);
    }
    for (float& weight : phases_.row(phase)) weight /= sum;
  }
  history_ = Matrix(channels, 2 * (taps + spare) + maxWritten);
  reset();
}

void Resampler::reset() {
  history_.clear();
  filled_ = phases_.columns() - 1 + spare_;
  remainder_ = 0;
}

void Resampler::write(ConstView samples) {
  copy(samples, history_.view().columnRange(filled_, samples.columns));
  filled_ += samples.columns;
}

int Resampler::available() const {
  const int64_t reach = int64_t{filled_ - phases_.columns() + 1} * toRate_ - remainder_;
  return reach <= 0 ? 0 : static_cast<int>((reach + fromRate_ - 1) / fromRate_);
}

void Resampler::read(View samples) {
  const double phasesPerUnit = (phases_.rows() - 1.0) / toRate_;
  const int wholeStep = fromRate_ / toRate_;
  const int partStep = fromRate_ % toRate_;
  int first = 0;
  for (int sample = 0; sample < samples.columns; ++sample) {
    const double place = remainder_ * phasesPerUnit;
    const int phase = static_cast<int>(place);
    for (int channel = 0; channel < samples.rows; ++channel) {
      samples[channel][sample] =
          interpolate(history_[channel] + first, phases_[phase], phases_[phase + 1],
                      static_cast<float>(place - phase), phases_.columns());
    }
    remainder_ += partStep;
    const bool carries = remainder_ >= toRate_;
    first += wholeStep + carries;
    remainder_ -= carries ? toRate_ : 0;
  }
  filled_ -= first;
  for (int channel = 0; first > 0 && channel < history_.rows(); ++channel) {
    std::copy_n(history_[channel] + first, filled_, history_[channel]);
  }
}

}  // namespace glia
