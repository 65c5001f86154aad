// The leaky integrate-and-fire neuron.
#include "core/networks/membrane.h"

#include <algorithm>
#include <cmath>

#include "core/networks/neuron.h"

namespace glia {
namespace {

constexpr double shortestRest = 0.1;   // so that no setting fires without end in one instant
constexpr double shortestRise = 1e-3;  // so that time moves on if rounding leaves it just short
constexpr double tolerance = 1e-6;     // ten inputs of 0.1 reach a threshold of 1
constexpr double ceiling = 1.25;       // of a learned weight, in thresholds
constexpr float silentFade = 0.1F;     // of a silent link, relative to the growth of an active one

}  // namespace

double Membrane::awakeAt() const {
  return lastSpike_ + std::max<double>(settings_.refractory, shortestRest);
}

void Membrane::advance(double now) {
  if (now <= time_) return;
  const double awake = std::max(0.0, now - std::max(time_, awakeAt()));
  potential_ += (potential_ - settings_.drive) * std::expm1(-awake / settings_.leak);
  const auto kept = static_cast<float>(std::exp((time_ - now) / settings_.leak));
  for (float& trace : traces_) trace = trace > 1e-6F ? trace * kept : 0;
  time_ = now;
}

void Membrane::configure(const Settings& settings, double now) {
  advance(now);
  settings_ = settings;
}

void Membrane::reset(double now) {
  std::fill(traces_.begin(), traces_.end(), 0);
  potential_ = 0;
  time_ = now;
  lastSpike_ = never;
}

float Membrane::potential(double now) {
  advance(now);
  return static_cast<float>(potential_);
}

void Membrane::receive(int input, float weight, float amount, double now) {
  advance(now);
  const bool awake = now >= awakeAt() - tolerance;
  if (awake) potential_ = Neuron::bounded(potential_ + double{weight} * amount);
  if (amount > 0 && (awake || firedAt(now))) traces_[input] = 1;
}

bool Membrane::fire(float threshold, double now) {
  advance(now);
  if (now < awakeAt() - tolerance) return false;
  if (potential_ < threshold - tolerance * std::abs(threshold)) return false;
  potential_ = 0;
  lastSpike_ = now;
  return true;
}

std::optional<double> Membrane::nextSpike(float threshold, double now) {
  advance(now);
  const double start = std::max(now, awakeAt());
  const double drive = settings_.drive;
  if (potential_ >= threshold) return start;
  if (drive <= threshold) return {};
  const double rise = settings_.leak * std::log((drive - potential_) / (drive - threshold));
  return start + std::max(rise, shortestRise);
}

void Membrane::strengthen(std::span<float> weights, float threshold, float rate) {
  // Inputs that arrive later in the instant of the spike bring a second call.
  const float fade = lastFade_ == lastSpike_ ? 0 : silentFade;
  lastFade_ = lastSpike_;
  for (size_t link = 0; link < weights.size(); ++link) {
    float& weight = weights[link];
    const float active = std::exchange(traces_[link], 0);
    if (weight < 0) continue;
    const double room = std::max(0.0, ceiling * threshold - weight);
    weight = Neuron::bounded(weight + rate * (active * room - fade * (1 - active) * weight));
  }
}

}  // namespace glia
