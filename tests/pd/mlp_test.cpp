// [glia.perceptron] and [glia.mlp] in libpd.
#include <cmath>
#include <numeric>

#include "core/formats/file.h"
#include "tests/support/pd_checks.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(feed_forward)

using Floats = std::vector<float>;
const char* const xorRows = "add 0 0 0, add 0 1 1, add 1 0 1, add 1 1 0";

bool near(const Floats& found, const Floats& wanted, float tolerance = 1e-6F) {
  return std::equal(found.begin(), found.end(), wanted.begin(), wanted.end(),
                    [&](float a, float b) { return std::abs(a - b) <= tolerance; });
}

std::string labelFor(TestBox& box, const std::string& inputs) {
  box.ask(inputs);
  return box.results.last().text;
}

BOOST_AUTO_TEST_CASE(a_perceptron_learns_or_as_in_the_textbook) {
  Patch patch;
  const std::string box =
      "glia.perceptron -weights -0.2 0.4 -threshold 0.1 -learnthreshold 0 -learnrate 0.2 2 1";
  auto& byHand = patch.add(box);
  byHand.send("learn 0 0 0, learn 0 1 1, learn 1 0 1");
  BOOST_TEST(byHand.status.last("error").text == "error 1");
  byHand.send("learn 1 1 1");
  BOOST_TEST(near(byHand.status.last("weights").numbers, {0, 0.4F}));

  auto& trained = patch.add(box);
  trained.send("add 0 0 0, add 0 1 1, add 1 0 1, add 1 1 1, step, step, step, step, wait");
  BOOST_TEST(trained.status.has("example 3"));
  BOOST_TEST(near(trained.status.last("weights").numbers, {0, 0.4F}));
  trained.send("train, wait, dump");
  BOOST_TEST(trained.status.has("converged 1"));
  BOOST_TEST(near(trained.status.last("weights").numbers, {0.2F, 0.4F}));
  BOOST_TEST(near(trained.status.last("threshold").numbers, {0.1F}));
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(a_perceptron_has_independent_outputs_and_small_first_weights) {
  Patch patch;
  auto& gates = patch.add("glia.perceptron 2 2");
  gates.send("seed 5, dump");
  for (const float weight : gates.status.last("weights").numbers)
    BOOST_TEST(std::abs(weight) <= 0.5F);
  gates.send("weights 0.3 0.3 0.2 0.4, threshold 0.5 0.1");
  BOOST_TEST(gates.ask("1 0") == (Floats{0, 1}));
  BOOST_TEST(gates.ask("1 1") == (Floats{1, 1}));
  gates.send("learn 1 0 1 1");
  BOOST_TEST(near(gates.status.last("weights").numbers, {0.4F, 0.3F, 0.2F, 0.4F}));
  BOOST_TEST(patch.add("glia.perceptron -threshold 0.5 -weights 0.8 0.4").ask("0.7 0.9") ==
             Floats{1});
  BOOST_TEST(patch.add("glia.perceptron -weights 0.8 0.4 -threshold 1 2 1").ask("0.7 0.9") ==
             Floats{0});
  gates.send("learn 1 0 1 7");
  BOOST_TEST(contains(onlyError(), "0 or 1"));
}

BOOST_AUTO_TEST_CASE(one_trainer_shows_xor_to_both) {
  Patch patch;
  auto& data = patch.add("glia.data");
  auto& trainer = patch.add("glia.train");
  auto& perceptron = patch.add("glia.perceptron");
  auto& mlp = patch.add("glia.mlp 2 4 1");
  patch.connect(data, 0, trainer);
  patch.connect(trainer, 0, perceptron);
  patch.connect(trainer, 0, mlp);
  data.send("builtin xor");
  trainer.send("wait");
  BOOST_TEST(perceptron.status.has("converged 0"));
  BOOST_TEST(perceptron.status.has("done train"));
  BOOST_TEST(contains(onlyError(), "did not converge"));
  BOOST_TEST(near(mlp.ask("1 0"), {1}, 0.01F));
  mlp.send("score, wait");
  BOOST_TEST(mlp.status.has("accuracy 1"));
  data.send("clear, add 0 0 low, add 0 1 low, add 3 1 high, add -3 0 other, bang");
  trainer.send("wait");
  BOOST_TEST(labelFor(perceptron, "3 1") == "high");
  BOOST_TEST(labelFor(mlp, "-3 0") == "other");
}

BOOST_AUTO_TEST_CASE(five_poses_reach_eight_controls_in_mixed_units) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp");
  const std::pair<std::string, Floats> poses[] = {
      {"0.1 0.1", {110, 0.1F, 8000, 0.9F, 60, 0.5F, 1, -12}},
      {"0.9 0.1", {880, 0.9F, 200, 0.2F, 72, 0.5F, 0, 0}},
      {"0.5 0.5", {220, 0.3F, 5000, 0.1F, 48, 0.5F, 1, -60}},
      {"0.1 0.9", {440, 0.7F, 900, 0.6F, 67, 0.5F, 0, -3}},
      {"0.9 0.9", {55, 0.2F, 12000, 0.4F, 36, 0.5F, 1, -24}}};
  const Floats ranges{825, 0.8F, 11800, 0.8F, 36, 0, 1, 60};
  mlp.send("record 1");
  for (const auto& [pose, controls] : poses) {
    std::string list;
    for (const float control : controls) list += formatted("{} ", control);
    patch.sendToInlet(mlp, 1, list);
    mlp.send(pose);
  }
  BOOST_TEST(mlp.results.heard.empty());
  mlp.send("record 0, train, wait");
  BOOST_TEST(mlp.status.last("loss").numbers.size() == 1U, "nothing is held out");
  for (const auto& [pose, controls] : poses) {
    const Floats answer = mlp.ask(pose);
    for (size_t at = 0; at < 8; ++at)
      BOOST_TEST(std::abs(answer[at] - controls[at]) <= 0.02F * ranges[at]);
  }
}

