// IDX, the format of MNIST: two zero bytes, a type, a rank, the sizes, the values; all big-endian.
#include <algorithm>

#include "core/error.h"
#include "core/formats/tables/readers.h"

namespace glia {
namespace {

enum Type { unsignedByte = 8, signedByte = 9, int16 = 11, int32 = 12, float32 = 13, float64 = 14 };

template <typename Number>
Number bigEndian(const char* bytes) {
  std::array<char, sizeof(Number)> ordered;
  std::copy_n(bytes, sizeof(Number), ordered.begin());
  if (std::endian::native == std::endian::little) std::reverse(ordered.begin(), ordered.end());
  return std::bit_cast<Number>(ordered);
}

template <typename Number>
Table rowsOf(std::string_view values, size_t rows, size_t columns, bool list) {
  if (values.size() != rows * columns * sizeof(Number)) {
    throw Error("the IDX header promises {} rows of {} values, but {} bytes follow", rows, columns,
                values.size());
  }
  Table table(std::vector<Column>(columns, {"", list && std::is_integral_v<Number>}),
              static_cast<int>(columns));
  std::vector<float> row(columns);
  for (; !values.empty(); values.remove_prefix(columns * sizeof(Number))) {
    for (size_t at = 0; at < columns; ++at) {
      row[at] = static_cast<float>(bigEndian<Number>(values.data() + at * sizeof(Number)));
    }
    table.add(row);
  }
  return table;
}

Table rowsOfType(int type, std::string_view values, size_t rows, size_t columns, bool list) {
  switch (type) {
    case unsignedByte:
      return rowsOf<uint8_t>(values, rows, columns, list);
    case signedByte:
      return rowsOf<int8_t>(values, rows, columns, list);
    case int16:
      return rowsOf<int16_t>(values, rows, columns, list);
    case int32:
      return rowsOf<int32_t>(values, rows, columns, list);
    case float32:
      return rowsOf<float>(values, rows, columns, list);
    case float64:
      return rowsOf<double>(values, rows, columns, list);
    default:
      throw Error("IDX has no type {}", type);
  }
}

}  // namespace

bool isIdx(std::string_view bytes) {
  return bytes.size() >= 4 && bytes[0] == 0 && bytes[1] == 0 && bytes[2] >= unsignedByte &&
         bytes[2] <= float64;
}

Table decodeIdx(std::string_view bytes) {
  const size_t rank = static_cast<uint8_t>(bytes[3]);
  if (rank == 0 || bytes.size() < 4 + 4 * rank) throw Error("the IDX header is cut short");
  const size_t rows = bigEndian<uint32_t>(&bytes[4]);
  size_t columns = 1;
  for (size_t axis = 1; axis < rank; ++axis) {
    const uint64_t product = uint64_t{columns} * bigEndian<uint32_t>(&bytes[4 + 4 * axis]);
    if (product >= maxColumns) throw Error("items pass the limit of {} values", maxColumns);
    columns = product;
  }
  if (rows == 0 || columns == 0) throw Error("holds no rows");
  const std::string_view values = bytes.substr(4 + 4 * rank);
  Table table = rowsOfType(bytes[2], values, rows, columns, rank == 1);
  if (rank == 3) table.setImageWidth(bigEndian<int32_t>(&bytes[12]));
  return table;
}

}  // namespace glia
