// Circuits of neurons, the graphs that order them, and the spiking neuron.
#include "core/formats/model_file.h"
#include "core/learning/circuit_training.h"
#include "core/math/graph.h"
#include "core/networks/membrane.h"
#include "tests/support/checks.h"

using namespace glia;
using namespace glia::test;

namespace {

using Rows = std::vector<std::vector<float>>;

Table tableOf(int inputs, const Rows& rows) {
  Table table(inputs, static_cast<int>(rows[0].size()) - inputs);
  for (const auto& row : rows) table.add(std::span<const float>(row));
  return table;
}

Circuit::Unit unitFrom(const std::vector<int>& nodes, Activation activation) {
  Circuit::Unit unit{.neuron = {std::vector<float>(nodes.size(), 1), 0, activation}, .blank = true};
  for (int link = 0; link < std::ssize(nodes); ++link) unit.cords.push_back({nodes[link], link});
  return unit;
}

Circuit threeHidden(Activation hidden, Activation output) {
  const auto unit = unitFrom({0, 1}, hidden);
  return {2, {unit, unit, unit, unitFrom({2, 3, 4}, output)}, {5}};
}

float largestError(const Circuit& circuit, const Rows& rows) {
  float largest = 0;
  for (auto values : rows) {
    const float target = values.back();
    values.resize(circuit.nodes());
    circuit.evaluate(values);
    largest = std::max(largest, std::abs(values.back() - target));
  }
  return largest;
}

Rows exclusiveOr() { return {{0, 0, 0}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0}}; }

}  // namespace

BOOST_AUTO_TEST_SUITE(circuit)

BOOST_AUTO_TEST_CASE(three_hidden_neurons_learn_xor_from_95_seeds_of_100) {
  TrainingMonitor monitor;
  for (const auto activation : {Activation::step, Activation::sigmoid, Activation::tanh}) {
    int solved = 0;
    for (int seed = 1; seed <= 100; ++seed) {
      Circuit circuit = threeHidden(activation, activation);
      trainCircuit(circuit, tableOf(2, exclusiveOr()), {.seed = seed}, monitor);
      solved += largestError(circuit, exclusiveOr()) < 0.1F &&
                circuit.units()[0].neuron.activation == activation;
    }
    BOOST_TEST(solved >= 95);
  }
}

BOOST_AUTO_TEST_CASE(a_step_follows_the_gradient_through_shortcuts_and_summed_cords) {
  auto summing = unitFrom({0, 2}, Activation::sigmoid);
  summing.cords.push_back({1, 1});
  Circuit before(
      2, {unitFrom({0, 1}, Activation::tanh), summing, unitFrom({0, 2, 3}, Activation::linear)},
      {4});
  Random random;
  before.randomize(random);
  const Rows rows{{0.3F, -0.8F, 0.6F}};
  Circuit after = before;
  TrainingMonitor monitor;
  trainCircuit(
      after, tableOf(2, rows),
      {.learnRate = 1, .optimizer = OptimizerKind::sgd, .scaling = false, .singleStep = true},
      monitor);
  for (int unit = 0; unit < 3; ++unit) {
    const int links = before.units()[unit].neuron.inputs();
    for (int link = 0; link <= links; ++link) {
      const auto weightIn = [&](Circuit& circuit) -> float& {
        Neuron& neuron = circuit.units()[unit].neuron;
        return link < links ? neuron.weights[link] : neuron.threshold;
      };
      const auto lossAt = [&](float change) {
        Circuit moved = before;
        weightIn(moved) += change;
        return std::pow(largestError(moved, rows), 2) / 2;
      };
      const double slope = (lossAt(0.01F) - lossAt(-0.01F)) / 0.02;
      BOOST_TEST(std::abs(weightIn(before) - weightIn(after) - slope) < 1e-3);
    }
  }
}

BOOST_AUTO_TEST_CASE(scaling_is_folded_into_the_weights) {
  const Rows rows{{220, 0.001F, 300}, {220, 0.002F, 2000}, {880, 0.001F, 1500}, {880, 0.002F, 400}};
  Circuit circuit = threeHidden(Activation::tanh, Activation::linear);
  TrainingMonitor monitor;
  trainCircuit(circuit, tableOf(2, rows), {}, monitor);
  BOOST_TEST(largestError(circuit, rows) < 17);
  trainCircuit(circuit, tableOf(2, rows), {.epochs = 0}, monitor);
  BOOST_TEST(largestError(circuit, rows) < 17);

  Circuit bounded = threeHidden(Activation::tanh, Activation::sigmoid);
  BOOST_TEST(contains(errorOf([&] { trainCircuit(bounded, tableOf(2, rows), {}, monitor); }),
                      "activation linear"));
}

