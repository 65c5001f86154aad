// [glia.neuron] and [glia.spike], alone and wired together.
#include <algorithm>
#include <cmath>

#include "core/math/random.h"
#include "tests/support/checks.h"
#include "tests/support/pd_host.h"

using namespace glia;
using namespace glia::test;

namespace {

struct Cord {
  const TestBox* from;
  const TestBox* to;
  int inlet = 0;
  int outlet = 0;
};

void connectInAnyOrder(Patch& patch, std::vector<Cord> cords, int seed) {
  Random(seed).shuffle(cords);
  for (const Cord& cord : cords) patch.connect(*cord.from, cord.outlet, *cord.to, cord.inlet);
}

float latest(const TestBox& box) { return box.results.last().numbers[0]; }

std::string historyOf(const TestBox& box) {
  std::string history;
  for (const Heard& heard : box.results.heard) history += heard.text + ' ';
  return history;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(neuron)

BOOST_AUTO_TEST_CASE(it_works_the_textbook_examples) {
  Patch patch;
  auto& unit = patch.add("glia.neuron -weights 0.8 0.4 -threshold 0.5");
  BOOST_TEST(unit.ask("0.7 0.9")[0] == 1);
  BOOST_TEST(unit.status.has("net 0.92"));
  BOOST_TEST(std::abs(unit.ask("activation sigmoid, bang")[0] - 0.603483) < 1e-6);
  const auto truthTable = [&](const std::string& settings) {
    unit.results.heard.clear();
    unit.send("activation step, " + settings + ", 0 0, 0 1, 1 0, 1 1");
    return historyOf(unit);
  };
  BOOST_TEST(truthTable("weights 0.3 0.3, threshold 0.5") == "0 0 0 1 ");
  BOOST_TEST(truthTable("weights 0.2 0.4, threshold 0.1") == "0 1 1 1 ");
  BOOST_TEST(truthTable("weights 1 1, threshold 1") == "0 0 0 1 ");
  for (const char* bad : {"weights 1 2 3", "1 2 3", "weights", "activation soft"}) {
    unit.send(bad);
    BOOST_TEST(takeErrors().size() == 1U, bad);
  }
  unit.send("dump");
  BOOST_TEST(unit.status.has("weights 1 1"));
}

BOOST_AUTO_TEST_CASE(other_inlets_answer_once_by_the_end_of_the_instant) {
  Patch patch;
  auto& unit = patch.add("glia.neuron -activation linear 3");
  auto& clock = patch.add("t b");
  patch.sendToInlet(unit, 2, "4");
  patch.sendToInlet(unit, 1, "2");
  clock.send("bang");
  BOOST_TEST(historyOf(unit).empty());
  advance(5);
  BOOST_TEST(historyOf(unit) == "6 ");
  BOOST_TEST(unit.results.last().time == clock.results.heard[0].time);
  patch.sendToInlet(unit, 1, "3");
  unit.send("1");
  advance(5);
  BOOST_TEST(historyOf(unit) == "6 8 ");
}

BOOST_AUTO_TEST_CASE(the_order_of_drawing_changes_nothing) {
  for (int seed = 1; seed <= 12; ++seed) {
    Patch patch;
    auto& in = patch.add("glia.neuron -activation linear 1");
    auto& near = patch.add("glia.neuron -activation linear -weights 2");
    auto& far = patch.add("glia.neuron -activation linear -weights 3 5");
    auto& shown = patch.add("nbx");
    auto& out = patch.add("glia.neuron -activation linear -weights 1 100");
    connectInAnyOrder(patch,
                      {{&in, &near},
                       {&in, &far},
                       {&near, &shown},
                       {&shown, &far, 1},
                       {&in, &out},
                       {&far, &out, 1},
                       {&near, &out, 1}},
                      seed);
    in.send("1, 2");
    BOOST_TEST(historyOf(out) == "1501 3002 ");
    patch.remove(far);
    BOOST_TEST(in.ask("1")[0] == 1);
    BOOST_TEST(latest(out) == 201);
  }
}

BOOST_AUTO_TEST_CASE(a_deep_network_fires_each_neuron_once_and_allocates_nothing) {
  Patch patch;
  auto& in = patch.add("glia.neuron -activation linear 1");
  std::array layer{&in, &in};
  for (int depth = 0; depth < 80; ++depth) {
    const auto before = layer;
    for (auto*& unit : layer) {
      unit = &patch.add("glia.neuron -activation linear -weights 0.5 0.5");
      for (const int inlet : {0, 1}) patch.connect(*before[inlet], 0, *unit, inlet);
    }
  }
  in.send("3");
  BOOST_TEST(historyOf(*layer[0]) == "3 ");
  const std::array value{4.0F};
  sendTo(in.name, "list", value);
  BOOST_TEST(allocationsIn([&] { sendTo(in.name, "list", value); }) == 0);
}

BOOST_AUTO_TEST_CASE(a_loop_steps_together_whatever_the_order) {
  for (int seed = 1; seed <= 6; ++seed) {
    Patch patch;
    auto& start = patch.add("f");
    auto& a = patch.add("glia.neuron -delay 10 -activation linear -weights 1 2");
    auto& b = patch.add("glia.neuron -delay 10 -activation linear -weights 3 1");
    connectInAnyOrder(patch, {{&start, &a}, {&start, &b}, {&a, &b, 1}, {&b, &a, 1}}, seed);
    start.send("1");
    advance(35);
    BOOST_TEST(historyOf(a) == "1 7 9 21 ");
    BOOST_TEST(historyOf(b) == "3 4 10 12 ");
    advance(5000);
    BOOST_TEST(std::isfinite(latest(a)));
    BOOST_TEST(takeErrors().empty());
  }
}

BOOST_AUTO_TEST_CASE(a_latch_settles_and_remembers) {
  Patch patch;
  auto& q = patch.add("glia.neuron -weights -1 -1 -threshold -0.5");
  auto& notQ = patch.add("glia.neuron -weights -1 -1 -threshold -0.5");
  connectInAnyOrder(patch, {{&q, &notQ, 1}, {&notQ, &q, 1}}, 1);
  for (auto* pulsed : {&notQ, &q, &notQ}) {
    for (const char* level : {"1", "0"}) {
      pulsed->send(level);
      advance(10);
    }
    const size_t answers = q.results.heard.size();
    advance(100);
    BOOST_TEST(q.results.heard.size() == answers);
    BOOST_TEST(latest(q) == (pulsed == &notQ));
  }
}

BOOST_AUTO_TEST_CASE(a_loop_through_other_objects_takes_time_too) {
  for (const int inlet : {0, 1}) {
    Patch patch;
    auto& inverter = patch.add("glia.neuron -delay 10 -weights -1 -1 -threshold -0.5");
    auto& follower = patch.add("glia.neuron -threshold 0.5 2");
    auto& there = patch.add("* 1");
    auto& back = patch.add("* 1");
    connectInAnyOrder(patch,
                      {{&inverter, &there},
                       {&there, &follower, inlet},
                       {&follower, &back},
                       {&back, &inverter, inlet}},
                      1);
    inverter.send("bang");
    advance(35);
    BOOST_TEST(historyOf(follower) == "1 0 1 0 ");
    patch.remove(inverter);
    advance(35);
    BOOST_TEST(takeErrors().empty());
  }
}

BOOST_AUTO_TEST_CASE(it_heals_and_is_kept_exactly) {
  Patch patch;
  auto& kept = patch.add("glia.neuron -k -activation linear 2");
  auto& plain = patch.add("glia.neuron -activation linear 2");
  plain.send("weights 5 5");
  kept.send("weights 0.12345679 1, noise 1");
  BOOST_TEST(kept.ask("1 0")[0] != 0.12345679F);
  BOOST_TEST(kept.ask("damage 1, bang")[0] == 0);
  patch.reopen();
  BOOST_TEST(kept.ask("1 0")[0] == 0.12345679F);
  BOOST_TEST(kept.ask("damage 0.7, noise 2, heal, bang")[0] == 0.12345679F);
  BOOST_TEST(plain.ask("1 0")[0] == 1);
  BOOST_TEST(plain.ask("randomize, bang")[0] != kept.ask("randomize, bang")[0]);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(spike)

BOOST_AUTO_TEST_CASE(it_sums_leaks_is_inhibited_and_rests) {
  Patch patch;
  auto& cell = patch.add("glia.spike -weights 0.6 -0.5 -refractory 20");
  const auto spikesAfter = [&](double wait, const std::string& text) {
    advance(wait);
    cell.results.heard.clear();
    cell.send(text);
    return cell.results.heard.size();
  };
  BOOST_TEST(spikesAfter(0, "bang") == 0U);
  BOOST_TEST(spikesAfter(200, "bang") == 0U);
  BOOST_TEST(spikesAfter(10, "bang") == 1U);
  BOOST_TEST(spikesAfter(10, "5") == 0U);
  BOOST_TEST(spikesAfter(20, "2 1") == 0U);
  BOOST_TEST(spikesAfter(0, "1") == 1U);
}

BOOST_AUTO_TEST_CASE(a_drive_makes_a_steady_pulse_that_is_kept) {
  Patch patch;
  auto& cell = patch.add("glia.spike -k 1");
  cell.send("drive 2, leak 50, refractory 10");
  patch.reopen();
  advance(1000);
  const auto& heard = cell.results.heard;
  BOOST_TEST_REQUIRE(heard.size() == 22U);
  BOOST_TEST(std::abs(heard[21].time - heard[20].time - (10 + 50 * std::log(2))) < 1e-6);
}

BOOST_AUTO_TEST_CASE(wired_spikes_go_in_rounds_and_a_loop_ends) {
  for (int seed = 1; seed <= 8; ++seed) {
    Patch patch;
    auto& first = patch.add("glia.spike -refractory 0 -weights 1");
    auto& relay = patch.add("glia.spike -refractory 0 -weights 1");
    auto& balanced = patch.add("glia.spike -weights 1 -1");
    auto& quicker = patch.add("glia.spike -weights 1 -1");
    connectInAnyOrder(patch,
                      {{&first, &balanced},
                       {&first, &balanced, 1},
                       {&first, &relay},
                       {&relay, &first},
                       {&first, &quicker},
                       {&relay, &quicker, 1}},
                      seed);
    first.send("bang");
    advance(50);
    BOOST_TEST(first.results.heard.size() == 1U);
    BOOST_TEST(balanced.results.heard.empty());
    BOOST_TEST(quicker.results.heard.size() == 1U);
  }
}

BOOST_AUTO_TEST_CASE(a_bell_that_comes_with_food_learns_to_fire_it_alone) {
  Patch patch;
  auto& dog = patch.add("glia.spike -plasticity 0.3 -weights 1.2 0.1 0.5 -0.2");
  for (int meal = 0; meal < 8; ++meal) {
    patch.sendToInlet(dog, 1, "bang");
    advance(10);
    dog.send("bang");
    advance(1000);
  }
  dog.results.heard.clear();
  patch.sendToInlet(dog, 1, "bang");
  advance(10);
  BOOST_TEST(dog.results.heard.size() == 1U);
  dog.send("dump");
  BOOST_TEST(dog.status.last("weights").numbers[2] < 0.5F);
  BOOST_TEST(dog.status.last("weights").numbers[3] == -0.2F);
}

BOOST_AUTO_TEST_SUITE_END()
