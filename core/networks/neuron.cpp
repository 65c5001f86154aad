// One artificial neuron.
#include "core/networks/neuron.h"

#include "core/error.h"

namespace glia {

Neuron::Neuron(const Record& record)
    : weights(record.floats("weights")),
      threshold(record.floats("threshold", 1)[0]),
      activation(fromName<Activation>(record.text("activation"))) {
  if (weights.empty() || weights.size() > maxNeuronInputs) {
    throw Error("a stored neuron has {} inputs", weights.size());
  }
}

Record Neuron::store() const {
  Record record;
  record.set("weights", weights).set("threshold", Record::Floats{threshold});
  record.setText("activation", nameOf(activation));
  return record;
}

void Neuron::randomize(Random& random) {
  const float reach = std::sqrt(3.0F / inputs());
  for (float& weight : weights) weight = random.uniform(-reach, reach);
  threshold = random.uniform(-0.5F, 0.5F);
}

void Neuron::injure(const Injury& injury, uint64_t place) {
  if (!injury.any()) return;
  double squares = 0;
  for (const double weight : weights) squares += weight * weight;
  const float scale = bounded(std::sqrt(squares / inputs()));
  uint64_t link = place * (maxNeuronInputs + 1);
  for (float& weight : weights) weight = bounded(injury.apply(weight, link++, scale));
  threshold = bounded(injury.apply(threshold, link, scale));
}

}  // namespace glia
