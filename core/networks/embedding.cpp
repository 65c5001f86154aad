// Making and storing an embedding.
#include "core/networks/embedding.h"

namespace glia {

Embedding::Embedding(int symbols, int width) {
  checkLayerSize(symbols, width);
  vectors = Matrix(symbols, width);
}

Embedding::Embedding(const Record& record) {
  const int rows = record.integer("symbols", 1, maxLayerUnits);
  const int columns = record.integer("width", 1, maxLayerUnits);
  checkLayerSize(rows, columns);
  vectors = Matrix(rows, columns, record.floats("vectors", static_cast<size_t>(rows) * columns));
}

Record Embedding::store() const {
  Record record;
  record.setNumber("symbols", symbols()).setNumber("width", width());
  record.set("vectors", vectors.values());
  return record;
}

void Embedding::randomize(Random& random, float deviation) {
  for (int symbol = 0; symbol < symbols(); ++symbol) {
    for (float& value : vectors.row(symbol)) value = deviation * random.normal();
  }
}

}  // namespace glia
