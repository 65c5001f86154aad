// Lets a circuit learn from hertz beside 0..1 although its neurons have no scaling of their own.
// The optimiser moves the weights that a neuron would have if its inputs and its output were about
// ±1, and the scaling is folded into the real ones.
#pragma once

#include "core/data/table.h"
#include "core/networks/circuit.h"

namespace glia {

class CircuitScaling {
 public:
  struct Scale {
    float centre = 0;
    float spread = 1;
  };

  // Throws an Error for a word among the examples, or a target out of its neuron's reach.
  CircuitScaling(const Circuit& circuit, const Table& table, bool scaling);

  // Only inputs, input units and the outputs of linear and relu neurons are ever scaled.
  float centreOf(int node) const { return nodes_[node].centre; }
  const Scale& ofLink(int unit, int link) const { return links_[unit][link]; }
  const Scale& ofOutput(int unit) const { return outputs_[unit]; }

  Neuron scaled(int unit, Neuron neuron) const;
  void unscale(int unit, const float* weights, float threshold, Neuron& neuron) const;

 private:
  std::vector<Scale> nodes_;
  std::vector<std::vector<Scale>> links_;
  std::vector<Scale> outputs_;
};

}  // namespace glia
