// The weights and memories of a Hopfield network.
#include "core/networks/hopfield.h"

namespace glia {

Hopfield::Hopfield(int units) {
  checkUnitCount(units);
  weights_ = Matrix(units, units);
}

Hopfield::Hopfield(Matrix weights, ConstView memories) : weights_(std::move(weights)) {
  remember(memories);
}

Hopfield::Hopfield(const Record& record)
    : weights_(restoreSymmetric(record, record.integer("units", 1, maxSymmetricUnits))) {
  const int count = record.integer("memories", 0, maxMemoryValues / units());
  const Matrix stored(count, units(), record.floats("patterns", size_t{1} * count * units()));
  for (int memory = 0; memory < count; ++memory) checkPattern(stored.row(memory), units());
  remember(stored);
}

Record Hopfield::store() const {
  Record record;
  record.setNumber("units", units()).set("weights", upperTriangle(weights_));
  record.setNumber("memories", memoryCount()).set("patterns", patterns().values());
  return record;
}

void Hopfield::remember(ConstView patterns) {
  memories_ = Matrix(units(), patterns.rows);
  for (int memory = 0; memory < patterns.rows; ++memory) {
    for (int unit = 0; unit < units(); ++unit) {
      memories_[unit][memory] = 2 * patterns[memory][unit] - 1;
    }
  }
}

Matrix Hopfield::patterns() const {
  Matrix patterns(memoryCount(), units());
  for (int memory = 0; memory < memoryCount(); ++memory) {
    for (int unit = 0; unit < units(); ++unit) patterns[memory][unit] = memories_[unit][memory] > 0;
  }
  return patterns;
}

void Hopfield::randomize(Random& random) {
  // Net inputs then have about the size that stored patterns give them.
  const float reach = std::sqrt(3.0F / units());
  for (int unit = 0; unit < units(); ++unit) {
    for (float& weight : weights_.row(unit).subspan(unit)) weight = random.uniform(-reach, reach);
  }
  makeSymmetric(weights_);
  memories_ = {};
}

void Hopfield::injure(const Injury& injury) { injureSymmetric(weights_, injury); }

void Hopfield::setLinks(int unit, std::span<const float> links) {
  glia::setLinks(weights_, unit, links);
}

}  // namespace glia
