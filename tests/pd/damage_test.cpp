// Damage, noise and healing, in every kind of network.
#include <cmath>

#include "tests/support/pd_checks.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(damage)

// Those of more than 4096 links are hurt in the background.
BOOST_AUTO_TEST_CASE(every_network_can_be_swept_and_heals_exactly) {
  const std::string six = "1 0 1 1 0 0";
  const std::vector<std::array<std::string, 3>> cases{
      {"glia.neuron -activation tanh -weights 0.3 -0.2 0.9 0.1 0.5 0.7", "seed 1", six},
      {"glia.perceptron 6 40", "seed 1", six},
      {"glia.mlp 6 8 2", "seed 1", six},
      {"glia.mlp 6 90 90 2", "seed 1", six},
      {"glia.rnn 6 8 2", "seed 1", "reset, " + six},
      {"glia.rnn 6 64 2", "seed 1", "reset, " + six},
      {"glia.hopfield 6", "add 1 1 1 0 0 0, add 1 0 1 0 1 0, train", "seed 1, " + six},
      {"glia.boltzmann 6 4", "add 1 1 1 0 0 0, epochs 20, train", "seed 1, reset, " + six},
      {"glia.music", "seed 1", ""}};
  for (const auto& [text, preparation, asked] : cases) {
    const std::string& question = asked;  // for the lambda
    BOOST_TEST_INFO_SCOPE(text);
    Patch patch;
    auto& box = patch.add(text);
    const auto state = [&](const std::string& change) {
      box.send(change + ", wait");
      box.results.heard.clear();
      box.status.heard.clear();
      box.send(question.empty() ? "reset, seed 1, bang, bang, bang, bang, bang, bang, stop"
                                : question);
      std::vector<float> numbers;
      for (const Listener* outlet : {&box.results, &box.status}) {
        for (const Heard& heard : outlet->heard)
          numbers.insert(numbers.end(), heard.numbers.begin(), heard.numbers.end());
      }
      return numbers;
    };
    const std::vector<float> healthy = state(preparation);
    takeErrors();  // six units are few for two patterns
    const std::vector<float> hurt = state("damage 0.5, noise 0.5");
    BOOST_TEST(hurt != healthy);
    for (int step = 0; step <= 100; ++step) {
      box.send(formatted("damage {}, noise {}", step / 100.0, step * 10));
      if (!question.empty()) box.send(question);
    }
    for (const float number : state("damage 0.1")) BOOST_TEST(std::isfinite(number));
    BOOST_TEST(state("damage 0.5, noise 0.5") == hurt);
    BOOST_TEST(state("damage 0.9, heal") == healthy);
    BOOST_TEST(takeErrors().empty());
  }
}

BOOST_AUTO_TEST_SUITE_END()
