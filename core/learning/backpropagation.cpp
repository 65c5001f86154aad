// The forward pass, the deltas and the update; and the batches that they work on.
#include "core/learning/backpropagation.h"

#include <algorithm>
#include <numeric>

#include "core/learning/loss.h"

namespace glia {
namespace {

constexpr size_t largestBatchUnits = size_t{1} << 24;
constexpr int noiseValues = 1 << 17;
constexpr float jitterStep = 0.003F;
constexpr float mostJitter = 1;
// A try is stuck if it ends with more than this share of the loss that guessing has.
constexpr float stuckShare = 0.04F;

float lossOfGuessing(const Examples& examples) {
  const int units = examples.targetUnits;
  std::vector<double> means(units);
  double loss = 0;
  for (const int label : examples.classes) {
    if (label >= 0) means[label] += 1.0 / examples.rows;
  }
  for (size_t at = 0; at < examples.targets.size(); ++at) {
    means[at % units] += examples.targets[at] / examples.rows;
    loss += examples.targets[at] * examples.targets[at] / examples.rows;
  }
  const bool classes = examples.targets.empty();
  for (const double mean : means) loss -= mean * (classes && mean > 0 ? std::log(mean) : mean);
  return static_cast<float>(classes ? loss : loss / units);
}

}  // namespace

float Backpropagation::forward(int rows, bool training) {
  const int top = network_.depth();
  for (int layer = 1; layer <= top; ++layer) {
    network_.layers[layer - 1].forward(seenAbove(layer - 1, rows, training), units_[layer]);
    if (training && !thinned_[layer].empty()) {
      kernels().dropOut(units_[layer].rowRange(0, rows), thinned_[layer], recipe_.dropout,
                        dropSeed_ + layer);
    }
  }
  // At the output, either loss gives delta = output - target.
  const ConstView outputs = units_[top].rowRange(0, rows);
  const float share = 1.0F / static_cast<float>(rows);
  if (network_.classifies()) {
    return share * crossEntropy(outputs, classes_.data(), share, deltas_[top]);
  }
  return share * squaredError(outputs, targets_, share, deltas_[top]) / outputs.columns;
}

void Backpropagation::backward(int rows, float rate) {
  optimizer_.beginStep(rate);
  for (int layer = network_.depth(); layer >= 1; --layer) {
    const Dense& links = network_.layers[layer - 1];
    const View deltas = deltas_[layer].rowRange(0, rows);
    // A unit's delta is the error that reaches it, times the slope of its activation.
    if (!thinned_[layer].empty()) {
      kernels().dropOut(deltas, deltas, recipe_.dropout, dropSeed_ + layer);
    }
    if (links.activation != Activation::linear) {
      kernels().applySlope(links.activation, units_[layer].rowRange(0, rows), deltas);
    }
    // The error of a unit below is the sum of the deltas that it feeds, by their weights.
    if (layer > 1) links.backward(deltas, deltas_[layer - 1], gradients_[layer - 1]);
    // Each weight moves against its input times its delta.
    optimizer_.descend(links, seenAbove(layer - 1, rows, true), deltas, gradients_[layer - 1]);
  }
}

float Backpropagation::learn(std::span<const int> rows, float rate) {
  const int count = static_cast<int>(rows.size());
  load(rows);
  for (int at = 0; recipe_.imageWidth > 0 && at < count; ++at) {
    if (random_.chance(0.5F)) shiftImage(examples_.input(rows[at]).data, units_[0][at]);
  }
  if (jitter_ > 0) {
    kernels().addScaled(noise_.rowRange(random_.below(noise_.rows() - count + 1), count),
                        random_.chance(0.5F) ? jitter_ : -jitter_, units_[0].rowRange(0, count));
  }
  dropSeed_ = random_.bits();
  const float loss = forward(count, true);
  backward(count, rate);
  if (!noise_.empty()) {
    const float room = std::max(1 - loss / (recipe_.jitterLoss * chanceLoss_), -4.0F);
    jitter_ = std::clamp(jitter_ + jitterStep * room, 0.0F, mostJitter);
  }
  return loss;
}

ConstView Backpropagation::seenAbove(int layer, int rows, bool training) const {
  return (training && !thinned_[layer].empty() ? thinned_ : units_)[layer].rowRange(0, rows);
}

Backpropagation::Backpropagation(Mlp& network, const Examples& examples, const MlpRecipe& recipe)
    : network_(network),
      examples_(examples),
      recipe_(recipe),
      random_(Random::scramble(recipe.seed)),
      training_(examples.rows),
      chanceLoss_(lossOfGuessing(examples)),
      optimizer_(recipe.optimizer) {
  std::iota(training_.begin(), training_.end(), 0);
  const int share = static_cast<int>(std::ceil(recipe.validation * examples.rows - 1e-3F));
  const int heldOut = std::min(recipe.heldOut > 0 ? recipe.heldOut : share, examples.rows - 1);
  if (heldOut > 0 && recipe.heldOut == 0) random_.shuffle(training_);
  validation_.assign(training_.end() - heldOut, training_.end());
  training_.resize(examples.rows - heldOut);

  const std::vector<int> sizes = network.layerSizes();
  const size_t room = largestBatchUnits / std::accumulate(sizes.begin(), sizes.end(), size_t{0});
  const int batch = recipe_.batch = static_cast<int>(
      std::max<size_t>(1, std::min({static_cast<size_t>(recipe.batch), training_.size(), room})));
  for (int layer = 0; layer <= network.depth(); ++layer) {
    const bool drops = recipe.dropout > 0 && layer > 0 && layer < network.depth();
    units_.emplace_back(batch, sizes[layer]);
    thinned_.emplace_back(drops ? batch : 0, sizes[layer]);
    deltas_.emplace_back(layer > 0 ? batch : 0, sizes[layer]);
  }
  targets_ = Matrix(batch, sizes.back());
  classes_.resize(batch);
  // Cross-entropy takes the net sums, and a classifier answers by them anyway.
  if (network.classifies()) network.layers.back().activation = Activation::linear;
  gradients_.reserve(network.depth());
  for (Dense& layer : network.layers) optimizer_.add(layer, gradients_.emplace_back(layer));

  // Drawn once, and added from a new place each time: drawing is slower than a whole update.
  if (recipe.jitterLoss * chanceLoss_ > 0) {
    noise_ = Matrix(2 * batch + noiseValues / padded(sizes[0]), sizes[0]);
  }
  const float reach = std::sqrt(3.0F);  // for a deviation of 1
  for (int row = 0; row < noise_.rows(); ++row) {
    for (float& value : noise_.row(row)) value = random_.uniform(-reach, reach);
  }
}

void Backpropagation::load(std::span<const int> rows) {
  const int count = static_cast<int>(rows.size());
  kernels().pickRows(examples_.input(0, examples_.rows), rows.data(), units_[0].rowRange(0, count));
  if (network_.classifies()) {
    for (int at = 0; at < count; ++at) classes_[at] = examples_.classes[rows[at]];
  } else {
    const int units = examples_.targetUnits;
    kernels().pickRows({examples_.target(0), examples_.rows, units, units}, rows.data(),
                       targets_.rowRange(0, count));
  }
}

// By up to a sixteenth of each side. Each pixel has its own scale, so it moves in the user's units.
void Backpropagation::shiftImage(const float* image, float* shifted) {
  const Encoding& pixels = network_.inputs;
  const int width = recipe_.imageWidth;
  const int height = pixels.units() / width;
  const int right = random_.below(width / 16 * 2 + 1) - width / 16;
  const int down = random_.below(height / 16 * 2 + 1) - height / 16;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const int from =
          std::clamp(y - down, 0, height - 1) * width + std::clamp(x - right, 0, width - 1);
      shifted[y * width + x] =
          pixels.scale(y * width + x, pixels.unscale(from, image[from], false));
    }
  }
}

