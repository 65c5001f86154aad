// The layers against finite differences, the optimisers against their papers, and the loop.
#include "core/learning/loss.h"
#include "core/learning/optimizer.h"
#include "core/learning/training_loop.h"
#include "core/networks/embedding.h"
#include "core/networks/unrolled.h"
#include "tests/support/checks.h"
#include "tests/support/matrices.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(layers)

namespace {

constexpr Cell cells[] = {Cell::elman, Cell::jordan, Cell::gru, Cell::lstm};

// Compares the gradient with the slope of the loss along a few random directions.
void checkGradient(Matrix& values, const Matrix& gradient, auto loss, Random& random) {
  constexpr float nudge = 2e-3F;
  const Matrix original = values;
  for (int trial = 0; trial < 3; ++trial) {
    const Matrix direction = randomMatrix(values.rows(), values.columns(), random);
    double expected = 0;
    for (int row = 0; row < values.rows(); ++row) {
      for (int at = 0; at < values.columns(); ++at)
        expected += direction[row][at] * gradient[row][at];
    }
    kernels().addScaled(direction, nudge, values);
    const double above = loss();
    kernels().addScaled(direction, -2 * nudge, values);
    const double measured = (above - loss()) / (2 * nudge);
    values = original;
    const double size = std::sqrt(kernels().sumOfSquares(gradient));
    BOOST_TEST(std::abs(measured - expected) < 0.01 * size);
  }
}

// One weight, and a loss that a test chooses.
struct ScriptedLearner : Learner, Network, TrainingMonitor {
  float weight = 0;
  std::function<float(float rate)> onUpdate = [this](float) { return 1 / ++weight; };
  std::function<std::optional<float>()> onValidate = [] { return std::nullopt; };
  std::vector<float> rates, published;
  std::string warning;
  size_t cancelAfter = 100000;

  const Network& network() override { return *this; }
  std::vector<std::span<float>> weights() override { return {{&weight, 1}}; }
  int beginEpoch() override { return 40; }
  float update(int, float rate) override {
    rates.push_back(rate);
    return onUpdate(rate);
  }
  std::optional<float> validate() override { return onValidate(); }
  bool stuck(float loss) override { return loss > 1; }
  void restart() override { weight += 1; }

  bool cancelled() override { return rates.size() >= cancelAfter; }
  bool due() override { return true; }
  void publish(const Network&) override { published.push_back(weight); }
  void warn(const std::string& line) override { warning = line; }

  std::string_view kind() const override { return "scripted"; }
  std::unique_ptr<Network> clone() const override { return {}; }
  Record store() const override { return {}; }
  std::vector<int> layerSizes() const override { return {}; }
  size_t links() const override { return 1; }
  void randomize(Random&) override {}
  void injure(const Injury&) override {}

  TrainingResult run(const TrainingPlan& plan) { return runTraining(*this, plan, *this); }
};

using End = TrainingResult::End;

}  // namespace

BOOST_AUTO_TEST_CASE(an_embedding_and_a_dense_layer_match_finite_differences) {
  Random random(1);
  for (const auto activation : {Activation::sigmoid, Activation::tanh, Activation::linear}) {
    Embedding embedding(4, 19);
    Dense layer(19, 5, activation);
    embedding.randomize(random, 1);
    layer.randomize(random);
    const int symbols[] = {2, 0, -1, 2, 3};
    const int classes[] = {4, 1, 0, -1, 2};
    Matrix input(5, 19), output(5, 5), deltas(5, 5), inputGradient(5, 19), vectorGradient(4, 19);
    const auto loss = [&] {
      input.clear();
      embedding.addTo(input, symbols);
      layer.forward(input, output);
      return crossEntropy(output, classes, 1, deltas);
    };
    loss();
    DenseGradient gradient(layer);
    kernels().applySlope(activation, output, deltas);
    layer.findGradient(input, deltas, gradient);
    layer.backward(deltas, inputGradient, gradient);
    Embedding::addGradient(inputGradient, symbols, vectorGradient);
    checkGradient(layer.weights, gradient.weights, loss, random);
    checkGradient(layer.bias, gradient.bias, loss, random);
    checkGradient(embedding.vectors, vectorGradient, loss, random);
  }
}

