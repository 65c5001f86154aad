// Answering with one multilayer perceptron, or with a blend of several: to glide into new weights,
// and to morph between models. It is the answers that are blended, not the weights, since two
// networks that do the same job seldom do it with the same units. Times are in milliseconds.
#pragma once

#include <memory>

#include "core/networks/mlp.h"

namespace glia {

// Whether their answers mean the same, so that there is something between them.
bool canBlend(const Mlp& first, const Mlp& second);

class MlpBlend {
 public:
  using Shared = std::shared_ptr<const Mlp>;

  // Moves to this network alone, within `glide`.
  void follow(Shared network, double now, double glide);
  // The models to morph between, which must all blend. Nothing changes until morph().
  void setModels(const std::vector<Shared>& models);
  std::vector<Shared> models() const;
  // 0 is the first model, 1 the second, 0.5 between them. Without one, back to the network that it
  // follows. Allocates nothing.
  void morph(std::optional<float> position, double now, double glide);

  // The network that has, or is coming to have, the most say; null if there is none.
  const Mlp* leader() const { return voices_.empty() ? nullptr : voices_[leader_].network.get(); }
  const MlpPass& leaderPass() const { return voices_[leader_].pass; }
  bool gliding() const { return gliding_; }
  // Moves a glide on.
  void advanceTo(double now);

  // Both need a leader, throw an Error for values that do not fit, and otherwise allocate nothing.
  void ask(std::span<const Value> inputs, bool hold);
  // Starts from these activations of one of the leader's layers, and asks only the leader.
  void drive(int layer, std::span<const float> activations, bool hold);
  // After either, for each output unit: a quantity in the user's units, or a category's score.
  std::span<const float> outputs() const { return outputs_; }

 private:
  enum class Role { followed, model, fading };
  struct Voice {
    Shared network;
    MlpPass pass;
    Role role;
    float from = 0, to = 0, share = 0;
  };

  void startGlide(size_t leader, double now, double glide);
  void addAnswer(const Voice& voice, float share, bool hold);

  std::vector<Voice> voices_;
  size_t leader_ = 0;
  std::vector<float> outputs_;
  bool gliding_ = false;
  double start_ = 0, length_ = 0;
};

}  // namespace glia
