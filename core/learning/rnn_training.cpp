// Fits a recurrent network's ends to its examples, chooses the defaults, and makes the updates.
#include "core/learning/rnn_training.h"

#include <algorithm>

#include "core/error.h"
#include "core/learning/loss.h"
#include "core/learning/optimizer.h"
#include "core/learning/sequences.h"
#include "core/networks/unrolled.h"

namespace glia {
namespace {

constexpr size_t manyRows = 2000;  // enough to spare some for validation, and to need more units
constexpr size_t maxUnrolledValues = size_t{1} << 28;
constexpr int maxValidationWindows = 64;

struct Recipe : Windows::Layout {
  float noise, dropout;
};

// A window's way up through the layers to the loss.
struct Pass {
  Windows windows;
  std::vector<Unrolled> layers;
  std::vector<Matrix> dropped;  // each layer's outputs after dropout
  std::vector<Matrix> logits;   // of each categorical target
  ConstView top;
  Matrix outputs, deltas;
  int scoredRows = 0;

  Pass(const Rnn& network, const Sequences& data, const std::vector<Stretch>& passages,
       const Recipe& recipe)
      : windows(data, passages, recipe), outputs(windows.targets), deltas(outputs) {
    for (const Recurrent& layer : network.layers) {
      layers.emplace_back(layer, recipe.streams, recipe.steps);
      dropped.emplace_back(outputs.rows(), layer.outputs());
    }
    for (const Encoding::Field& field : network.targets.fields()) {
      logits.emplace_back(outputs.rows(), field.categories.size());
    }
  }

  // A Jordan network's last layer ends in the outputs, which are never dropped.
  static bool drops(const Rnn& network, size_t layer) {
    return network.cell != Cell::jordan || layer + 1 < network.layers.size();
  }

  // Returns the loss summed over the scored rows, and leaves the deltas of its mean.
  float run(const Rnn& network, float dropout, uint64_t seed) {
    top = windows.inputs;
    for (size_t at = 0; at < layers.size(); ++at) {
      top = layers[at].forward(network.layers[at], top, windows.starts.data());
      if (dropout == 0 || !drops(network, at)) continue;
      kernels().dropOut(top, dropped[at], dropout, seed + at);
      top = dropped[at];
    }
    if (network.cell == Cell::jordan) {
      copy(top.columnRange(0, outputs.columns()), outputs);
    } else {
      network.readout.forward(top, outputs);
    }
    return score(network.targets);
  }

  // Squared error for quantities and cross-entropy for categories, a column on average.
  float score(const Encoding& targets) {
    const int rows = outputs.rows();
    const float scale = 1.0F / rows;
    const auto unitsOf = [](Matrix& matrix, const Encoding::Field& field) {
      return matrix.view().columnRange(field.unit, field.units());
    };
    // Whatever the squared error must ignore is given its own output for a target.
    scoredRows = 0;
    for (int row = 0; row < rows; ++row) {
      scoredRows += windows.scored[row];
      if (!windows.scored[row]) copy(outputs.rowRange(row, 1), windows.targets.rowRange(row, 1));
    }
    for (const Encoding::Field& field : targets.fields()) {
      if (field.categorical()) copy(unitsOf(outputs, field), unitsOf(windows.targets, field));
    }
    float loss = squaredError(outputs, windows.targets, scale, deltas);
    for (int column = 0; column < targets.columns(); ++column) {
      const Encoding::Field& field = targets.fields()[column];
      if (!field.categorical()) continue;
      copy(unitsOf(outputs, field), logits[column]);
      loss += crossEntropy(logits[column], &windows.classes[column * rows], scale, logits[column]);
      copy(logits[column], unitsOf(deltas, field));
    }
    return loss / targets.columns();
  }
};

class RnnLearner : public Learner {
 public:
  RnnLearner(Rnn& network, const Sequences& data, const Recipe& recipe,
             const OptimizerOptions& options, Random& random)
      : network_(network),
        recipe_(recipe),
        random_(random),
        training_(network, data, data.training(), recipe),
        readoutGradient_(network.readout),
        optimizer_(options) {
    if (!data.validation().empty()) validation_.emplace(network, data, data.validation(), recipe);
    gradients_.reserve(network.layers.size());
    for (Recurrent& layer : network.layers) {
      optimizer_.add(layer, gradients_.emplace_back(layer));
      outputGradients_.emplace_back(recipe.streams * recipe.steps, layer.outputs());
    }
    if (network.cell != Cell::jordan) optimizer_.add(network.readout, readoutGradient_);
  }

