// The Surgeon's Hessian, its inverse and the cuts. Long steps go in blocks, to notice `cancel`.
#include "core/learning/pruning/surgeon.h"

#include <Eigen/Cholesky>
#include <limits>

namespace glia {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int blockSize = 64;
// Added to the diagonal, as a share of its mean. It makes the Hessian invertible, and keeps the
// weights from moving further than a quadratic can be trusted.
constexpr double damping = 1e-2;

// Symmetric matrices here hold their lower triangle only.
VectorXd columnOf(const MatrixXd& symmetric, Index index) {
  VectorXd column = symmetric.col(index);
  column.head(index) = symmetric.row(index).head(index);
  return column;
}

MatrixXd hessianOf(const Mlp& network, const std::vector<Link>& links, const Examples& examples,
                   Random& random, TrainingMonitor& monitor) {
  const int size = static_cast<int>(links.size());
  Matrix sum(size, size);
  double share = 0;
  sampleGradients(network, examples, random, monitor, [&](GradientBatch& batch) {
    Matrix gradients(batch.rows, size);
    for (int row = 0; row < batch.rows; ++row) {
      for (int at = 0; at < size; ++at) {
        const auto [layer, input, output] = links[at];
        const Matrix& below = batch.pass.units(layer);
        gradients[row][at] =
            (input == below.columns() ? 1 : below[row][input]) * batch.deltas[layer][row][output];
      }
    }
    for (int first = 0; first < size; first += blockSize) {
      const int count = std::min(blockSize, size - first);
      kernels().product({.left = gradients.view().columnRange(first, size - first),
                         .right = gradients.view().columnRange(first, count),
                         .result = sum.rowRange(first, size - first).columnRange(first, count),
                         .transposeLeft = true,
                         .accumulate = true});
    }
    share = batch.share;
  });
  MatrixXd hessian = MatrixXd::Zero(size, size);
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column <= row; ++column) hessian(row, column) = share * sum[row][column];
  }
  hessian.diagonal().array() += damping * hessian.diagonal().mean() + 1e-30;
  return hessian;
}

// Gauss-Jordan elimination in its symmetric form, the sweep operator, which ends at -matrix⁻¹.
void invert(MatrixXd& matrix, TrainingMonitor& monitor) {
  const Index size = matrix.rows();
  for (Index first = 0; first < size && !monitor.cancelled(); first += blockSize) {
    const Index count = std::min<Index>(blockSize, size - first);
    MatrixXd panel(size, count);
    for (Index at = 0; at < count; ++at) panel.col(at) = columnOf(matrix, first + at);
    const MatrixXd pivot = Eigen::LLT<MatrixXd>(panel.middleRows(first, count))
                               .solve(MatrixXd::Identity(count, count));
    MatrixXd swept = panel * pivot;
    matrix.triangularView<Eigen::Lower>() -= swept * panel.transpose();
    swept.middleRows(first, count) = -pivot;
    matrix.middleCols(first, count) = swept;
    matrix.middleRows(first, count) = swept.transpose();
  }
  matrix *= -1;
}

}  // namespace

void operate(Mlp& network, const Examples& examples, int count, int spared, Random& random,
             TrainingMonitor& monitor) {
  const std::vector<Link> links = linksOf(network);
  const Index size = std::ssize(links);
  MatrixXd inverse = hessianOf(network, links, examples, random, monitor);
  invert(inverse, monitor);

  VectorXd weights(size);
  for (Index at = 0; at < size; ++at) weights[at] = weightOf(network, links[at]);
  // Each cut takes u uᵀ from the inverse. Only the diagonal and the columns used are kept up.
  VectorXd diagonal = inverse.diagonal();
  MatrixXd taken(size, count);
  VectorXd barred = VectorXd::Zero(size);
  for (int cuts = -spared; cuts < count && !monitor.cancelled(); ++cuts) {
    // The saliency of link q is weight² / (2 [H⁻¹]qq).
    Index least = 0;
    (weights.array().square() / diagonal.array().max(1e-300) + barred.array()).minCoeff(&least);
    barred[least] = std::numeric_limits<double>::infinity();
    if (cuts < 0) continue;
    const VectorXd column =
        columnOf(inverse, least) - taken.leftCols(cuts) * taken.row(least).head(cuts).transpose();
    taken.col(cuts).setZero();
    if (column[least] > 0) {  // as it is, but for rounding
      // Every weight moves by -weight / [H⁻¹]qq × column q of H⁻¹.
      weights -= weights[least] / column[least] * column;
      taken.col(cuts) = column / std::sqrt(column[least]);
      diagonal -= taken.col(cuts).cwiseAbs2();
    }
    cut(network, links[least]);
  }
  for (Index at = 0; at < size; ++at) {
    const auto [layer, input, output] = links[at];
    if (network.layers[layer].isPruned(input, output)) continue;
    weightOf(network, links[at]) = static_cast<float>(weights[at]);
  }
}

}  // namespace glia