BOOST_AUTO_TEST_CASE(undo_removes_the_last_take) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp 1 4 1");
  mlp.send("record 1, 0.5");
  BOOST_TEST(contains(onlyError(), "right inlet"));
  patch.sendToInlet(mlp, 1, "60");
  mlp.send("0.1, 0.2, record 0, record 1, 0.7, 0.8, 0.9, record 0, info, undo, info");
  BOOST_TEST(mlp.status.has("rows 5"));
  BOOST_TEST(mlp.status.last("rows").text == "rows 2");
}

BOOST_AUTO_TEST_CASE(outputs_are_held_to_the_range_of_the_examples) {
  Patch patch;
  auto& line = patch.add("glia.mlp 2 1");
  line.send("add 0 0.5 10, add 1 0.5 20, add 2 0.5000001 30, train, wait");
  BOOST_TEST(near(line.ask("1 0.6"), {20}, 0.1F));
  BOOST_TEST(line.ask("5 0.5") == Floats{30});
  line.send("hold 0");
  BOOST_TEST(near(line.ask("5 0.5"), {60}, 0.5F));
  BOOST_TEST(std::isfinite(line.ask("3e38 -3e38")[0]));
}

BOOST_AUTO_TEST_CASE(a_label_that_comes_later_is_learned_too) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp 2 8 2");
  mlp.send("add 0 0 a, train, wait, add 1 1 b, train, wait, info");
  BOOST_TEST(labelFor(mlp, "0 0") == "a");
  BOOST_TEST(labelFor(mlp, "1 1") == "b");
  BOOST_TEST(mlp.status.has("labels a b"));
  mlp.ask("0.5 0.5");
  const Floats shares = mlp.status.last("probabilities").numbers;
  BOOST_TEST(near({std::accumulate(shares.begin(), shares.end(), 0.0F)}, {1}));
}

