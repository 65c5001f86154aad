// The running state of a leaky integrate-and-fire neuron. Its potential is worked out in closed
// form from one event to the next, so it has no time step. Times are in milliseconds.
#pragma once

#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace glia {

class Membrane {
 public:
  struct Settings {
    float leak = 100;      // in this time the potential falls to 1/e of its distance from `drive`
    float refractory = 5;  // after a spike, input counts for nothing this long
    float drive = 0;       // where the potential comes to rest; above the threshold it pulses
  };

  explicit Membrane(int inputs) : traces_(inputs) {}

  const Settings& settings() const { return settings_; }
  void configure(const Settings& settings, double now);
  void reset(double now);

  float potential(double now);
  // Adds weight × amount to the potential.
  void receive(int input, float weight, float amount, double now);
  // If the potential has reached the threshold, returns to 0 and says so: once an instant at most.
  bool fire(float threshold, double now);
  // When the drive alone will have brought it to the threshold.
  std::optional<double> nextSpike(float threshold, double now);

  bool firedAt(double now) const { return lastSpike_ == now; }
  // Hebb's rule, for the moment of a spike: an excitatory link that was active just before grows
  // until it can fire the neuron alone, and a silent one fades slowly. Each arrival counts once.
  void strengthen(std::span<float> weights, float threshold, float rate);

 private:
  static constexpr double never = -std::numeric_limits<double>::infinity();

  void advance(double now);
  double awakeAt() const;

  Settings settings_;
  std::vector<float> traces_;  // 1 when an input arrives, leaking as the potential does
  double potential_ = 0;
  double time_ = 0;
  double lastSpike_ = never;
  double lastFade_ = never;
};

}  // namespace glia
