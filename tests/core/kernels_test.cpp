// Each set of kernels that this CPU runs, against plain loops, at awkward sizes.
#include "core/math/kernels.h"

#include "tests/support/checks.h"
#include "tests/support/matrices.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(vector_kernels)

namespace {

constexpr Activation activations[] = {Activation::step, Activation::sigmoid, Activation::tanh,
                                      Activation::linear, Activation::relu};

void forEachSet(auto check) {
  for (const Kernels* set : availableKernels()) {
    BOOST_TEST_CONTEXT(set->name) {
      Random random(1);
      check(*set, random);
    }
  }
}

Matrix tabulate(int rows, int columns, auto value) {
  Matrix matrix(rows, columns);
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) matrix[row][column] = value(row, column);
  }
  return matrix;
}

Matrix transposed(const Matrix& matrix) {
  return tabulate(matrix.columns(), matrix.rows(), [&](int r, int c) { return matrix[c][r]; });
}

}  // namespace

BOOST_AUTO_TEST_CASE(products_of_every_shape_match_the_definition) {
  forEachSet([](const Kernels& run, Random& random) {
    for (int trial = 0; trial < 150; ++trial) {
      const int rows = trial % 3 == 0 ? 1 : 1 + random.below(20);
      const int columns = 1 + random.below(rows == 1 ? 300 : 100);
      const int depth = 1 + random.below(trial % 25 == 1 ? 300 : 20);
      const Matrix left = randomMatrix(rows, depth, random);
      const Matrix flipped = transposed(left);
      const Matrix right = randomMatrix(depth, columns, random);
      const Matrix bias = randomMatrix(1, columns, random);
      const Matrix rowBias = randomMatrix(1, rows, random);
      Matrix result = randomMatrix(rows, columns, random);
      const bool flip = random.chance(0.5F);
      const int biasKind = random.below(3);
      const Product product = {.left = flip ? flipped : left,
                               .right = right,
                               .result = result,
                               .transposeLeft = flip,
                               .accumulate = random.chance(0.5F),
                               .bias = biasKind == 1 ? bias[0] : nullptr,
                               .rowBias = biasKind == 2 ? rowBias[0] : nullptr,
                               .activation = activations[1 + random.below(4)]};
      const Matrix expected = tabulate(rows, columns, [&](int row, int column) {
        float sum = biasKind == 1 ? bias[0][column] : biasKind == 2 ? rowBias[0][row] : 0;
        for (int k = 0; k < depth; ++k) sum += left[row][k] * right[k][column];
        return activate(product.activation, sum + (product.accumulate ? result[row][column] : 0));
      });
      run.product(product);
      BOOST_TEST(largestDifference(result, expected) < 1e-4F);
    }
  });
}

BOOST_AUTO_TEST_CASE(activations_are_within_a_millionth) {
  forEachSet([](const Kernels& run, Random&) {
    const Matrix nets = tabulate(1, 20001, [](int, int at) {
      return at == 0 ? -1e30F : at == 1 ? 1e30F : (at - 10000) * 0.00173F;
    });
    for (const Activation activation : activations) {
      Matrix outputs = nets;
      run.activate(activation, outputs);
      const auto exact = [&](int, int at) { return activate(activation, nets[0][at]); };
      BOOST_TEST(largestDifference(outputs, tabulate(1, nets.columns(), exact)) < 1e-6F);

      Matrix deltas = tabulate(1, nets.columns(), [](int, int) { return 2; });
      run.applySlope(activation, outputs, deltas);
      const auto slope = [&](int, int at) { return 2 * slopeAt(activation, outputs[0][at]); };
      BOOST_TEST(largestDifference(deltas, tabulate(1, nets.columns(), slope)) < 1e-6F);
    }
  });
}