BOOST_AUTO_TEST_CASE(an_input_unit_is_left_alone) {
  auto input = unitFrom({0}, Activation::linear);
  input.fixed = true;
  Circuit circuit(1, {input, unitFrom({1}, Activation::linear)}, {2});
  const Rows rows{{100, 1}, {200, 3}, {300, 5}};
  Random random;
  TrainingMonitor monitor;
  circuit.randomize(random);
  trainCircuit(circuit, tableOf(1, rows), {.decay = 1e-4F}, monitor);
  BOOST_TEST(largestError(circuit, rows) < 0.05F);
  BOOST_TEST((circuit.units()[0].neuron == input.neuron));
  BOOST_TEST(circuit.layerSizes() == std::vector({1, 1}));
}

BOOST_AUTO_TEST_CASE(it_is_stored_exactly_and_checked) {
  Circuit circuit = threeHidden(Activation::relu, Activation::step);
  Random random;
  circuit.randomize(random);
  const std::string bytes = encodeRecord(circuit.store());
  BOOST_TEST((encodeRecord(Circuit(decodeRecord(bytes)).store()) == bytes));
  Record lying = circuit.store();
  BOOST_TEST(contains(errorOf([&] { Circuit{lying.setNumber("inputs", 1)}; }), "malformed"));
}

BOOST_AUTO_TEST_CASE(a_graph_groups_exactly_the_nodes_that_reach_each_other) {
  Random random;
  Graph graph;
  constexpr int nodes = 8;
  for (int trial = 0; trial < 200; ++trial) {
    std::array<std::array<bool, nodes>, nodes> edge{};
    graph.clear();
    for (auto& from : edge) {
      graph.addNode();
      for (int to = 0; to < nodes; ++to) {
        from[to] = random.chance(0.15F);
        if (from[to]) graph.addEdge(to);
      }
    }
    graph.analyse();
    auto reaches = edge;
    for (int via = 0; via < nodes; ++via) {
      for (auto& from : reaches) {
        for (int to = 0; to < nodes; ++to) from[to] |= from[via] && reaches[via][to];
      }
    }
    for (int pair = 0; pair < nodes * nodes; ++pair) {
      const int from = pair / nodes;
      const int to = pair % nodes;
      const bool together = from == to || (reaches[from][to] && reaches[to][from]);
      BOOST_REQUIRE(together == (graph.group(from) == graph.group(to)));
      if (edge[from][to] && !together) BOOST_REQUIRE(graph.depth(from) < graph.depth(to));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(membrane)

BOOST_AUTO_TEST_CASE(it_leaks_fires_and_rests) {
  Membrane membrane(1);
  membrane.receive(0, 0.6F, 1, 0);
  BOOST_TEST(!membrane.fire(1, 0));
  BOOST_TEST(std::abs(membrane.potential(100) - 0.6 / std::numbers::e) < 1e-6);
  membrane.receive(0, 0.8F, 1, 100);
  BOOST_TEST(membrane.fire(1, 100));
  membrane.receive(0, 5, 1, 104);
  BOOST_TEST(!membrane.fire(1, 104));
  BOOST_TEST(membrane.potential(106) == 0);
}

BOOST_AUTO_TEST_CASE(a_drive_makes_it_pulse_at_the_textbook_period) {
  Membrane membrane(1);
  membrane.configure({.leak = 50, .refractory = 10, .drive = 2}, 0);
  const double first = membrane.nextSpike(1, 0).value_or(0);
  BOOST_TEST(membrane.fire(1, first));
  const double period = membrane.nextSpike(1, first).value_or(0) - first;
  BOOST_TEST(std::abs(period - (10 + 50 * std::numbers::ln2)) < 1e-6);
  BOOST_TEST(!membrane.nextSpike(2, first));
}

BOOST_AUTO_TEST_SUITE_END()
