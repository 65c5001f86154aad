// What every kind of network offers to the job protocol, the model file and the views.
// A network holds weights and never running state, so that threads can share a constant one.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "core/data/record.h"
#include "core/error.h"
#include "core/math/random.h"

namespace glia {

// Damage that depends only on each link's number, so that a sweep cuts links in one fixed order
// and sweeping back restores them.
struct Injury {
  float damage = 0;  // share of links cut
  float noise = 0;   // deviation added to each link, relative to the `scale` of its layer
  uint64_t seed = 1;

  bool any() const { return damage > 0 || noise > 0; }

  float apply(float weight, uint64_t link, float scale) const {
    Random random(Random::scramble(seed) + link);
    if (random.chance(damage)) return 0;
    return noise > 0 ? weight + noise * scale * random.normal() : weight;
  }
};

inline Error noNetwork() { return Error("there is no network yet: train or read one first"); }

class Network {
 public:
  virtual ~Network() = default;

  // The name of its object without "glia.", such as "mlp". Model files store it.
  virtual std::string_view kind() const = 0;
  virtual std::unique_ptr<Network> clone() const = 0;
  // All of it, exactly. Each kind has a constructor that takes this back and checks it.
  virtual Record store() const = 0;

  virtual std::vector<int> layerSizes() const = 0;
  // Weights in use, biases included. Quick enough for Pd's thread.
  virtual size_t links() const = 0;

  virtual void randomize(Random& random) = 0;
  virtual void injure(const Injury& injury) = 0;
};

}  // namespace glia
