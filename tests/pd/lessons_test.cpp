// Lessons 1 to 13: their controls are pressed, and what each says must come true.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "tests/support/pd_checks.h"

using namespace glia;
using namespace glia::test;

namespace {

// Names are those after "$0-" in the patch.
class Lesson {
 public:
  explicit Lesson(std::string_view name)
      : patch_(buildFolder() / "glia" / "lessons" / formatted("{}.pd", name)) {
    heard("note");
    advance(20);
  }

  void set(std::string_view control, float value) {
    send(formatted("{}-set", control), formatted("{}", value));
  }
  void press(std::string_view control) { send(formatted("{}-set", control), "bang"); }
  void send(std::string_view name, const std::string& text) { sendTo(local(name), text); }
  void tell(std::string_view object, const std::string& text) {
    sendTo("glia." + local(object), text);
  }
  // The end of a job can start another, such as a score.
  void wait(std::string_view object) { tell(object, "wait, wait"); }

  // These hear from their first use on.
  Listener& heard(std::string_view name) { return listener(local(name)); }
  Listener& results(std::string_view object) {
    return listener("glia." + local(object) + ".results");
  }
  Listener& status(std::string_view object) {
    return listener("glia." + local(object) + ".status");
  }
  float number(std::string_view name) { return heard(name).last().numbers.at(0); }
  void listenTo(std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) heard(name);
  }

  // The pitches that it plays in that time.
  std::vector<float> play(double milliseconds) {
    heard("note").heard.clear();
    for (const float sample : render(milliseconds)) peak_ = std::max(peak_, std::abs(sample));
    std::vector<float> pitches;
    for (const Heard& note : heard("note").heard) pitches.push_back(note.numbers.at(0));
    return pitches;
  }

  void finish() {
    play(100);
    BOOST_TEST(peak_ > 0.01F);
    BOOST_TEST(peak_ < 0.7F);
    expectNoErrors();
  }

 private:
  std::string local(std::string_view name) const {
    return formatted("{}-{}", patch_.dollarZero(), name);
  }
  Listener& listener(const std::string& name) {
    return listeners_.try_emplace(name, name).first->second;
  }

  Patch patch_;
  std::map<std::string, Listener> listeners_;
  float peak_ = 0;
};

