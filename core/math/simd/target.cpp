// The table of kernels for one instruction set, which the build names as GLIA_TARGET.
#include "core/math/simd/cells.h"
#include "core/math/simd/learning.h"

#define GLIA_QUOTED(word) #word
#define GLIA_NAME_OF(target) GLIA_QUOTED(target)

namespace glia::GLIA_TARGET {

extern const Kernels table;
constexpr Kernels table = {
    .name = GLIA_NAME_OF(GLIA_TARGET),
    .product = product,
    .transpose = transpose,
    .sumRows = sumRows,
    .sumOfSquares = sumOfSquares,
    .addScaled = addScaled,
    .pickRows = pickRows,
    .gatherRows = gatherRows,
    .scatterRows = scatterRows,
    .activate = activate,
    .applySlope = applySlope,
    .dropOut = dropOut,
    .rescale = rescale,
    .softmax = softmax,
    .crossEntropy = crossEntropy,
    .squaredError = squaredError,
    .descend = descend,
    .descendAlong = descendAlong,
    .gruForward = gruForward,
    .gruBackward = gruBackward,
    .gruStream = runStream<false>,
    .lstmForward = lstmForward,
    .lstmBackward = lstmBackward,
    .lstmStream = runStream<true>,
};

}  // namespace glia::GLIA_TARGET