int Backpropagation::beginEpoch() {
  const int rows = static_cast<int>(training_.size());
  if (rows > recipe_.batch) random_.shuffle(training_);
  return (rows + recipe_.batch - 1) / recipe_.batch;
}

float Backpropagation::update(int index, float rate) {
  const size_t first = size_t{1} * index * recipe_.batch;
  const size_t count = std::min<size_t>(recipe_.batch, training_.size() - first);
  // A short last batch would otherwise give each of its examples more say.
  return learn(std::span(training_).subspan(first, count), rate * count / recipe_.batch);
}

float Backpropagation::meanLoss(std::span<const int> rows) {
  double sum = 0;
  for (size_t first = 0; first < rows.size(); first += recipe_.batch) {
    const auto batch = rows.subspan(first, std::min<size_t>(recipe_.batch, rows.size() - first));
    load(batch);
    sum += forward(static_cast<int>(batch.size()), false) * static_cast<double>(batch.size());
  }
  return static_cast<float>(sum / static_cast<double>(rows.size()));
}

std::optional<float> Backpropagation::validate() {
  if (validation_.empty()) return {};
  return meanLoss(validation_);
}

bool Backpropagation::stuck(float loss) {
  // New weights would bring pruned links back.
  const bool pruned = std::any_of(network_.layers.begin(), network_.layers.end(),
                                  [](const Dense& layer) { return !layer.weightMask.empty(); });
  return !pruned && chanceLoss_ > 0 && loss > stuckShare * chanceLoss_;
}

void Backpropagation::restart() {
  network_.randomize(random_);
  network_.fresh = false;
  jitter_ = 0;
  optimizer_.reset();
}

}  // namespace glia
