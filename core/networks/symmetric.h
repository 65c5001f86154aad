// What Hopfield networks and Boltzmann machines share: a square matrix of symmetric weights with
// no link from a unit to itself, and the state of the units that it joins.
#pragma once

#include "core/math/matrix.h"
#include "core/networks/network.h"

namespace glia {

constexpr int maxSymmetricUnits = 4096;  // 64 MB of weights
constexpr float unknownUnit = -1;        // in a cue

// Throws an Error past the limit.
void checkUnitCount(int64_t units);
// Throws an Error unless there is a 0 or a 1 for each unit, or, in a cue, unknownUnit.
void checkPattern(std::span<const float> pattern, int units);
void checkCue(std::span<const float> cue, int units);

// Copies the upper triangle to the lower, and clears the diagonal.
void makeSymmetric(Matrix& weights);
// The stored form: the weights above the diagonal, row by row.
Record::Floats upperTriangle(const Matrix& weights);
Matrix restoreSymmetric(const Record& record, int units);
// Sets a unit's links in both directions. Throws an Error for a wrong count.
void setLinks(Matrix& weights, int unit, std::span<const float> links);
// A link that is zero is not there, and stays so.
void injureSymmetric(Matrix& weights, const Injury& injury);
size_t countLinks(const Matrix& weights);

// The units' values, with their net inputs and the energy kept up to date: one change then costs
// one row of weights. Only the constructor allocates.
class UnitState {
 public:
  explicit UnitState(int units = 0) : rows_(2, units) {}

  int units() const { return rows_.columns(); }
  // After writing to these, or changing the weights, call refresh().
  std::span<float> values() { return rows_.row(0); }
  std::span<const float> values() const { return rows_.row(0); }
  std::span<const float> nets() const { return rows_.row(1); }
  // -½ Σ weight × value × value - Σ bias × value
  double energy() const { return energy_; }

  // `bias` is padded, or null.
  void refresh(const Matrix& weights, const float* bias = nullptr);
  void set(const Matrix& weights, int unit, float value);

 private:
  Matrix rows_;
  double energy_ = 0;
};

// log(1 + exp(x)), without overflow.
inline float softplus(float x) { return std::max(x, 0.0F) + std::log(1 + std::exp(-std::abs(x))); }

// Noise such that net > temperature × noise has the probability 1 / (1 + exp(-net / temperature)).
float logisticNoise(Random& random);

}  // namespace glia
