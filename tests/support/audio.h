// Made-up audio, an effect to capture, and measurements of signals.
#pragma once

#include <cmath>
#include <complex>
#include <span>
#include <vector>

#include "core/math/random.h"

namespace glia::test {

constexpr double turn = 2 * std::numbers::pi;

inline std::vector<float> sine(double hertz, double rate, size_t samples, double peak = 1) {
  std::vector<float> signal(samples);
  for (size_t at = 0; at < samples; ++at) signal[at] = peak * std::sin(turn * hertz * at / rate);
  return signal;
}

// Four plucked chords a second at 48 kHz, some of them noisy.
inline std::vector<float> plucks(size_t samples, uint64_t seed) {
  Random random(seed);
  std::vector<float> signal(samples);
  for (size_t start = 0; start < samples; start += 12'000) {
    const double damping = random.uniform(1, 12) / 48'000;
    const double peak = random.uniform(0.1F, 0.35F);
    const double noise = random.chance(0.3F) ? random.uniform(0, 0.5F) : 0.01;
    for (int string = 0; string < 3; ++string) {
      const double step = turn * 80 * std::exp2(random.uniform(0, 4)) / 48'000;
      for (size_t at = 0; at < 12'000 && start + at < samples; ++at) {
        const double wave = std::sin(step * at) + noise * random.uniform(-1, 1);
        signal[start + at] += peak * std::exp(-damping * at) * wave;
      }
    }
  }
  return signal;
}

// A high-pass filter, a hard-driven lopsided clipper, and two low-pass filters.
inline std::vector<float> distorted(std::vector<float> signal) {
  double bass = 0, first = 0, second = 0;
  for (float& sample : signal) {
    bass += 0.015 * (sample - bass);
    first += 0.3 * (std::tanh(12 * (sample - bass) + 0.3) - std::tanh(0.3) - first);
    second += 0.4 * (first - second);
    sample = static_cast<float>(second / 2);
  }
  return signal;
}

inline double errorToSignal(std::span<const float> actual, std::span<const float> wanted) {
  double error = 0, power = 0;
  for (size_t at = 0; at < wanted.size(); ++at) {
    error += std::pow(actual[at] - wanted[at], 2);
    power += std::pow(wanted[at], 2);
  }
  return error / power;
}

// The peak level of one frequency, which should make whole cycles in the signal.
inline double decibelsAt(double hertz, double rate, std::span<const float> signal) {
  std::complex<double> sum;
  for (size_t at = 0; at < signal.size(); ++at) {
    sum += std::polar(1.0, turn * hertz * at / rate) * static_cast<double>(signal[at]);
  }
  return 20 * std::log10(2 * std::abs(sum) / signal.size());
}

// The largest change from one sample to the next: a click shows here.
inline float largestStep(std::span<const float> signal) {
  float largest = 0;
  for (size_t at = 1; at < signal.size(); ++at) {
    largest = std::fmax(largest, std::abs(signal[at] - signal[at - 1]));
  }
  return largest;
}

}  // namespace glia::test