BOOST_AUTO_TEST_CASE(transposing_picking_and_summing) {
  forEachSet([](const Kernels& run, Random& random) {
    for (const int rows : {1, 7, 16, 35}) {
      const Matrix matrix = randomMatrix(rows, 53 - rows, random);
      Matrix turned(matrix.columns(), rows);
      run.transpose(matrix, turned);
      BOOST_TEST(largestDifference(turned, transposed(matrix)) == 0);

      const std::vector<float> plain = matrix.values();
      const int indices[] = {rows - 1, 0};
      Matrix picked(2, matrix.columns());
      run.pickRows({plain.data(), rows, matrix.columns(), matrix.columns()}, indices, picked);
      BOOST_TEST(largestDifference(picked.rowRange(0, 1), matrix.rowRange(rows - 1, 1)) == 0);
      BOOST_TEST(largestDifference(picked.rowRange(1, 1), matrix.rowRange(0, 1)) == 0);

      Matrix sums(1, matrix.columns());
      run.sumRows(matrix, sums[0]);
      double squares = 0;
      const Matrix expected = tabulate(1, matrix.columns(), [&](int, int column) {
        float sum = 0;
        for (const float value : turned.row(column)) sum += value, squares += value * value;
        return sum;
      });
      BOOST_TEST(largestDifference(sums, expected) < 1e-5F);
      BOOST_TEST(std::abs(run.sumOfSquares(matrix) / squares - 1) < 1e-5);
    }
  });
}

BOOST_AUTO_TEST_CASE(cross_entropy_follows_the_softmax_even_for_huge_logits) {
  forEachSet([](const Kernels& run, Random& random) {
    for (const int columns : {1, 3, 16, 41}) {
      constexpr int rows = 301;
      const Matrix logits =
          tabulate(rows, columns, [&](int row, int) { return random.normal() + 3 * (row - 150); });
      std::vector<int> classes(rows);
      for (int& each : classes) each = random.below(columns + 1) - 1;
      const Matrix exact = tabulate(rows, columns, [&](int row, int column) {
        double sum = 0;
        for (const float other : logits.row(row)) sum += std::exp(other - logits[row][column]);
        return 1 / sum;
      });
      Matrix probabilities = logits;
      run.softmax(probabilities);
      BOOST_TEST(largestDifference(probabilities, exact) < 1e-6F);

      double loss = 0;
      const Matrix expected = tabulate(rows, columns, [&](int row, int column) {
        if (column == classes[row]) loss -= std::log(exact[row][column]);
        return classes[row] < 0 ? 0 : 0.5F * (exact[row][column] - (column == classes[row]));
      });
      Matrix deltas = logits;
      BOOST_TEST(std::abs(run.crossEntropy(deltas, classes.data(), 0.5F, deltas) - loss) < 1e-3);
      BOOST_TEST(largestDifference(deltas, expected) < 1e-6F);
    }
  });
}

BOOST_AUTO_TEST_CASE(dropout_keeps_the_mean_and_is_the_same_on_every_set) {
  const Matrix ones = tabulate(100, 101, [](int, int) { return 1; });
  Matrix first(100, 101);
  kernels().dropOut(ones, first, 0.25F, 7);
  forEachSet([&](const Kernels& run, Random&) {
    Matrix same = ones;
    Matrix other = ones;
    run.dropOut(same, same, 0.25F, 7);
    run.dropOut(other, other, 0.25F, 8);
    BOOST_TEST(largestDifference(same, first) == 0);
    run.dropOut(other, other, 0.25F, 7);
    const auto keptShare = [&](const Matrix& values, float gain) {
      return run.sumOfSquares(values) / (gain * gain) / 10100;
    };
    BOOST_TEST(std::abs(keptShare(same, 4.0F / 3) - 0.75F) < 0.02F);
    BOOST_TEST(std::abs(keptShare(other, 16.0F / 9) - 0.75F * 0.75F) < 0.02F);
  });
}

BOOST_AUTO_TEST_CASE(the_fused_descent_equals_a_product_and_a_descent) {
  forEachSet([](const Kernels& run, Random& random) {
    const Matrix inputs = randomMatrix(5, 29, random);
    const Matrix deltas = randomMatrix(5, 137, random);
    Matrix fused = randomMatrix(29, 137, random);
    Matrix plain = fused;
    Matrix gradient(29, 137);
    run.product({.left = inputs, .right = deltas, .result = gradient, .transposeLeft = true});
    run.descend({.weights = plain, .rate = 0.1F}, gradient);
    run.descendAlong({.weights = fused, .rate = 0.1F}, inputs, deltas);
    BOOST_TEST(largestDifference(fused, plain) < 1e-6F);
  });
}

BOOST_AUTO_TEST_SUITE_END()
