// The weights of a Boltzmann machine.
#include "core/networks/boltzmann.h"

#include "core/error.h"
#include "core/networks/dense.h"

namespace glia {

Boltzmann::Boltzmann(int visible, int hidden, bool restricted)
    : visible_(visible), restricted_(restricted) {
  checkUnitCount(visible);
  checkUnitCount(int64_t{visible} + hidden);
  weights_ = Matrix(visible + hidden, visible + hidden);
  bias_ = Matrix(1, units());
}

Boltzmann::Boltzmann(const Record& record)
    : visible_(record.integer("visible", 1, maxSymmetricUnits)), restricted_(false) {
  const int count = visible_ + record.integer("hidden", 0, maxSymmetricUnits - visible_);
  weights_ = restoreSymmetric(record, count);
  bias_ = Matrix(1, count, record.floats("bias", count));
  setRestricted(record.integer("restricted", 0, 1) == 1);
}

Record Boltzmann::store() const {
  Record record;
  record.setNumber("visible", visible_).setNumber("hidden", hidden());
  record.setNumber("restricted", restricted_);
  record.set("weights", upperTriangle(weights_)).set("bias", bias_.values());
  return record;
}

size_t Boltzmann::links() const {
  const size_t count = units();
  return count + (restricted_ ? size_t{1} * visible_ * hidden() : count * (count - 1) / 2);
}

void Boltzmann::randomize(Random& /*random*/) {
  fill(weights_, 0);
  fill(bias_, 0);
}

void Boltzmann::injure(const Injury& injury) {
  injureSymmetric(weights_, injury);
  uint64_t link = size_t{1} * units() * units();
  injureWeights(bias_, injury, link);
}

void Boltzmann::setRestricted(bool restricted) {
  restricted_ = restricted;
  for (int from = 0; from < units(); ++from) {
    for (int to = 0; to < units(); ++to) {
      if (!linked(from, to)) weights_[from][to] *= 0;
    }
  }
}

void Boltzmann::setWeights(const Matrix& weights, const Matrix& bias) {
  weights_ = weights;
  bias_ = bias;
}

void Boltzmann::setUnit(int unit, float bias, std::span<const float> links) {
  for (int other = 0; other < std::ssize(links); ++other) {
    if (restricted_ && links[other] != 0 && !linked(unit, other)) {
      throw Error("a restricted machine has no link between units {} and {}", unit, other);
    }
  }
  setLinks(weights_, unit, links);
  bias_[0][unit] = bias;
}

}  // namespace glia
