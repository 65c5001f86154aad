// [glia.hopfield] and [glia.boltzmann].
#include <set>

#include "tests/support/patterns.h"
#include "tests/support/pd_checks.h"
#include "tests/support/program.h"

using namespace glia;
using namespace glia::test;

namespace {

using Pattern = std::vector<float>;

void addAll(const TestBox& box, const Matrix& patterns) {
  for (int row = 0; row < patterns.rows(); ++row) sendTo(box.name, "add", patterns.row(row));
}

// Trains the box on random patterns, and returns them.
Matrix teach(const TestBox& box, int count, int units, int seed = 1) {
  Random random(seed);
  Matrix patterns = randomPatterns(count, units, random);
  addAll(box, patterns);
  box.send("train, wait");
  return patterns;
}

Pattern answerTo(const TestBox& box, std::span<const float> cue) {
  sendTo(box.name, "list", cue);
  return box.results.last().numbers;
}

bool recalls(const TestBox& box, std::span<const float> pattern) {
  Random random;
  return differences(answerTo(box, flipped(pattern, pattern.size() / 10, random)), pattern) == 0;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(hopfield)

BOOST_AUTO_TEST_CASE(it_recalls_at_once_and_names_the_memory) {
  Patch patch;
  auto& memory = patch.add("glia.hopfield 100");
  const Matrix patterns = teach(memory, 30, 100);
  BOOST_TEST(memory.status.has("capacity 30 50"));
  BOOST_TEST(memory.status.has("stable 30"));
  BOOST_TEST(recalls(memory, patterns.row(7)));
  BOOST_TEST(memory.status.has("nearest 7 0"));
  BOOST_TEST(memory.status.last("energy").numbers[0] < 0);
  BOOST_TEST(allocationsIn([&] { sendTo(memory.name, "list", patterns.row(3)); }) == 0);
  BOOST_TEST(takeErrors().empty());
  expectOneError(memory, "rule hebb, train, wait", "over the capacity");
  BOOST_TEST(memory.status.has("overloaded"));
}

BOOST_AUTO_TEST_CASE(it_settles_a_unit_at_a_time_by_step_or_by_pace) {
  Patch patch;
  auto& memory = patch.add("glia.hopfield -rule hebb 8");
  memory.send("add 1 1 1 1 0 0 0 0, train, wait, cue 1 1 0 1 0 0 -1 0");
  BOOST_TEST(memory.ask("step") == Pattern({1, 1, 0, 1, 0, 0, 0, 0}));
  BOOST_TEST(memory.ask("step") == Pattern({1, 1, 1, 1, 0, 0, 0, 0}));
  BOOST_TEST(memory.status.has("changed 2 1"));
  BOOST_TEST(memory.status.has("energy -3.5"));
  BOOST_TEST(memory.status.count("settled") == 0);

  memory.results.heard.clear();
  memory.send("pace 20, 0 1 1 1 0 1 0 0");
  advance(500);
  const auto& heard = memory.results.heard;
  BOOST_TEST_REQUIRE(heard.size() == 4U);
  BOOST_TEST(std::abs(heard[2].time - heard[0].time - 40) < 1e-6);
  BOOST_TEST(heard[2].text == "1 1 1 1 0 0 0 0");
  BOOST_TEST(memory.status.count("settled") == 1);
}

BOOST_AUTO_TEST_CASE(a_temperature_makes_it_wander_between_memories) {
  Patch patch;
  auto& memory = patch.add("glia.hopfield 64");
  teach(memory, 4, 64);
  const auto visited = [&](const std::string& temperature) {
    std::set<float> memories;
    for (int trial = 0; trial < 60; ++trial) {
      memory.send("temperature " + temperature + ", wander");
      const auto nearest = memory.status.last("nearest").numbers;
      if (nearest[1] == 0) memories.insert(nearest[0]);
    }
    return memories.size();
  };
  BOOST_TEST(visited("1") == 4U);
  BOOST_TEST(visited("0.2") == 1U);
}

BOOST_AUTO_TEST_CASE(recall_in_a_thousand_units_is_a_job_in_its_turn) {
  Patch patch;
  auto& memory = patch.add("glia.hopfield -rule hebb 1000");
  Random random;
  const Matrix patterns = randomPatterns(20, 1000, random);
  addAll(memory, patterns);
  memory.send("train");
  for (const int row : {4, 9}) sendTo(memory.name, "list", flipped(patterns.row(row), 100, random));
  BOOST_TEST(memory.results.heard.empty());
  memory.send("wait");
  BOOST_TEST(memory.status.count("done") == 3);
  BOOST_TEST(differences(memory.results.heard.at(0).numbers, patterns.row(4)) == 0);
  BOOST_TEST(differences(memory.results.heard.at(1).numbers, patterns.row(9)) == 0);
  BOOST_TEST(memory.ask("step").size() == 1000U);
  memory.send("bang, damage 0.5, bang");
  patch.remove(memory);
  advance(20);
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(memories_survive_files_patches_damage_and_further_training) {
  Patch patch;
  auto& first = patch.add("glia.hopfield 60");
  auto& second = patch.add("glia.hopfield -k");
  const Matrix old = teach(first, 3, 60);
  first.send("write h.glia, wait");
  BOOST_TEST(
      contains(runGlia({"inspect", patch.folder() / "h.glia", "--json"}).output, "\"memories\""));
  second.send("read h.glia, wait");
  const Matrix added = teach(second, 2, 60, 2);
  second.send("damage 1");
  BOOST_TEST(!recalls(second, old.row(1)));
  patch.reopen();
  BOOST_TEST(recalls(second, old.row(1)));
  BOOST_TEST(recalls(second, added.row(1)));
  second.send("clear");
  teach(second, 2, 60, 3);
  BOOST_TEST(!recalls(second, old.row(1)));
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(of_far_too_many_patterns_it_keeps_the_commonest) {
  Patch patch;
  auto& memory = patch.add("glia.hopfield 64");
  Random random;
  const Matrix common = randomPatterns(5, 64, random);
  for (int repeat = 0; repeat < 3; ++repeat) addAll(memory, common);
  addAll(memory, randomPatterns(200, 64, random));
  expectOneError(memory, "train, wait", "the commonest 16");
  for (int row = 0; row < common.rows(); ++row) BOOST_TEST(recalls(memory, common.row(row)));
}

BOOST_AUTO_TEST_CASE(both_networks_learn_the_grooves_of_midi_files) {
  Patch patch;
  auto& midi = patch.add("glia.midi");
  auto& memory = patch.add("glia.hopfield");
  auto& machine = patch.add("glia.boltzmann -epochs 40");
  for (const auto* network : {&memory, &machine}) patch.connect(midi, 0, *network);
  midi.send("read " + escaped(sourceFolder() / "patches/tunes") + ", wait");
  for (const auto* network : {&memory, &machine}) network->send("wait");
  int known = 0;
  for (int draw = 0; draw < 50; ++draw) {
    const Pattern bar = machine.ask("bang");
    known += answerTo(memory, bar) == bar && memory.status.last("nearest").numbers[1] == 0;
  }
  BOOST_TEST(known >= 40);
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(bad_input_gives_one_error_and_loses_nothing) {
  Patch patch;
  auto& memory = patch.add("glia.hopfield 20");
  expectOneError(memory, "train, wait", "no examples");
  const Matrix patterns = teach(memory, 2, 20);
  expectOneError(memory, "add 1 0 1", "3 values for 20 units");
  expectOneError(memory, "1 0 1", "3 values for 20 units");
  expectOneError(memory, "add 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 -1", "value 20 is -1");
  expectOneError(memory, "1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 0.5 1", "value 19 is 0.5");
  sendTo(memory.name, "list", Pattern(20, NAN));
  BOOST_TEST(takeErrors().size() == 1U);
  patch.add("glia.boltzmann 20 4").send("write b.glia, wait");
  expectOneError(memory, "read b.glia, wait", "is for [glia.boltzmann]");
  patch.add("glia.data -name small").send("builtin xor, wait");
  expectOneError(memory, "data small, wait", "3 values for 20 units");
  memory.send("info");
  BOOST_TEST(memory.status.has("rows 2"));
  BOOST_TEST(recalls(memory, patterns.row(0)));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(boltzmann)

BOOST_AUTO_TEST_CASE(both_kinds_sample_and_complete_parity) {
  for (const char* kind : {"0", "1"}) {
    Patch patch;
    auto& machine = patch.add(formatted("glia.boltzmann -restricted {} 4 6", kind));
    const Matrix patterns = evenParity();
    addAll(machine, patterns);
    machine.send("train, wait");
    constexpr int samples = 2000;
    std::array<double, 16> surplus{};
    int completed = 0;
    int repeats = 0;
    Pattern before;
    for (int sample = 0; sample < samples; ++sample) {
      const Pattern drawn = machine.ask("bang");
      repeats += std::exchange(before, drawn) == drawn;
      const auto row = patterns.row(sample % 8);
      surplus[asBits(drawn)] += 1;
      surplus[asBits(row)] -= 1;
      if (sample >= 400) continue;
      completed += differences(answerTo(machine, Pattern{row[0], row[1], row[2], -1}), row) == 0;
    }
    double variation = 0;
    for (const double count : surplus) variation += std::abs(count) / samples / 2;
    BOOST_TEST(variation < 0.1);
    BOOST_TEST(completed >= 360);
    BOOST_TEST(std::abs(repeats - samples / 8) < 60);
  }
}

BOOST_AUTO_TEST_CASE(it_varies_by_the_amount_and_keeps_what_is_clamped) {
  Patch patch;
  auto& machine = patch.add("glia.boltzmann -epochs 5 64 16");
  const Matrix patterns = teach(machine, 200, 64);
  const auto change = [&](float amount) {
    Pattern message{amount};
    message.insert(message.end(), patterns[0], patterns[0] + 64);
    sendTo(machine.name, "vary", message);
    int sum = 0;
    for (int trial = 0; trial < 20; ++trial) {
      BOOST_TEST(allocationsIn([&] { sendTo(machine.name, "vary", message); }) == 0);
      sum += differences(machine.results.last().numbers, patterns.row(0));
    }
    return sum / 20.0;
  };
  BOOST_TEST(change(0) == 0);
  BOOST_TEST(std::abs(change(0.25F) - 8) < 2);
  BOOST_TEST(std::abs(change(1) - 32) < 4);

  Pattern held(64, unknownUnit);
  std::fill_n(held.begin(), 16, 1);
  sendTo(machine.name, "clamp", held);
  for (const char* text : {"bang", "vary 1", "sweep"}) {
    BOOST_TEST(asBits(std::span<const float>(machine.ask(text)).first(16)) == 0xffffU);
  }
  BOOST_TEST(asBits(std::span<const float>(machine.ask("clamp, bang")).first(16)) != 0xffffU);
}

BOOST_AUTO_TEST_CASE(a_dump_a_file_and_a_patch_each_restore_it) {
  Patch patch;
  auto& machine = patch.add("glia.boltzmann -k -restricted 0 -epochs 50 6 3");
  auto& twin = patch.add("glia.boltzmann 6 3");
  teach(machine, 3, 6);
  const auto draws = [](TestBox& box) {
    std::string all;
    box.send("seed 5");
    for (int draw = 0; draw < 30; ++draw) all += std::to_string(asBits(box.ask("bang"))) + ' ';
    return all;
  };
  const std::string original = draws(machine);
  BOOST_TEST(draws(twin) != original);
  patch.connect(machine, 1, twin);
  machine.send("dump");
  BOOST_TEST(draws(twin) == original);
  BOOST_TEST(takeErrors().empty());
  machine.send("write b.glia, wait");
  patch.reopen();
  BOOST_TEST(draws(machine) == original);
  twin.send("read b.glia, wait, noise 3");
  BOOST_TEST(draws(twin) != original);
  twin.send("heal");
  BOOST_TEST(draws(twin) == original);
}

BOOST_AUTO_TEST_CASE(it_can_be_used_cleared_and_deleted_while_it_trains) {
  Patch patch;
  auto& machine = patch.add("glia.boltzmann -seconds 60 32 8");
  Random random;
  const Matrix patterns = randomPatterns(4, 32, random);
  addAll(machine, patterns);
  machine.send("train, clear");
  BOOST_TEST(advanceUntil([&] { return machine.status.count("progress") > 0; }));
  BOOST_TEST(machine.ask("bang").size() == 32U);
  patch.remove(machine);
  advance(20);
  BOOST_TEST(machine.status.count("done") == 0);

  auto& large = patch.add("glia.boltzmann 600 100");
  large.send("bang, wait");
  BOOST_TEST(large.status.has("done recall"));
  BOOST_TEST(large.results.last().numbers.size() == 600U);
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_SUITE_END()