  const Network& network() override { return network_; }
  std::vector<std::span<float>> weights() override { return optimizer_.weights(); }
  int beginEpoch() override { return training_.windows.perEpoch(); }

  float update(int /*index*/, float rate) override {
    const uint64_t seed = random_.bits();
    float loss = 0;
    do {
      training_.windows.advance(random_, recipe_.noise);
      loss = training_.run(network_, recipe_.dropout, seed);
    } while (training_.scoredRows == 0);

    if (network_.cell == Cell::jordan) {
      outputGradients_.back().clear();
      copy(training_.deltas, outputGradients_.back());
    } else {
      network_.readout.findGradient(training_.top, training_.deltas, readoutGradient_);
      network_.readout.backward(training_.deltas, outputGradients_.back(), readoutGradient_);
    }
    for (size_t at = gradients_.size(); at-- > 0;) {
      const View above = outputGradients_[at];
      if (recipe_.dropout > 0 && Pass::drops(network_, at)) {
        kernels().dropOut(above, above, recipe_.dropout, seed + at);
      }
      const View below = at > 0 ? outputGradients_[at - 1].view() : View{};
      training_.layers[at].backward(network_.layers[at], above, gradients_[at], below);
    }
    optimizer_.step(rate);
    return loss / training_.scoredRows;
  }

  std::optional<float> validate() override {
    if (!validation_) return {};
    Random same(1);
    validation_->windows.rewind();
    double loss = 0;
    int rows = 0;
    // The first windows go to letting the state settle.
    const int windows = std::min(validation_->windows.perEpoch(), maxValidationWindows) +
                        recipe_.settling / recipe_.steps;
    for (int window = 0; window < windows || rows == 0; ++window) {
      validation_->windows.advance(same, 0);
      loss += validation_->run(network_, 0, 0);
      rows += validation_->scoredRows;
    }
    return static_cast<float>(loss / rows);
  }

  bool stuck(float loss) override { return loss > 0.1F; }
  void restart() override {
    network_.randomize(random_);
    network_.fresh = false;
    optimizer_.reset();
    training_.windows.rewind();
  }