BOOST_AUTO_TEST_CASE(every_cell_matches_finite_differences_across_a_reset) {
  Random random(2);
  for (const Cell cell : cells) {
    for (const int units : {3, 16, 21}) {
      BOOST_TEST_CONTEXT(nameOf(cell) << " " << units) {
        Recurrent layer(cell, 2, units, 5);
        layer.randomize(random);
        Matrix input = randomMatrix(10, 2, random);
        const Matrix targets = randomMatrix(10, layer.outputs(), random);
        const uint8_t starts[10] = {0, 0, 0, 0, 0, 1};
        Unrolled primed(layer, 2, 5);
        primed.forward(layer, input);
        Unrolled window = primed;
        Matrix deltas = targets;
        const auto loss = [&] {
          window = primed;
          return squaredError(window.forward(layer, input, starts), targets, 1, deltas) / 2;
        };
        loss();
        RecurrentGradient gradient(layer);
        Matrix inputGradient(10, 2);
        window.backward(layer, deltas, gradient, inputGradient);
        checkGradient(input, inputGradient, loss, random);
        for (const auto& [part, slope] : {std::pair(&layer.fromInput, &gradient.fromInput),
                                          std::pair(&layer.fromState, &gradient.fromState),
                                          std::pair(&layer.toOutput, &gradient.toOutput)}) {
          if (part->weights.empty()) continue;
          checkGradient(part->weights, slope->weights, loss, random);
          checkGradient(part->bias, slope->bias, loss, random);
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_restored_layer_steps_as_the_windows_of_the_original_run) {
  Random random(3);
  for (const Cell cell : cells) {
    Recurrent layer(cell, 3, 19);
    layer.randomize(random);
    const Recurrent restored(layer.store());
    RecurrentState state(restored, 2);
    Unrolled window(layer, 2, 4);
    for (const int steps : {4, 2, 3}) {
      const Matrix input = randomMatrix(2 * steps, 3, random);
      const ConstView outputs = window.forward(layer, input);
      for (int row = 0; row < input.rows(); row += 2) {
        const ConstView stepped = restored.step(input.rowRange(row, 2), state);
        BOOST_TEST(largestDifference(stepped, outputs.rowRange(row, 2)) < 1e-5F);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(pruned_links_stay_at_zero) {
  Random random(4);
  Dense whole(3, 4);
  whole.randomize(random);
  whole.prune(2, 1);
  whole.prune(3, 1);
  whole.prune(0, 0);
  const int inputs[] = {2, -1, 1};
  const int outputs[] = {1, 3};
  Dense layer(whole.withUnits(inputs, outputs).store());
  BOOST_TEST(layer.links() == 6U);
  BOOST_TEST(layer.weights[2][1] == whole.weights[1][3]);

  DenseGradient gradient(layer);
  Optimizer optimizer;
  optimizer.add(layer, gradient);
  optimizer.beginStep(0.1F);
  optimizer.descend(layer, randomMatrix(4, 3, random), randomMatrix(4, 2, random), gradient);
  uint64_t link = 0;
  layer.injure({.noise = 1}, link);
  BOOST_TEST((layer.weights[0][0] == 0 && layer.bias[0][0] == 0));
  BOOST_TEST((layer.weights[1][0] != 0 && layer.bias[0][1] != 0));
}

BOOST_AUTO_TEST_CASE(the_optimisers_take_their_textbook_steps) {
  // From 1, at rate 0.1 and decay 0.5, on the gradients 3 (clipped to 2) and then -1.
  const double rms = std::sqrt((0.999 * 0.001 * 4 + 0.001) / (1 - 0.999 * 0.999));
  const std::tuple<OptimizerKind, double, double> steps[] = {
      {OptimizerKind::sgd, 2, -1},
      {OptimizerKind::momentum, 2, 0.9 * 2 - 1},
      {OptimizerKind::rmsprop, 1, -1 / rms},
      {OptimizerKind::adam, 1, (0.9 * 0.2 - 0.1) / (1 - 0.81) / rms}};
  for (const auto& [kind, first, second] : steps) {
    Matrix weight(1, 1), gradient(1, 1);
    Optimizer optimizer({.kind = kind, .decay = 0.5F, .clip = 2});
    optimizer.add(weight, gradient);
    weight[0][0] = 1;
    for (const float slope : {3.0F, -1.0F}) {
      gradient[0][0] = slope;
      optimizer.step(0.1F);
    }
    BOOST_TEST(std::abs(weight[0][0] - ((0.95 - 0.1 * first) * 0.95 - 0.1 * second)) < 1e-3);
  }
}

BOOST_AUTO_TEST_CASE(the_rate_warms_up_and_decays_over_the_epochs) {
  ScriptedLearner learner;
  BOOST_TEST(learner.run({.epochs = 5, .learnRate = 1, .warmUp = 0.1F}).epochs == 5);
  BOOST_TEST(learner.weight == 200);
  BOOST_TEST((learner.rates[0] < 0.05F && learner.rates[20] > 0.99F && learner.rates[199] < 0.01F));
  BOOST_TEST(learner.run({.epochs = 5, .learnRate = 1, .singleStep = true}).updates == 1);
  BOOST_TEST((learner.weight == 201 && learner.rates.back() == 1));
}

BOOST_AUTO_TEST_CASE(patience_and_cancelling_keep_the_best_validated_weights) {
  for (const End end : {End::patience, End::cancelled}) {
    ScriptedLearner learner;
    learner.onValidate = [&] { return std::abs(learner.weight - 120); };
    if (end == End::cancelled) learner.cancelAfter = 170;
    BOOST_TEST((learner.run({.epochs = 100, .patience = 2}).end == end));
    BOOST_TEST(learner.weight == 120);
    BOOST_TEST(learner.rates.size() <= 200U);
  }
}

BOOST_AUTO_TEST_CASE(divergence_keeps_good_weights_and_publishes_no_others) {
  ScriptedLearner learner;
  learner.onUpdate = [&](float) {
    learner.weight = learner.weight < 90 ? learner.weight + 1 : NAN;
    return 1.0F / learner.rates.size();
  };
  BOOST_TEST((learner.run({.epochs = 10}).end == End::diverged));
  BOOST_TEST(learner.weight == 80);
  BOOST_TEST(contains(learner.warning, "diverged"));
  for (const float weight : learner.published) BOOST_TEST(std::isfinite(weight));
}

BOOST_AUTO_TEST_CASE(a_stuck_run_restarts_and_keeps_its_best_try) {
  ScriptedLearner learner;
  learner.onUpdate = [&](float) { return 2 + std::abs(learner.weight - 1); };
  const TrainingResult result = learner.run({.epochs = 30, .restarts = 3});
  BOOST_TEST(result.restarts == 3);
  BOOST_TEST(result.epochs < 4 * 30);
  BOOST_TEST(learner.weight == 1);
}

BOOST_AUTO_TEST_SUITE_END()