BOOST_AUTO_TEST_CASE(numbered_classes_and_categories_survive_a_file) {
  Patch patch;
  auto& first = patch.add("glia.mlp -task classify");
  first.send("add red 0 7, add blue 0 3, add red 1 3, train, write m.glia, wait");
  auto& second = patch.add("glia.mlp");
  second.send("read m.glia, wait");
  BOOST_TEST(second.ask("red 0") == Floats{7});
  BOOST_TEST(first.ask("list red 0") == Floats{7});
  BOOST_TEST(first.status.last("probabilities").numbers ==
             second.status.last("probabilities").numbers);
  second.send("green 0");
  BOOST_TEST(contains(onlyError(), "never 'green'"));
}

BOOST_AUTO_TEST_CASE(the_old_mapping_plays_until_the_new_one_glides_in) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp -glide 100");
  mlp.send("add 0 0, add 1 100, train, wait");
  advance(110);  // a slow machine glides from the weights of an early report
  const Floats before = mlp.ask("1");
  mlp.send("clear, add 0 100, add 1 0, seconds 60, train");
  const int reports = mlp.status.count("loss");
  BOOST_REQUIRE(advanceUntil([&] {
    return mlp.status.count("loss") > reports + 1 && mlp.status.last("loss").numbers[0] < 1e-4F;
  }));
  BOOST_TEST(mlp.ask("1") == before);
  mlp.send("cancel, wait");
  advance(50);
  BOOST_TEST(near(mlp.ask("bang"), {50}, 5));
  advance(60);
  BOOST_TEST(near(mlp.ask("bang"), {0}, 3));
}

BOOST_AUTO_TEST_CASE(morph_moves_between_models_of_any_size) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp -k");
  mlp.send("add 0 0, add 1 100, train, write a.glia, wait");
  patch.add("glia.mlp 1 3 1").send("add 0 500, add 1 300, train, write b.glia, wait");
  patch.add("glia.mlp 1 2").send("write c.glia, wait");
  mlp.send("1, models a.glia b.glia, wait");
  BOOST_TEST(near(mlp.ask("morph 0.25"), {150}, 1));
  mlp.send("models a.glia c.glia, wait");
  BOOST_TEST(contains(onlyError(), "differ"));
  BOOST_TEST(near(mlp.ask("morph"), {100}, 1));
  patch.reopen();
  BOOST_TEST(near(mlp.ask("morph 1, 1"), {300}, 1));
}

BOOST_AUTO_TEST_CASE(an_autoencoder_is_read_and_driven_at_its_narrowest) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp -tap 1 4 2 4");
  mlp.send("add 1 0 0 0, add 0 1 0 0, add 0 0 1 1, train, wait");
  const Floats answer = mlp.ask("0 0 1 1");
  BOOST_TEST(near(answer, {0, 0, 1, 1}, 0.05F));
  const Floats code = mlp.status.last("activations").numbers;
  mlp.ask("1 0 0 0");
  BOOST_TEST(mlp.ask(formatted("drive 1 {} {}", code[1], code[2])) == answer);
}

BOOST_AUTO_TEST_CASE(a_step_explains_backpropagation) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp -activation sigmoid -scaling 0 -learnrate 0.5 1 1 1");
  mlp.send("weights 1 0, biases 1 0, weights 2 2, biases 2 0, add 3 2, step, wait");
  // The hidden unit gives 0.5 and the output 1, which is 1 short. Back through 2 and a slope of
  // 0.25.
  for (const char* told :
       {"example 0", "activations 0 3", "activations 1 0.5", "activations 2 1", "deltas 2 1",
        "deltas 1 0.5", "changes 2 1 0.25 0.5", "changes 1 1 0.75 0.25"}) {
    BOOST_TEST(mlp.status.has(told), told);
  }
}