 private:
  Rnn& network_;
  Recipe recipe_;
  Random& random_;
  Pass training_;
  std::optional<Pass> validation_;
  std::vector<RecurrentGradient> gradients_;
  std::vector<Matrix> outputGradients_;
  DenseGradient readoutGradient_;
  Optimizer optimizer_;
};

bool predictsNext(const Rnn& network, const Table& table) {
  if (table.inputs() == 0 || table.targets() == 0) return true;
  const auto& sizes = network.sizes;
  return sizes.size() > 1 && sizes.front() == table.columns() && sizes.back() == table.columns();
}

// Learns the encodings, and builds the layers or carries their weights over.
void fitEnds(Rnn& network, const Table& table, bool next, const TrainingSettings& settings,
             int defaultUnits, Random& random) {
  const auto& sizes = network.sizes;
  int split = table.inputs();
  if (sizes.size() > 1 && sizes.front() + sizes.back() == table.columns()) split = sizes.front();
  const Encoding::Options plain = {.scaling = settings.scaling.value_or(true)};
  Encoding::Options answers = plain;
  if (settings.task.value_or(Task::automatic) != Task::automatic) {
    answers.classes = settings.task == Task::classify;
  }
  const int first = next ? 0 : split;
  Encoding targets(table, first, table.columns() - first, answers, &network.targets);
  Encoding inputs = next ? targets : Encoding(table, 0, split, plain, &network.inputs);
  const auto fits = [](const Encoding& end, int size) {
    return end.columns() == size || end.units() == size;
  };
  if (sizes.size() > 1 && !(fits(inputs, sizes.front()) && fits(targets, sizes.back()))) {
    throw Error("the network has {} inputs and {} outputs, but the examples have {} and {}",
                sizes.front(), sizes.back(), inputs.columns(), targets.columns());
  }
  const auto sharesUnits = [](const Encoding& now, const Encoding& before) {
    const auto origins = now.originsIn(before);
    return std::any_of(origins.begin(), origins.end(), [](int origin) { return origin >= 0; });
  };
  const bool newUnits =
      inputs.units() != network.inputs.units() || targets.units() != network.targets.units();
  const bool redraw = network.fresh && (settings.seed || newUnits);
  if (!redraw && sharesUnits(inputs, network.inputs) && sharesUnits(targets, network.targets)) {
    return network.adopt(std::move(inputs), std::move(targets));
  }
  network.inputs = std::move(inputs);
  network.targets = std::move(targets);
  network.build(defaultUnits, random);
}

void checkRoom(const Rnn& network, const Recipe& recipe) {
  size_t width = 3 * (network.inputs.units() + network.targets.units());
  for (const Recurrent& layer : network.layers) width += 16 * padded(layer.units());
  if (width * recipe.streams * recipe.steps > maxUnrolledValues) {
    throw Error("a batch of {} by a window of {} is past the limit of {} values for this network",
                recipe.streams, recipe.steps, maxUnrolledValues);
  }
}

}  // namespace

TrainingResult trainRnn(Rnn& network, const Table& examples, const TrainingSettings& settings,
                        const SequenceOptions& options, TrainingMonitor& monitor) {
  if (examples.empty()) throw Error("there are no examples");
  const bool audio = options.sampleRate > 0;
  const bool large = examples.rows() >= manyRows;
  const bool next = !audio && predictsNext(network, examples);
  Random random(settings.seed.value_or(1));
  const bool text = large && examples.column(0).categorical;
  fitEnds(network, examples, next, settings, text ? 128 : 32, random);
  network.sampleRate = options.sampleRate;
  network.opening.resize(next ? network.targets.units() : 0);
  if (next) network.targets.encode(examples.row(0), 0, network.opening.data());

  // Targets may depend on all that came before, as a running sum does, so sequences with targets
  // are entered in the middle only if they are very long.
  const size_t stretch = next ? 512 : 4096;
  const bool validates =
      large && (examples.rows() > stretch || examples.sequenceStarts().size() >= Sequences::many);
  const Sequences data(examples, network.inputs, network.targets, next,
                       settings.validation.value_or(validates ? 0.1F : 0));
  // A little noise teaches a network that runs free to return from its own small errors.
  const Recipe recipe = {{.streams = settings.batch.value_or(16),
                          .steps = options.window > 0 ? options.window
                                   : audio            ? 64
                                                      : 32,
                          .stretch = stretch,
                          .settling = audio ? 256 : 16},
                         data.continues() && !audio ? 0.02F : 0,
                         settings.dropout.value_or(text ? 0.2F : 0)};
  checkRoom(network, recipe);
  const OptimizerKind kind = settings.optimizer.value_or(OptimizerKind::adam);
  RnnLearner learner(network, data, recipe,
                     {.kind = kind, .decay = settings.decay.value_or(0), .beta2 = 0.99F, .clip = 1},
                     random);

  const int perEpoch = learner.beginEpoch();
  const int updates = audio ? 20'000 : large ? 6000 : 3000;
  const bool simpleRule = kind == OptimizerKind::sgd || kind == OptimizerKind::momentum;
  const TrainingPlan plan = {.epochs = (updates + perEpoch - 1) / perEpoch,
                             .learnRate = simpleRule ? 0.1F : 0.01F,
                             .validateEvery = 1000};
  network.fresh = false;
  return runTraining(learner, plan.overriddenBy(settings), monitor);
}

}  // namespace glia
