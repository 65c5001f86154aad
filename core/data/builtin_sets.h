// The classic small problems, with one target that is 0 or 1.
#pragma once

#include <optional>

#include "core/data/table.h"
#include "core/names.h"

namespace glia {

enum class BuiltinSet { logicAnd, logicOr, logicXor, parity, circles, spirals };
constexpr auto namesOf(BuiltinSet) {
  return names("and", "or", "xor", "parity", "circles", "spirals");
}

constexpr int maxTruthTableBits = 12;
constexpr int maxBuiltinPoints = 4096;

// The first four are truth tables of `size` bits in counting order; parity is 1 for an odd count.
// The last two are `size` points within ±1.
Table builtinSet(BuiltinSet set, std::optional<int> size = {});

}  // namespace glia