size_t distinct(const std::vector<float>& values) {
  return std::set(values.begin(), values.end()).size();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(lessons)

BOOST_AUTO_TEST_CASE(a_cell_is_excited_inhibited_and_conditioned) {
  Lesson lesson("01-biological-neuron");
  auto& spikes = lesson.heard("spike").heard;
  const auto firesAfter = [&](std::initializer_list<std::string_view> clicks) {
    lesson.play(2000);
    spikes.clear();
    for (const std::string_view control : clicks) {
      lesson.press(control);
      lesson.play(250);
    }
    return !spikes.empty();
  };
  BOOST_TEST(!firesAfter({"excite"}));
  BOOST_TEST(firesAfter({"excite", "excite"}));
  BOOST_TEST(!firesAfter({"inhibit", "excite", "excite"}));
  BOOST_TEST(!firesAfter({"bell"}));
  lesson.set("play", 1);
  lesson.play(10'000);
  lesson.set("play", 0);
  BOOST_TEST(firesAfter({"bell"}));
  lesson.press("forget");
  BOOST_TEST(!firesAfter({"bell"}));
  lesson.set("drive", 1.5F);
  const size_t slow = lesson.play(2000).size();
  lesson.set("drive", 3);
  BOOST_TEST(slow > 0U);
  BOOST_TEST(lesson.play(2000).size() > slow);
  lesson.finish();
}

BOOST_AUTO_TEST_CASE(a_threshold_is_one_more_link) {
  Lesson lesson("02-artificial-neuron");
  lesson.listenTo({"output", "trace"});
  auto& linked = lesson.results("b");
  for (const auto& [control, value] : std::map<std::string, float>{
           {"w1", 2}, {"w2", -1}, {"threshold", 1}, {"x1", 0.5F}, {"x2", -0.5F}}) {
    lesson.set(control, value);
  }
  float function = 0;
  for (const float expected : {1.0F, 1 / (1 + std::exp(-0.5F)), std::tanh(0.5F), 0.5F, 0.5F}) {
    lesson.set("function", function++);
    lesson.play(20);
    BOOST_TEST(std::abs(lesson.number("output") - expected) < 1e-4F);
    BOOST_TEST(std::abs(linked.last().numbers.at(0) - expected) < 1e-4F);
  }
  BOOST_TEST(lesson.heard("trace").last().numbers.at(96) == 5);
  lesson.finish();
}

BOOST_AUTO_TEST_CASE(gates_fill_in_their_truth_table) {
  Lesson lesson("03-logic-gates");
  auto& table = lesson.heard("table");
  lesson.set("play", 1);
  lesson.play(2400);
  std::string cells(24, '?');
  for (const Heard& cell : table.heard) {
    char& shown = cells.at(static_cast<size_t>(cell.numbers.at(0)));
    const char value = cell.numbers.at(1) != 0 ? '1' : '0';
    shown = shown == '?' || shown == value ? value : '!';
  }
  BOOST_TEST(cells == "001101010001011111000110");
  lesson.finish();
}

BOOST_AUTO_TEST_CASE(the_perceptron_rule_stops_making_mistakes) {
  Lesson lesson("04-perceptron-rule");
  lesson.listenTo({"streak", "error"});
  for (const float task : {0.0F, 1.0F}) {
    lesson.set("task", task);
    auto& errors = lesson.heard("error").heard;
    errors.clear();
    for (int step = 0; step < 60; ++step) lesson.press("step");
    BOOST_TEST(std::any_of(errors.begin(), errors.end(),
                           [](const Heard& error) { return error.text != "0"; }));
    BOOST_TEST(lesson.number("streak") >= 8);
  }
  lesson.finish();
}

BOOST_AUTO_TEST_CASE(only_the_hidden_layer_learns_xor) {
  Lesson lesson("05-xor");
  lesson.listenTo({"line-right", "net-right"});
  lesson.tell("trainer", "pace 0");
  for (const float task : {2.0F, 1.0F, 0.0F}) {
    lesson.set("task", task);
    lesson.wait("data");
    lesson.wait("line");
    lesson.wait("net");
    BOOST_TEST((lesson.number("line-right") == 100) == (task == 1));
    BOOST_TEST(lesson.number("net-right") >= (task == 2 ? 90 : 100));
  }
  lesson.press("train");
  lesson.wait("net");
  lesson.set("who", 1);
  lesson.set("play", 1);
  BOOST_TEST(lesson.play(1300) == (std::vector<float>{67, 67, 48, 48}));
  lesson.finish();
}

BOOST_AUTO_TEST_CASE(deltas_flow_backwards_and_one_seed_gets_stuck) {
  Lesson lesson("06-backpropagation");
  lesson.listenTo({"delta-0", "delta-1", "delta-2", "example", "right"});
  auto& status = lesson.status("net");
  for (const char* example : {"0 0 0", "0 1 1"}) {
    lesson.press("step");
    lesson.wait("net");
    BOOST_TEST(lesson.heard("example").last().text == example);
  }
  const float output = status.last("activations").numbers.at(1);
  BOOST_TEST(std::abs(lesson.number("delta-2") - (1 - output) * output * (1 - output)) < 1e-5F);
  BOOST_TEST(lesson.number("delta-0") * lesson.number("delta-1") != 0);
  lesson.tell("trainer", "pace 0");
  for (const bool lucky : {true, false}) {
    lesson.press(lucky ? "lucky" : "unlucky");
    lesson.wait("net");
    BOOST_TEST((lesson.number("right") == 4) == lucky);
  }
  lesson.finish();
}

BOOST_AUTO_TEST_CASE(the_middle_size_is_closest_to_the_truth) {
  Lesson lesson("07-too-few-too-many");
  lesson.listenTo({"few-true", "enough-true", "many-true", "few-sung", "enough-sung", "many-sung"});
  lesson.tell("trainer", "pace 0");
  const auto train = [&] {
    lesson.press("train");
    for (const char* network : {"few", "enough", "many"}) lesson.wait(network);
  };
  train();
  const float byHeart = lesson.number("many-true");
  BOOST_TEST(lesson.number("many-sung") < lesson.number("enough-sung"));
  BOOST_TEST(lesson.number("enough-sung") < lesson.number("few-sung"));
  BOOST_TEST(lesson.number("enough-true") < 0.6F * std::min(byHeart, lesson.number("few-true")));
  lesson.set("decay", 5);
  train();
  BOOST_TEST(lesson.number("many-true") < 0.6F * byHeart);
  lesson.set("who", 3);
  lesson.set("play", 1);
  BOOST_TEST(distinct(lesson.play(2500)) > 2U);
  lesson.finish();
}

BOOST_AUTO_TEST_CASE(pruning_finds_two_inputs_and_tiling_ends) {
  Lesson lesson("08-pruning-and-tiling");
  lesson.listenTo({"big-right", "small-right"});
  auto& big = lesson.status("big");
  auto& answers = lesson.results("big");
  auto& small = lesson.status("small");
  lesson.tell("pruner", "pace 0");
  lesson.tell("grower", "pace 0");
  for (const char* control : {"train", "cut", "prune"}) {
    lesson.press(control);
    lesson.wait("big");
    BOOST_TEST(lesson.number("big-right") == 100);
  }
  BOOST_TEST(big.last("pruned").numbers.at(1) <= 15);
  lesson.tell("big", "1 0 0 0 0 0, 1 0 1 1 1 1");
  BOOST_TEST(answers.heard.at(0).text == answers.heard.at(1).text);
  for (int round = 0; round < 2; ++round) {
    lesson.press("add");
    lesson.wait("small");
    BOOST_TEST(small.last("unit").numbers.at(1) <= 2);
    BOOST_TEST(lesson.number("small-right") < 100);
    lesson.press("grow");
    lesson.wait("small");
    BOOST_TEST(lesson.number("small-right") == 100);
    lesson.press("forget");
  }
  lesson.finish();
}

BOOST_AUTO_TEST_CASE(a_damaged_tune_fails_slowly_and_heals) {
  Lesson lesson("09-graceful-degradation");
  lesson.listenTo({"right"});
  lesson.wait("net");
  const auto rightAfter = [&](float damage) {
    lesson.set("damage", damage);
    lesson.play(50);
    lesson.wait("net");
    return lesson.number("right");
  };
  BOOST_TEST(rightAfter(0.33F) > 85);
  BOOST_TEST(rightAfter(0.95F) < 60);
  lesson.press("heal");
  lesson.set("play", 1);
  BOOST_TEST(lesson.play(2000) == (std::vector<float>{64, 65, 67, 67, 65, 64, 62}));
  lesson.finish();
}

BOOST_AUTO_TEST_CASE(feedback_rests_cycles_and_goes_chaotic) {
  Lesson lesson("10-feedback");
  auto& apart = lesson.heard("apart");
  const auto afterNudge = [&](const char* control) {
    lesson.press(control);
    for (int tick = 0; tick < 160; ++tick) {
      if (tick == 60) lesson.press("nudge");
      if (tick == 120) apart.heard.clear();
      if (tick == 120) lesson.heard("note").heard.clear();
      lesson.send("tick", "bang");
      advance(3);
    }
    std::vector<float> pitches;
    for (const Heard& note : lesson.heard("note").heard) pitches.push_back(note.numbers.at(0));
    float farthest = 0;
    for (const Heard& distance : apart.heard) farthest = std::max(farthest, distance.numbers.at(0));
    BOOST_TEST((farthest > 0.1F) == (distinct(pitches) > 2));
    return distinct(pitches);
  };
  BOOST_TEST(afterNudge("stable") == 1U);
  BOOST_TEST(afterNudge("oscillating") == 2U);
  BOOST_TEST(afterNudge("chaotic") > 8U);
  lesson.set("play", 1);
  BOOST_TEST(lesson.play(500).size() == 4U);
  lesson.finish();
}

BOOST_AUTO_TEST_CASE(a_memory_recalls_until_it_is_crowded) {
  Lesson lesson("11-hopfield-memory");
  lesson.listenTo({"stored", "stable", "cue"});
  auto& status = lesson.status("net");
  lesson.wait("net");
  for (const float picture : {0.0F, 1.0F, 2.0F}) {
    lesson.set("picture", picture);
    lesson.send("grid", "click 14 14, click 90 90, click 150 60, click 60 190, click 190 120");
    lesson.press("recall");
    BOOST_TEST(status.last("nearest").numbers == (std::vector<float>{picture, 5}));
    const std::vector<float> pitches = lesson.play(700);
    BOOST_TEST(std::is_sorted(pitches.rbegin(), pitches.rend()));
    BOOST_TEST(status.last("nearest").numbers == (std::vector<float>{picture, 0}));
  }
  for (int press = 0; press < 6; ++press) lesson.press("crowd");
  advance(2);
  lesson.wait("net");
  BOOST_TEST(lesson.number("stored") == 21);
  BOOST_TEST(lesson.number("stable") < 10);
  BOOST_TEST(contains(takeErrors().at(0), "over the capacity"));
  lesson.press("forget");
  advance(2);
  lesson.wait("net");
  BOOST_TEST(lesson.number("stable") == 3);
  lesson.finish();
}

BOOST_AUTO_TEST_CASE(dreams_come_to_resemble_the_examples) {
  Lesson lesson("12-boltzmann-machine");
  auto& bars = lesson.results("net");
  // The share of dreams that have a hit in that cell.
  const auto shareWith = [&](size_t cell) {
    float hits = 0;
    for (int dream = 0; dream < 100; ++dream) {
      lesson.tell("net", "bang");
      hits += bars.last().numbers.at(cell);
    }
    return hits / 100;
  };
  constexpr size_t firstKick = 16, rockSnare = 10, discoSnare = 11;
  BOOST_TEST(shareWith(firstKick) < 0.7F);
  lesson.press("train");
  lesson.wait("net");
  BOOST_TEST(shareWith(firstKick) > 0.95F);
  BOOST_TEST(shareWith(rockSnare) > 0.25F);
  lesson.set("temperature", 6);
  BOOST_TEST(shareWith(firstKick) < 0.9F);
  lesson.set("temperature", 1);
  lesson.send("held", "0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 1 0 1 0 1 0");
  BOOST_TEST(shareWith(discoSnare) > 0.8F);
  lesson.set("play", 1);
  BOOST_TEST(lesson.play(1000).size() > 2U);
  lesson.finish();
}

BOOST_AUTO_TEST_CASE(a_few_rules_say_what_the_network_does) {
  Lesson lesson("13-weights-to-rules");
  lesson.listenTo({"count", "fidelity", "rule-0", "network-says", "rules-say"});
  lesson.tell("trainer", "pace 0");
  lesson.press("train");
  lesson.wait("dances");
  lesson.wait("net");
  lesson.press("explain");
  lesson.wait("rules");
  BOOST_TEST(lesson.number("count") <= 6);
  BOOST_TEST(lesson.number("fidelity") >= 95);
  BOOST_TEST(contains(lesson.heard("rule-0").last().text, "then"));
  const auto says = [&](const char* control, float value) {
    lesson.set(control, value);
    lesson.play(5);
    BOOST_TEST(lesson.heard("rules-say").last().text == lesson.heard("network-says").last().text);
    return lesson.heard("rules-say").last().text;
  };
  BOOST_TEST(says("tempo", 150) == "march");
  BOOST_TEST(says("feel", 1) == "jive");
  BOOST_TEST(says("tempo", 70) == "ballad");
  BOOST_TEST(says("metre", 1) == "waltz");
  lesson.set("play", 1);
  BOOST_TEST(!lesson.play(1000).empty());
  lesson.finish();
}

BOOST_AUTO_TEST_SUITE_END()