BOOST_AUTO_TEST_CASE(a_dump_and_a_saved_patch_restore_the_same_bits) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp -k -activation relu 2 5 2");
  mlp.send("add red 0.12345679 a, add blue 5 b, train, wait, pruned 1 2 16, red 1");
  const Floats shares = mlp.status.last("probabilities").numbers;
  auto& copy = patch.add("glia.mlp");
  auto& gate = patch.add("spigot 1");
  patch.connect(mlp, 1, gate);
  patch.connect(gate, 0, copy);
  mlp.send("dump");
  patch.remove(gate);
  copy.send("red 1, info");
  BOOST_TEST(copy.status.last("probabilities").numbers == shares);
  BOOST_TEST(copy.status.has("links 30"));
  patch.reopen();
  mlp.status.heard.clear();
  mlp.send("red 1, info");
  BOOST_TEST(mlp.status.last("probabilities").numbers == shares);
  BOOST_TEST(mlp.status.has("rows 2"));
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(bad_input_gives_one_error_and_loses_nothing) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp 2 4 1");
  mlp.send("train, wait");
  BOOST_TEST(contains(onlyError(), "no examples"));
  BOOST_TEST(!mlp.status.has("done train"));
  mlp.send(xorRows + std::string(", train, write m.glia, wait"));
  const std::string model = readFile((patch.folder() / "m.glia").string());
  writeFile((patch.folder() / "cut.glia").string(), model.substr(0, model.size() / 2));
  patch.add("glia.data -name wide").send("add 1 2 3 4");
  const Floats before = mlp.ask("0.3 0.8");
  const std::pair<std::string, std::string> cases[] = {
      {"add 1 2", "2 values for 3 columns"}, {"add a 1 1", "is a word"},
      {"1 2 3", "3 values for 2 inputs"},    {"list 1 x", "not 'x'"},
      {"read cut.glia", "cut.glia"},         {"write missing/m.glia", "cannot write"},
      {"data wide", "3 in and 1 out"},       {"drive 2 1", "1 hidden layers"},
      {"weights 1 1", "1 weights for 8"},    {"morph 1", "nothing to morph"},
      {"layers 2", "2 to 64 sizes"},         {"layers 99999 99999 1", "limit"}};
  for (const auto& [text, cause] : cases) {
    mlp.send(text + ", wait");
    BOOST_TEST(contains(onlyError(), cause));
  }
  sendTo(mlp.name, "list", std::array{NAN, 1.0F});
  BOOST_TEST(contains(onlyError(), "not a number"));
  BOOST_TEST(mlp.ask("info, 0.3 0.8") == before);
  BOOST_TEST(mlp.status.has("rows 4"));
}

BOOST_AUTO_TEST_CASE(a_diverging_run_says_so_and_keeps_good_weights) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp 2 4 1");
  mlp.send(
      xorRows +
      std::string(", train, wait, add 0.5 0.5 0.3, optimizer sgd, learnrate 1000, train, wait"));
  BOOST_TEST(contains(onlyError(), "diverged"));
  BOOST_TEST(near(mlp.ask("0 1"), {1}, 0.05F));
}

BOOST_AUTO_TEST_CASE(it_can_be_changed_and_deleted_while_it_trains) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp -seconds 60 2 4 1");
  mlp.send(xorRows + std::string(", train, add 2 2 0, 1 1, clear, read none.glia, 0 1"));
  BOOST_TEST(mlp.results.heard.size() == 2U);
  patch.remove(mlp);
  advance(10);
  BOOST_TEST(mlp.status.count("done") == 0);
}

BOOST_AUTO_TEST_CASE(an_answer_too_large_for_a_block_is_a_job) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp 1 1500 1500 2");
  mlp.send("0.5");
  BOOST_TEST(mlp.results.heard.empty());
  BOOST_TEST(mlp.ask("wait").size() == 2U);
  BOOST_TEST(mlp.status.has("done recall"));
}

BOOST_AUTO_TEST_CASE(answering_allocates_nothing) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp -glide 1000 -tap 1");
  mlp.send("add 0 0 first, add 1 1 second, train, wait, train, wait");
  const std::array low{0.0F, 0.0F};
  const std::array high{1.0F, 1.0F};
  sendTo(patch.add("list").name, "list", low);
  BOOST_TEST(
      allocationsIn([&] { sendTo(mlp.name, "list", low), sendTo(mlp.name, "list", high); }) == 0);
  BOOST_TEST(mlp.results.heard.size() == 2U);
}

BOOST_AUTO_TEST_SUITE_END()
