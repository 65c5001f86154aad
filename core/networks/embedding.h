// A learned vector for each of a set of symbols: a dense layer whose input is one-hot.
#pragma once

#include "core/networks/dense.h"

namespace glia {

struct Embedding {
  Matrix vectors;  // [symbol][width]

  Embedding() = default;
  Embedding(int symbols, int width);
  explicit Embedding(const Record& record);
  Record store() const;

  int symbols() const { return vectors.rows(); }
  int width() const { return vectors.columns(); }
  size_t links() const { return static_cast<size_t>(symbols()) * width(); }

  // Adds to each row the vector of its symbol, so that fields can be summed. -1 adds nothing.
  void addTo(View output, const int* symbolOfRow) const {
    kernels().gatherRows(vectors, symbolOfRow, output);
  }
  // Adds to `gradient`, which is shaped as `vectors`: fill() it with zeros before each batch.
  static void addGradient(ConstView outputGradient, const int* symbolOfRow, View gradient) {
    kernels().scatterRows(outputGradient, symbolOfRow, gradient);
  }

  void randomize(Random& random, float deviation);
  void injure(const Injury& injury, uint64_t& link) { injureWeights(vectors, injury, link); }
};

}  // namespace glia
