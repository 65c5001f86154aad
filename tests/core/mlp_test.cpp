// Backpropagation and its defaults, and blends of networks. tests/pd/mlp_test.cpp has the objects.
#include "core/data/builtin_sets.h"
#include "core/formats/table_file.h"
#include "core/learning/mlp_training.h"
#include "core/learning/scoring.h"
#include "core/networks/mlp_blend.h"
#include "tests/support/checks.h"
#include "tests/support/tables.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(mlp)

Mlp trained(const Table& table, const std::vector<int>& sizes = {},
            const TrainingSettings& settings = {}) {
  Random random(settings.seed.value_or(1));
  Mlp network(sizes, {}, random);
  TrainingMonitor monitor;
  trainMlp(network, table, settings, monitor);
  return network;
}

Table sharedTable(const std::string& name) {
  return readTable((sharedData("tables") / name).string()).table;
}

BOOST_AUTO_TEST_CASE(an_update_follows_the_finite_difference_gradient) {
  for (const char* rows : {"0 1 5 2; 1 3 -1 0; 2 -1 0 4", "0 1 a; 1 3 b; 2 -1 c"}) {
    const Table table = tableOf(2, rows);
    Random random;
    Mlp network(std::array{2, 5, 3, 2}, Activation::tanh, random);
    const Examples examples(network, fitToTable(network, table, {}));
    Backpropagation rule(network, examples, {.optimizer = {OptimizerKind::sgd}});
    // Squared error is reported as a mean over the outputs, and descended as half their sum.
    const float scale =
        network.classifies() ? 1 : 0.5F * static_cast<float>(network.targets.units());
    std::vector<std::pair<float*, float>> expected;
    for (Dense& layer : network.layers) {
      for (float* weight : {&layer.weights[1][1], &layer.bias[0][0]}) {
        const float before = *weight;
        *weight = before + 0.01F;
        const float above = rule.meanLoss(rule.trainingRows());
        *weight = before - 0.01F;
        const float below = rule.meanLoss(rule.trainingRows());
        *weight = before;
        expected.emplace_back(weight, before - scale * (above - below) / 0.02F);
      }
    }
    rule.learn(rule.trainingRows(), 1);
    for (const auto& [weight, value] : expected) BOOST_TEST(std::abs(*weight - value) < 1e-3F);
  }
}

BOOST_AUTO_TEST_CASE(small_networks_learn_xor_from_nearly_every_seed) {
  const Table table = builtinSet(BuiltinSet::logicXor);
  const auto solved = [&](int hidden, std::optional<int> restarts) {
    int count = 0;
    for (int seed = 0; seed < 100; ++seed) {
      const Mlp network = trained(table, {2, hidden, 1}, {.seed = seed, .restarts = restarts});
      count += evaluate(network, table).rmse < 0.05;
    }
    return count;
  };
  BOOST_TEST(solved(4, {}) >= 95);
  BOOST_TEST(solved(2, {}) >= 95);
  BOOST_TEST(solved(2, 0) < 95, "two hidden units get stuck unless they may restart");
}

BOOST_AUTO_TEST_CASE(every_optimizer_learns_at_its_own_rate) {
  const Table table = builtinSet(BuiltinSet::circles);
  for (const auto name : namesOf(OptimizerKind{})) {
    const Mlp network =
        trained(table, {}, {.optimizer = fromName<OptimizerKind>(name), .dropout = 0.1F});
    BOOST_TEST(*evaluate(network, table).accuracy == 1, name);
  }
}

BOOST_AUTO_TEST_CASE(the_defaults_learn_spirals) {
  const Mlp network = trained(builtinSet(BuiltinSet::spirals));
  BOOST_TEST(*evaluate(network, builtinSet(BuiltinSet::spirals, 334)).accuracy > 0.99);
}

BOOST_AUTO_TEST_CASE(noise_leaves_a_fine_boundary_alone) {
  Random random;
  Table table;
  for (int row = 0; row < 600; ++row) {
    const float place = random.uniform(0, 8);
    table.add(std::array{place}, valuesOf(static_cast<int>(place) % 2 ? "odd" : "even"));
  }
  BOOST_TEST(*evaluate(trained(table), table).accuracy > 0.98);
}

