// Hopfield networks and Boltzmann machines.
#include "core/formats/model_file.h"
#include "core/learning/contrastive.h"
#include "core/networks/recall.h"
#include "tests/support/checks.h"
#include "tests/support/matrices.h"
#include "tests/support/patterns.h"

using namespace glia;
using namespace glia::test;

namespace {

constexpr std::array rules{HopfieldRule::hebb, HopfieldRule::storkey, HopfieldRule::pseudoinverse};

Hopfield stored(const Matrix& patterns, HopfieldRule rule) {
  TrainingMonitor monitor;
  return storePatterns(patterns, rule, monitor);
}

// Straight from the definition.
double energyOf(const Matrix& weights, const float* bias, std::span<const float> values) {
  double energy = 0;
  for (int from = 0; from < weights.rows(); ++from) {
    energy -= bias ? bias[from] * values[from] : 0;
    for (int to = 0; to < from; ++to) energy -= weights[from][to] * values[from] * values[to];
  }
  return energy;
}

Boltzmann randomMachine(int visible, int hidden, bool restricted, Random& random) {
  Boltzmann machine(visible, hidden, restricted);
  Matrix weights = randomMatrix(machine.units(), machine.units(), random);
  makeSymmetric(weights);
  machine.setWeights(weights, randomMatrix(1, machine.units(), random));
  machine.setRestricted(restricted);
  return machine;
}

// Over all the units, with unit 0 held on if `clamped`.
std::vector<double> distributionOf(const Boltzmann& machine, float temperature, bool clamped) {
  std::vector<double> shares(1 << machine.units());
  std::vector<float> values(machine.units());
  for (size_t bits = clamped; bits < shares.size(); bits += 1 + clamped) {
    for (int unit = 0; unit < machine.units(); ++unit) values[unit] = bits >> unit & 1;
    shares[bits] = std::exp(-energyOf(machine.weights(), machine.bias()[0], values) / temperature);
  }
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= sum;
  return shares;
}

Boltzmann trained(Boltzmann machine, const Matrix& patterns, const TrainingSettings& settings) {
  TrainingMonitor monitor;
  trainBoltzmann(machine, patterns, {}, settings, monitor);
  return machine;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(hopfield)

BOOST_AUTO_TEST_CASE(each_rule_recalls_its_share_of_patterns_from_noise) {
  BOOST_TEST(recallRate(HopfieldRule::hebb, 100, 8, 25) >= 0.95);
  BOOST_TEST(recallRate(HopfieldRule::storkey, 100, 24, 8) >= 0.95);
  BOOST_TEST(recallRate(HopfieldRule::pseudoinverse, 100, 35, 6) >= 0.95);
}

BOOST_AUTO_TEST_CASE(hebbian_recall_collapses_around_the_textbook_capacity) {
  BOOST_TEST(recallRate(HopfieldRule::hebb, 1000, 120, 1, 30) > 0.9);
  BOOST_TEST(recallRate(HopfieldRule::hebb, 1000, 180, 1, 30) < 0.3);
}

BOOST_AUTO_TEST_CASE(storkeys_rule_matches_its_definition) {
  Random random;
  constexpr int units = 9;
  const Matrix patterns = randomPatterns(4, units, random);
  Matrix weights(units, units);
  for (int row = 0; row < patterns.rows(); ++row) {
    const auto x = [&](int unit) { return 2 * patterns[row][unit] - 1; };
    const Matrix before = weights;
    const auto h = [&](int i, int j) {
      float sum = 0;
      for (int k = 0; k < units; ++k) sum += k == i || k == j ? 0 : before[i][k] * x(k);
      return sum;
    };
    for (int i = 0; i < units; ++i) {
      for (int j = 0; j < units; ++j) {
        if (i != j) weights[i][j] += (x(i) * x(j) - x(i) * h(j, i) - h(i, j) * x(j)) / units;
      }
    }
  }
  BOOST_TEST(largestDifference(weights, stored(patterns, HopfieldRule::storkey).weights()) < 1e-6);
}

BOOST_AUTO_TEST_CASE(energy_never_rises_at_temperature_0) {
  Random random;
  for (const auto rule : rules) {
    const Hopfield network = stored(randomPatterns(12, 40, random), rule);
    Recall recall(network);
    std::vector<float> values(40);
    for (int trial = 0; trial < 20; ++trial) {
      for (float& value : values) value = random.below(3) - 1;
      recall.cue(network, values);
      for (double before = recall.energy(); recall.step(network, 0, random) >= 0;) {
        BOOST_REQUIRE(recall.energy() <= before);
        before = recall.energy();
      }
      recall.writePattern(values);
      for (float& value : values) value = 2 * value - 1;
      BOOST_TEST(std::abs(recall.energy() - energyOf(network.weights(), nullptr, values)) < 1e-3);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_pseudoinverse_keeps_repeated_and_nearly_equal_patterns) {
  Random random;
  Matrix patterns = randomPatterns(6, 32, random);
  copy(patterns.rowRange(0, 1), patterns.rowRange(1, 1));
  copy(patterns.rowRange(0, 1), patterns.rowRange(2, 1));
  patterns[2][7] = 1 - patterns[2][7];
  const Hopfield network = stored(patterns, HopfieldRule::pseudoinverse);
  Recall recall(network);
  for (int row = 0; row < patterns.rows(); ++row) {
    recall.cue(network, patterns.row(row));
    BOOST_TEST(recall.step(network, 0, random) == -1);
    BOOST_TEST(recall.nearest(network).memory == (row == 1 ? 0 : row));
  }
}

BOOST_AUTO_TEST_CASE(a_quarter_of_a_pattern_recalls_the_rest) {
  Random random;
  const Matrix patterns = randomPatterns(6, 100, random);
  const Hopfield network = stored(patterns, HopfieldRule::pseudoinverse);
  Recall recall(network);
  for (int row = 0; row < patterns.rows(); ++row) {
    std::vector<float> cue(100, unknownUnit);
    std::copy_n(patterns[row], 25, cue.begin());
    recall.cue(network, cue);
    recall.run(network, 0, random);
    BOOST_TEST(recall.nearest(network).memory == row);
    BOOST_TEST(recall.nearest(network).distance == 0);
  }
}

BOOST_AUTO_TEST_CASE(it_is_stored_exactly_and_damage_keeps_it_symmetric) {
  Random random;
  const Hopfield network = stored(randomPatterns(5, 50, random), HopfieldRule::storkey);
  Hopfield back(decodeRecord(encodeRecord(network.store())));
  BOOST_TEST(largestDifference(back.weights(), network.weights()) == 0);
  BOOST_TEST(largestDifference(back.memories(), network.memories()) == 0);
  back.injure({.damage = 0.5F, .noise = 0.1F});
  BOOST_TEST(std::abs(1.0 * countLinks(back.weights()) / network.links() - 0.5) < 0.05);
  BOOST_TEST(back.weights()[3][17] == back.weights()[17][3]);
  Record lying = network.store();
  BOOST_TEST(contains(errorOf([&] { Hopfield{lying.setNumber("units", 4096)}; }), "weights"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(boltzmann)

BOOST_AUTO_TEST_CASE(listing_and_annealing_both_sample_the_exact_distribution) {
  Random random;
  constexpr int samples = 20'000;
  for (int variant = 0; variant < 8; ++variant) {
    const Boltzmann machine = randomMachine(3, 2, variant & 1, random);
    const bool clamped = variant & 2;
    const Annealing annealing{.sweeps = variant & 4 ? 24 : 0};
    const float temperature = clamped ? 1.5F : 0.8F;
    auto surplus = distributionOf(machine, temperature, clamped);
    Sampler sampler(machine);
    if (clamped) sampler.clamp(std::array{1.0F, unknownUnit, unknownUnit});
    for (int sample = 0; sample < samples; ++sample) {
      sampler.sample(machine, temperature, annealing, random);
      surplus[asBits(sampler.state().values())] -= 1.0 / samples;
    }
    double variation = 0;
    for (const double share : surplus) variation += std::abs(share) / 2;
    BOOST_TEST(variation < 0.025, "variant " << variant << ": " << variation);
    const double energy = energyOf(machine.weights(), machine.bias()[0], sampler.state().values());
    BOOST_TEST(std::abs(sampler.state().energy() - energy) < 1e-3);
  }
}

BOOST_AUTO_TEST_CASE(both_kinds_learn_parity) {
  for (const bool restricted : {true, false}) {
    for (const int hidden : {4, 6}) {
      const auto score = scoreParity(trained({4, hidden, restricted}, evenParity(), {}), 2000);
      BOOST_TEST(score.totalVariation < 0.1);
      BOOST_TEST(score.completed > 0.9);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_machine_too_large_to_list_gives_each_pattern_its_share) {
  Random random;
  const Matrix patterns = randomPatterns(4, 24, random);
  for (const bool restricted : {true, false}) {
    const Boltzmann machine = trained({24, 8, restricted}, patterns, {.epochs = 1000});
    Sampler sampler(machine);
    BOOST_TEST(!sampler.canList(machine));
    std::array<int, 4> counts{};
    for (int sample = 0; sample < 1000; ++sample) {
      sampler.sample(machine, 1, {}, random);
      for (int row = 0; row < 4; ++row) {
        counts[row] += differences(sampler.pattern(), patterns.row(row)) == 0;
      }
    }
    for (const int count : counts) BOOST_TEST(std::abs(count - 250) < 70);
  }
}

BOOST_AUTO_TEST_CASE(training_repeats_with_its_seed_and_is_stored_exactly) {
  Random random;
  const Matrix patterns = randomPatterns(40, 20, random);
  const auto bytes = [&](int seed) {
    return encodeRecord(trained({20, 5, true}, patterns, {.seed = seed, .epochs = 5}).store());
  };
  BOOST_TEST((bytes(1) == bytes(1)));
  BOOST_TEST((bytes(1) != bytes(2)));
  const Boltzmann back(decodeRecord(bytes(1)));
  BOOST_TEST((encodeRecord(back.store()) == bytes(1)));
  BOOST_TEST(back.weights()[0][1] == 0);
  BOOST_TEST(back.links() == 125);
}

BOOST_AUTO_TEST_SUITE_END()
