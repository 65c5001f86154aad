// [glia.circuit]: the patch is the network.
#include <cmath>

#include "core/formats/file.h"
#include "tests/support/pd_checks.h"

using namespace glia;
using namespace glia::test;

namespace {

constexpr const char* addXor = "add 0 0 0, add 0 1 1, add 1 0 1, add 1 1 0";

// [unpack f f] feeds three hidden neurons, and those feed one more.
struct ThreeHidden {
  explicit ThreeHidden(const std::string& flags = "")
      : in(patch.add("unpack f f")),
        out(patch.add("glia.neuron " + flags + " 3", 100, 200)),
        circuit(patch.add("glia.circuit")) {
    for (const int place : {2, 0, 1}) {
      hidden[place] = &patch.add("glia.neuron " + flags + " 2", 100 * place, 100);
      for (const int inlet : {0, 1}) patch.connect(in, inlet, *hidden[place], inlet);
      patch.connect(*hidden[place], 0, out, place);
    }
  }

  // What the boxes themselves answer.
  float drawn(const std::string& inputs) {
    in.send(inputs);
    return out.results.last().numbers[0];
  }

  bool solvesXor() {
    return drawn("0 0") < 0.1F && drawn("0 1") > 0.9F && drawn("1 0") > 0.9F && drawn("1 1") < 0.1F;
  }

  Patch patch;
  TestBox& in;
  TestBox& out;
  TestBox& circuit;
  std::array<TestBox*, 3> hidden{};
};

}  // namespace

BOOST_AUTO_TEST_SUITE(circuit)

BOOST_AUTO_TEST_CASE(plain_neurons_learn_xor_from_95_seeds_of_100) {
  ThreeHidden drawing;
  drawing.circuit.send(addXor);
  int solved = 0;
  for (int seed = 1; seed <= 100; ++seed) {
    drawing.circuit.send(formatted("seed {}, randomize, train, wait", seed));
    solved += drawing.solvesXor();
  }
  BOOST_TEST(solved >= 95);
  drawing.circuit.send("info");
  BOOST_TEST(drawing.circuit.status.has("layers 2 3 1"));
  BOOST_TEST(drawing.circuit.status.has("links 13"));
}