BOOST_AUTO_TEST_CASE(a_few_images_teach_it_their_shifted_forms) {
  // Fine stripes, upright or lying. Shifted by a pixel, each is the negative of what it was shown.
  const auto stripes = [](int phase) {
    Table table(256, 1);
    std::array<float, 256> image{};
    for (int row = 0; row < 40; ++row) {
      for (int at = 0; at < 256; ++at)
        image[at] = ((row % 2 ? at : at / 16) + phase) % 2 + row / 80.0F;
      table.add(image, valuesOf(row % 2 ? "upright" : "lying"));
    }
    return table;
  };
  Table shown = stripes(0);
  BOOST_TEST(*evaluate(trained(shown, {256, 16, 2}, {.epochs = 200}), stripes(1)).accuracy < 0.6);
  shown.setImageWidth(16);
  BOOST_TEST(*evaluate(trained(shown, {256, 16, 2}, {.epochs = 200}), stripes(1)).accuracy == 1);
}

BOOST_AUTO_TEST_CASE(the_defaults_generalise, *needsData("tables")) {
  for (const std::string name : {"digits", "monks1", "monks2"}) {
    const Mlp network = trained(sharedTable(name + "-train.csv"));
    BOOST_TEST(*evaluate(network, sharedTable(name + "-test.csv")).accuracy > 0.965, name);
  }
}

BOOST_AUTO_TEST_CASE(a_seed_gives_the_same_bits) {
  const Table table = builtinSet(BuiltinSet::circles);
  const auto weights = [&](int seed) {
    const TrainingSettings settings{.seed = seed, .epochs = 5, .task = Task::classify};
    return trained(table, {}, settings).layers[1].weights.values();
  };
  BOOST_TEST((weights(3) == weights(3)));
  BOOST_TEST((weights(3) != weights(4)));
}

BOOST_AUTO_TEST_CASE(training_goes_on_from_its_weights_and_keeps_links_pruned) {
  const Table table = builtinSet(BuiltinSet::circles);
  Mlp network = trained(table, {2, 8, 1});
  const double error = *evaluate(network, table).rmse;
  TrainingMonitor monitor;
  trainMlp(network, table, {.epochs = 1, .learnRate = 1e-6F}, monitor);
  BOOST_TEST(std::abs(*evaluate(network, table).rmse - error) < 1e-3);
  network.layers[0].prune(1, 2);
  trainMlp(network, table, {}, monitor);
  BOOST_TEST(Mlp(network.store()).layers[0].weights[1][2] == 0);
  BOOST_TEST(network.links() == 32U);
}

BOOST_AUTO_TEST_CASE(targets_may_mix_quantities_and_categories) {
  const Table table = tableOf(2, "red 0 440 sine; red 1 880 saw; blue 0 220 saw; blue 1 110 sine");
  const Score score = evaluate(trained(table), table);
  BOOST_TEST(*score.rmse < 1);
  const Table answers = predict(trained(table), tableOf(2, "blue 0"));
  BOOST_TEST(answers.row(0)[1].word == "saw");
}

BOOST_AUTO_TEST_CASE(a_stored_network_whose_parts_do_not_fit_is_refused) {
  Record record = trained(builtinSet(BuiltinSet::logicOr), {2, 3, 1}, {.epochs = 1}).store();
  record.setRecord("inputs", Encoding(3).store());
  BOOST_TEST(contains(errorOf([&] { Mlp{record}; }), "do not fit"));
}

BOOST_AUTO_TEST_CASE(weights_that_come_during_a_glide_make_no_jump) {
  const auto constant = [](float value) {
    Random random;
    auto network = std::make_shared<Mlp>(std::array{1, 1}, std::nullopt, random);
    network->setBiases(1, std::array{value});
    return network;
  };
  MlpBlend blend;
  const auto answerAt = [&](double time) {
    blend.advanceTo(time);
    blend.ask(valuesOf("0"), false);
    return blend.outputs()[0];
  };
  blend.follow(constant(0), 0, 100);
  blend.follow(constant(8), 0, 100);
  BOOST_TEST(answerAt(25) == 2);
  blend.follow(constant(-2), 25, 100);
  BOOST_TEST(answerAt(25) == 2);
  BOOST_TEST(answerAt(75) == 0);
  for (int time = 80; time < 100; ++time) blend.follow(constant(5), time, 100);
  BOOST_TEST(std::abs(answerAt(99)) < 1);
  BOOST_TEST(answerAt(199) == 5);
}

BOOST_AUTO_TEST_SUITE_END()
