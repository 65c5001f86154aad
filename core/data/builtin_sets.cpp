// The classic small problems.
#include "core/data/builtin_sets.h"

#include "core/error.h"
#include "core/math/random.h"

namespace glia {
namespace {

Table truthTable(BuiltinSet set, int bits) {
  if (bits < 1 || bits > maxTruthTableBits) {
    throw Error("{} takes 1 to {} bits, not {}", nameOf(set), maxTruthTableBits, bits);
  }
  Table table(bits, 1);
  std::vector<float> row(bits + 1);
  for (unsigned pattern = 0; pattern < 1U << bits; ++pattern) {
    for (int bit = 0; bit < bits; ++bit) row[bit] = pattern >> (bits - 1 - bit) & 1;
    const int ones = std::popcount(pattern);
    row[bits] = set == BuiltinSet::logicAnd  ? ones == bits
                : set == BuiltinSet::logicOr ? ones > 0
                                             : ones % 2 == 1;
    table.add(row);
  }
  return table;
}

Table points(BuiltinSet set, int count) {
  if (count < 2 || count > maxBuiltinPoints) {
    throw Error("{} takes 2 to {} points, not {}", nameOf(set), maxBuiltinPoints, count);
  }
  constexpr float turn = 2 * std::numbers::pi_v<float>;
  Table table(2, 1);
  Random random;
  for (int point = 0; point < count; ++point) {
    const auto side = static_cast<float>(point % 2);
    const float along = static_cast<float>(point - point % 2) / static_cast<float>(count);
    // Two arms of 1.5 turns, or a disc inside a ring.
    const bool spiral = set == BuiltinSet::spirals;
    const float angle = turn * (spiral ? 1.5F * along + side / 2 : random.uniform());
    const float radius = spiral     ? 0.1F + 0.85F * along
                         : side > 0 ? 0.45F * std::sqrt(random.uniform())
                                    : random.uniform(0.65F, 0.95F);
    table.add(std::array{radius * std::cos(angle), radius * std::sin(angle), side});
  }
  return table;
}

}  // namespace

Table builtinSet(BuiltinSet set, std::optional<int> size) {
  if (set == BuiltinSet::circles || set == BuiltinSet::spirals) {
    return points(set, size.value_or(200));
  }
  return truthTable(set, size.value_or(set == BuiltinSet::parity ? 4 : 2));
}

}  // namespace glia