BOOST_AUTO_TEST_CASE(what_a_trainer_teaches_lands_in_the_boxes_and_is_saved_with_them) {
  ThreeHidden drawing("-activation sigmoid");
  auto& data = drawing.patch.add("glia.data");
  auto& trainer = drawing.patch.add("glia.train");
  drawing.patch.connect(data, 0, trainer);
  drawing.patch.connect(trainer, 0, drawing.circuit);
  data.send("builtin xor, wait");
  drawing.circuit.send("wait");
  BOOST_TEST(drawing.solvesXor());
  const float answer = drawing.circuit.ask("0.3 0.6")[0];
  BOOST_TEST(drawing.drawn("0.3 0.6") == answer);
  for (int round = 0; round < 2; ++round) {
    drawing.patch.reopen();
    BOOST_TEST(drawing.drawn("0.3 0.6") == answer);
  }
  BOOST_TEST(drawing.circuit.ask("0.3 0.6")[0] == answer);
  const std::array inputs{0.2F, 0.9F};
  sendTo(drawing.circuit.name, "list", inputs);
  BOOST_TEST(allocationsIn([&] { sendTo(drawing.circuit.name, "list", inputs); }) == 0);
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(inputs_and_outputs_go_left_to_right_and_input_units_stay) {
  Patch patch;
  auto& circuit = patch.add("glia.circuit");
  auto& right = patch.add("glia.neuron -activation linear 1", 200, 0);
  auto& left = patch.add("glia.neuron -activation linear 1", 0, 0);
  auto& difference = patch.add("glia.neuron -activation linear -weights 1 -1", 200, 100);
  auto& sum = patch.add("glia.neuron -activation linear -weights 1 1 10", 100, 100);
  for (const auto* unit : {&difference, &sum}) {
    patch.connect(left, 0, *unit, 0);
    patch.connect(right, 0, *unit, 1);
  }
  BOOST_TEST(circuit.ask("5 2 3") == std::vector({28.0F, 2.0F}));
  circuit.send(
      "add 100 0 1 300 0.1, add 900 0 1 700 0.2, add 100 1 3 500 0.3, randomize, train, wait");
  BOOST_TEST(std::abs(circuit.ask("900 0 1")[0] - 700) < 4);
  BOOST_TEST(left.ask("7")[0] == 7);
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(damage_reaches_the_boxes_and_heals_exactly) {
  ThreeHidden drawing("-activation sigmoid");
  auto& circuit = drawing.circuit;
  const float healthy = circuit.ask(std::string(addXor) + ", train, wait, 0.3 0.6")[0];
  const float hurt = circuit.ask("damage 0.4, noise 0.1, 0.3 0.6")[0];
  BOOST_TEST(hurt != healthy);
  BOOST_TEST(drawing.drawn("0.3 0.6") == hurt);
  BOOST_TEST(circuit.ask("heal, 0.3 0.6")[0] == healthy);
  BOOST_TEST(drawing.drawn("0.3 0.6") == healthy);
  drawing.out.send("damage 1");
  BOOST_TEST(circuit.ask("0.3 0.6")[0] == 0.5F);
}

BOOST_AUTO_TEST_CASE(a_file_or_a_dump_restores_the_same_wiring_and_no_other) {
  ThreeHidden drawing("-activation tanh");
  auto& circuit = drawing.circuit;
  const float answer = circuit.ask(std::string(addXor) + ", train, write c.glia, wait, 0.3 0.6")[0];
  circuit.status.heard.clear();
  circuit.send("dump");
  const auto dumped = circuit.status.heard;
  BOOST_TEST(circuit.ask("randomize, 0.3 0.6")[0] != answer);
  for (const Heard& line : dumped) circuit.send(line.text);
  BOOST_TEST(std::abs(drawing.drawn("0.3 0.6") - answer) < 1e-4);
  circuit.send("randomize, read c.glia, wait");
  BOOST_TEST(drawing.drawn("0.3 0.6") == answer);

  drawing.patch.remove(*drawing.hidden[1]);
  const auto before = circuit.ask("0.3 0.6 1");
  BOOST_TEST(circuit.ask("read c.glia, wait, 0.3 0.6 1") == before);
  BOOST_TEST(circuit.status.has("failed read"));
  BOOST_TEST(takeErrors().size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_step_reports_the_textbook_delta) {
  Patch patch;
  auto& unit = patch.add("glia.neuron -activation sigmoid -weights 0 0");
  auto& circuit = patch.add("glia.circuit -optimizer sgd -learnrate 2");
  circuit.send("add 1 0 1, step, wait");
  BOOST_TEST(circuit.status.has("activations 0 0.5"));
  BOOST_TEST(circuit.status.has("deltas 0 0.125"));
  BOOST_TEST(circuit.status.has("changes 0 0.25 0 -0.25"));
  advance(20);
  BOOST_TEST(unit.status.has("weights 0.25 0"));
  circuit.send("add 0 1 0, step, step, wait");
  BOOST_TEST(circuit.status.has("example 1"));
  BOOST_TEST(circuit.status.last("example").numbers[0] == 0);
}

BOOST_AUTO_TEST_CASE(the_patch_can_be_edited_while_it_trains) {
  ThreeHidden drawing("-activation sigmoid");
  auto& circuit = drawing.circuit;
  const auto hearsProgress = [&] {
    circuit.status.heard.clear();
    return advanceUntil([&] { return circuit.status.count("progress") > 1; });
  };
  circuit.send(std::string(addXor) + ", pace 5, train");
  BOOST_TEST(hearsProgress());
  drawing.patch.remove(*drawing.hidden[0]);
  auto& newcomer = drawing.patch.add("glia.neuron -weights 2 3", 0, 100);
  drawing.patch.connect(drawing.out, 0, *drawing.hidden[2], 0);
  BOOST_TEST(hearsProgress());
  circuit.send("cancel, wait");
  newcomer.send("dump");
  BOOST_TEST(newcomer.status.has("weights 2 3"));
  BOOST_TEST(takeErrors().empty());

  circuit.send("train, wait");
  BOOST_TEST(circuit.status.has("failed train"));
  BOOST_TEST(contains(takeErrors().at(0), "loop"));
}

BOOST_AUTO_TEST_CASE(what_does_not_fit_gives_one_error_and_changes_nothing) {
  ThreeHidden drawing("-activation sigmoid");
  const float answer = drawing.circuit.ask("0.3 0.6")[0];
  const std::pair<std::string, std::string> cases[] = {
      {"train, wait", "no examples"},
      {"1 2 3", "3 values for a circuit with 2 inputs"},
      {"add 1 2", "2 values in an example, but the circuit has 2 inputs and 1 outputs"},
      {"add 1 2 loud", "numbers"},
      {"add 0 1 440, train, wait", "activation linear"},
      {"read none.glia, wait", "none.glia"}};
  for (const auto& [text, cause] : cases) {
    expectOneError(drawing.circuit, text, cause);
    BOOST_TEST(drawing.drawn("0.3 0.6") == answer);
  }
}

BOOST_AUTO_TEST_SUITE_END()
