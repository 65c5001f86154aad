// [glia.prune], [glia.grow], [glia.rules], and the patches that they write.
#include <cmath>

#include "core/formats/file.h"
#include "core/math/random.h"
#include "tests/support/pd_checks.h"
#include "tests/support/program.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(explain)

namespace {

// A source, a trainer and a network in a row, and rules that describe the network.
struct Chain {
  explicit Chain(const std::string& trainerText, const std::string& networkText = "glia.mlp")
      : data(patch.add("glia.data -name examples")),
        trainer(patch.add(trainerText)),
        network(patch.add(networkText + " -name net")),
        rules(patch.add("glia.rules net")) {
    patch.connect(data, 0, trainer);
    patch.connect(trainer, 0, network);
  }

  void learn(const std::string& message) {
    data.send(message + ", wait");
    network.send("wait");
  }
  void learnText(const std::string& csv) {
    writeFile(patch.folder() / "table.csv", csv);
    learn("read table.csv");
  }
  float links() {
    network.send("info");
    return network.status.last("links").numbers[0];
  }
  float accuracy() {
    network.send("score examples, wait");
    return network.status.last("accuracy").numbers[0];
  }
  std::string findRules() {
    rules.status.heard.clear();
    rules.send("data examples, wait");
    std::string text;
    for (const Heard& heard : rules.status.heard)
      text += heard.tag == "rule" ? heard.text + "\n" : "";
    return text;
  }

  Patch patch;
  TestBox &data, &trainer, &network, &rules;
};

std::string truthTable(int bits, auto&& function) {
  std::string csv;
  for (int row = 0; row < 1 << bits; ++row) {
    for (int bit = 0; bit < bits; ++bit) csv += formatted("{},", row >> bit & 1);
    csv += formatted("{}\n", static_cast<int>(function(static_cast<unsigned>(row))));
  }
  return csv;
}

// Two quantities in unlike units, and what `answer` makes of them.
std::string measurements(const std::string& header, auto&& answer) {
  Random random(5);
  std::string csv = header + "\n";
  for (int row = 0; row < 150; ++row) {
    const float pitch = random.uniform(200, 800);
    const float level = random.uniform();
    csv += formatted("{},{},{}\n", pitch, level, answer(pitch, level));
  }
  return csv;
}

std::vector<std::string> measurementQueries() {
  Random random(6);
  std::vector<std::string> queries(200);
  for (auto& query : queries)
    query = formatted("{} {}", random.uniform(100, 900), random.uniform());
  return queries;
}

// Writes the source as an abstraction, and asks both.
void checkWritten(Patch& patch, TestBox& source, const std::vector<std::string>& queries) {
  const std::string name = formatted("written{}", source.index);
  source.send("write " + name + ".pd, wait");
  auto& written = patch.add(name);
  for (const std::string& query : queries) {
    written.results.heard.clear();
    source.send(query);
    written.send(query);
    BOOST_TEST_REQUIRE(written.results.heard.size() == 1U, query);
    const Heard& wanted = source.results.heard.back();
    const Heard& got = written.results.heard.back();
    if (got.text == wanted.text) continue;
    BOOST_TEST_REQUIRE((!got.numbers.empty() && got.numbers.size() == wanted.numbers.size()),
                       got.text << " for " << wanted.text);
    for (size_t at = 0; at < got.numbers.size(); ++at) {
      BOOST_TEST(std::abs(got.numbers[at] - wanted.numbers[at]) <
                 1e-4 * (1 + std::abs(wanted.numbers[at])));
    }
  }
  BOOST_TEST(takeErrors().empty());
}

std::string monks(int problem, const char* part) {
  return sharedData(formatted("tables/monks{}-{}.csv", problem, part));
}

}  // namespace

BOOST_AUTO_TEST_CASE(each_method_prunes_an_untrained_network_as_far_as_it_stays_right) {
  for (const std::string method : {"obd", "obs", "magnitude"}) {
    Chain chain("glia.prune -method " + method, "glia.mlp 2 12 1");
    chain.learn("builtin xor");
    BOOST_TEST(chain.links() <= 13);
    BOOST_TEST(chain.network.status.last("layers").numbers[1] <= 4);
    BOOST_TEST(std::abs(chain.network.ask("0 1")[0] - 1) < 0.05);
    BOOST_TEST(chain.accuracy() == 1);
    BOOST_TEST(chain.network.status.last("pruned").numbers[0] == 49);
    BOOST_TEST(takeErrors().empty());
  }
}

BOOST_AUTO_TEST_CASE(a_stated_size_lasts_through_training_and_files) {
  Chain chain("glia.prune -links 40");
  chain.learn("builtin circles");
  const float links = chain.links();
  BOOST_TEST((links <= 40 && links >= 35));
  chain.network.send("train, write pruned.glia, randomize, read pruned.glia, train, wait");
  BOOST_TEST(chain.links() == links);
  BOOST_TEST(chain.accuracy() > 0.97);
  chain.trainer.send("links 0, step, wait");
  BOOST_TEST((chain.links() < links && chain.links() > links / 2));
  // It chose its own size, and chooses again when it starts anew.
  chain.network.send("randomize, train, wait");
  BOOST_TEST(chain.links() > 1000);
}

BOOST_AUTO_TEST_CASE(the_surgeon_makes_up_for_what_it_cuts) {
  std::vector<float> errors;
  for (const std::string method : {"obs", "obd"}) {
    Chain chain("glia.prune -keep 0.6 -retrain 0 -method " + method, "glia.mlp 2 16 1");
    chain.learnText(
        measurements("pitch,level,y", [](float x, float y) { return std::sin(x / 150) * y; }));
    errors.push_back(chain.network.status.last("pruned").numbers[2]);
  }
  BOOST_TEST(errors[0] < errors[1] / 2);
}

BOOST_AUTO_TEST_CASE(a_perceptron_loses_the_inputs_that_do_not_matter) {
  Chain chain("glia.prune", "glia.perceptron");
  chain.learnText(truthTable(5, [](unsigned row) { return (row & 5) == 5; }));
  BOOST_TEST(chain.links() == 3);
  BOOST_TEST(chain.findRules() == "rule if x1 > 0.5 and x3 > 0.5 then 1\nrule otherwise 0\n");
  checkWritten(chain.patch, chain.network, {"1 0 1 0 0", "1 1 0 1 1", "0 0 0 0 0"});
}

BOOST_AUTO_TEST_CASE(what_cannot_be_done_fails_with_one_error) {
  const std::vector<std::array<std::string, 3>> cases{
      {"glia.prune -method obs", "glia.mlp 2 100 100 1",
       "limit of 5000 for method obs: use method obd"},
      {"glia.prune", "glia.hopfield 3", "use [glia.train]"},
      {"glia.grow", "glia.rnn 2 4 1", "use [glia.train]"},
      {"glia.grow", "glia.perceptron 2 1", "use [glia.mlp]"}};
  for (const auto& [trainer, network, reason] : cases) {
    Chain chain(trainer, network);
    const float before = chain.links();
    chain.learn("builtin xor");
    const auto errors = takeErrors();
    BOOST_TEST_REQUIRE(errors.size() == 1U);
    BOOST_TEST(contains(errors[0], reason));
    BOOST_TEST(chain.network.status.has("failed train"));
    BOOST_TEST(chain.links() == before);
  }
}

BOOST_AUTO_TEST_CASE(cancel_leaves_a_network_that_answers) {
  for (const std::string trainer : {"glia.prune", "glia.prune -method obs", "glia.grow",
                                    "glia.grow -method tiling -pace 60000"}) {
    Chain chain(trainer + " -epochs 1e+09");
    chain.data.send("builtin spirals, wait");
    BOOST_TEST(advanceUntil([&] { return chain.network.status.count("progress") > 0; }));
    chain.rules.send("data examples, cancel, wait");
    BOOST_TEST(chain.rules.status.count("rule") == 0);
    chain.trainer.send("cancel, wait");
    BOOST_TEST(chain.network.status.has("done train"));
    BOOST_TEST(chain.network.ask("0.5 0.5").size() == 1U);
    takeErrors();
  }
}

BOOST_AUTO_TEST_CASE(tiling_learns_parity_and_random_functions) {
  Random random(3);
  for (int bits = 2; bits <= 18; ++bits) {
    Chain chain(formatted("glia.grow -seed {}", bits));
    chain.learnText(bits <= 8
                        ? truthTable(bits, [](unsigned row) { return std::popcount(row) % 2; })
                        : truthTable(6, [&](unsigned) { return random.chance(0.5F); }));
    BOOST_TEST(chain.accuracy() == 1);
    const std::vector<float> sizes = chain.network.status.last("grown").numbers;
    float units = -sizes[0];
    for (const float size : sizes) units += size;
    BOOST_TEST(chain.network.status.count("unit") == units);
  }
}

BOOST_AUTO_TEST_CASE(tiling_names_contradictions) {
  Chain chain("glia.grow -method tiling");
  chain.learnText("0,0,a\n0,1,b\n1,0,b\n1,1,c\n0,1,c\n0,1,b\n");
  BOOST_TEST(chain.network.status.has("contradiction 4 5"));
  BOOST_TEST(contains(takeErrors().at(0), "rows 4 and 5"));
  BOOST_TEST(std::abs(chain.accuracy() - 5.0 / 6) < 1e-6);
}

BOOST_AUTO_TEST_CASE(tiling_steps_a_unit_at_a_time) {
  Chain steps("glia.grow");
  steps.learn("builtin xor");
  for (const float wanted : {0.75F, 0.75F, 1.0F}) {
    steps.trainer.send("step, wait");
    BOOST_TEST(steps.accuracy() == wanted);
  }
  checkWritten(steps.patch, steps.network, {"0 0", "0 1", "1 0", "1 1"});
  steps.network.send("train, wait");
  BOOST_TEST(steps.accuracy() == 1);
}

BOOST_AUTO_TEST_CASE(units_are_added_while_they_help) {
  Chain chain("glia.grow");
  chain.learn("builtin circles");
  BOOST_TEST(chain.accuracy() > 0.97);
  const float hidden = chain.network.status.last("grown").numbers[1];
  BOOST_TEST((hidden >= 3 && hidden <= 16));
  BOOST_TEST(chain.network.status.count("unit") >= hidden);
}

BOOST_AUTO_TEST_CASE(rules_follow_the_network_and_not_the_labels) {
  Chain chain("glia.train");
  chain.learnText(
      measurements("pitch,level,voice", [](float x, float) { return x > 500 ? "high" : "low"; }));
  const std::string found = chain.findRules();
  BOOST_TEST(chain.rules.status.last("rules").numbers[0] == 2);
  BOOST_TEST(contains(found, "rule if pitch "));
  BOOST_TEST(chain.rules.status.last("fidelity").numbers[0] > 0.97);
  checkWritten(chain.patch, chain.rules, measurementQueries());

  writeFile(
      chain.patch.folder() / "other.csv",
      measurements("pitch,level,voice", [](float, float y) { return y > 0.5 ? "high" : "low"; }));
  chain.patch.add("glia.data -name other").send("read other.csv, wait");
  auto& second = chain.patch.add("glia.rules -k net");
  second.send("data other, wait");
  chain.patch.reopen();
  second.send("dump, 700 0.1");
  BOOST_TEST(contains(found, second.status.last("rule").text));
  BOOST_TEST(contains(second.results.heard.back().text, "high"));
  const std::array inputs{300.0F, 0.9F};
  sendTo(second.name, "list", inputs);
  BOOST_TEST(allocationsIn([&] { sendTo(second.name, "list", inputs); }) == 0);
}

BOOST_AUTO_TEST_CASE(rules_wait_for_training_and_count) {
  Chain chain("glia.train");
  writeFile(chain.patch.folder() / "t.csv", truthTable(5, [](unsigned row) {
              return std::popcount(row) == 2 || std::popcount(row) == 3;
            }));
  chain.data.send("read t.csv, wait");
  BOOST_TEST(contains(chain.findRules(), "rule if 2 to 3 of ( x1 > 0.5 | x2 > 0.5 | x3"));
  checkWritten(chain.patch, chain.rules, {"0 0 0 0 1", "0 1 0 0 1", "1 1 0 0 1", "1 1 1 0 1"});
  chain.rules.send("write r.glia, network missing, train, read r.glia, score, wait");
  BOOST_TEST(takeErrors().size() == 1U);
  BOOST_TEST(chain.rules.status.has("accuracy 1"));
}

BOOST_AUTO_TEST_CASE(quantities_come_out_of_written_patches_alike) {
  Chain chain("glia.train", "glia.mlp 2 6 5 2");
  chain.learnText(measurements("pitch,level,cutoff,mix", [](float x, float y) {
    return formatted("{},{}", 1000 + x * y, y * y);
  }));
  checkWritten(chain.patch, chain.network, measurementQueries());
  chain.findRules();
  BOOST_TEST(chain.rules.status.last("fidelity").numbers[0] > 0.85);
  checkWritten(chain.patch, chain.rules, measurementQueries());
}

BOOST_AUTO_TEST_CASE(labels_stay_text_in_written_patches) {
  const std::vector<std::string> words{"a; pd quit",          "b, f 3", "$1",    "$0-x",
                                       "two words",           "c\\",    "float", "é{",
                                       std::string(300, ';'), "7",      "x"};
  std::string csv = "\"in; $1\",\"out, $2\"\n";
  for (size_t at = 0; at < words.size(); ++at) {
    csv += formatted("\"{}\",\"{}\"\n", words[at], words[(at + 1) % words.size()]);
  }
  Chain chain("glia.train", "glia.mlp -activation sigmoid");
  chain.data.send("header 1");
  chain.learnText(csv);
  expectNoErrors();
  chain.findRules();
  BOOST_TEST(chain.rules.status.last("rules").numbers[0] == words.size());
  // Each answer is the next question, so no word has to pass through a message box.
  for (TestBox* source : {&chain.network, &chain.rules}) {
    const std::string name = formatted("text{}", source->index);
    source->send("write " + name + ".pd, wait");
    std::string asked = "list x";
    std::array<TestBox*, 2> last{};
    std::array<TestBox*, 2> first{};
    chain.network.send("write n.glia, wait");
    for (size_t step = 0; step < words.size(); ++step) {
      const std::array boxes{&chain.patch.add(name), &chain.patch.add("glia.mlp")};
      boxes[1]->send("read n.glia, wait");
      for (const int side : {0, 1}) {
        if (step > 0) chain.patch.connect(*last.at(side), 0, *boxes.at(side));
      }
      if (step == 0) first = boxes;
      last = boxes;
      for (TestBox* box : first) box->send(asked);
      BOOST_TEST(boxes[0]->results.heard.at(0).text == boxes[1]->results.heard.at(0).text);
    }
    BOOST_TEST(last[0]->results.heard.at(0).text == "x");
    BOOST_TEST(takeErrors().empty());
  }
}

BOOST_AUTO_TEST_CASE(the_monks_problems_through_the_program, *needsData("tables")) {
  const ScratchFolder folder;
  const std::string model = folder / "m.glia";
  const std::string rules = folder / "r.glia";
  for (const int problem : {1, 2, 3}) {
    const Run pruned =
        runGlia({"prune", monks(problem, "train"), "-o", model, "--validation", "0"});
    BOOST_TEST(std::stoi(pruned.output.substr(pruned.output.find("links: ") + 7)) <= 30);
    const Run found = runGlia({"rules", model, monks(problem, "train"), "-o", rules});
    BOOST_TEST(std::ranges::count(found.output, '\n') <= 7);
    if (problem == 2) BOOST_TEST(contains(found.output, "if exactly 2 of ( head is round | body"));
    for (const std::string& file : {model, rules}) {
      const std::string score = runGlia({"eval", file, monks(problem, "test")}).output;
      BOOST_TEST(std::stod(score.substr(score.find("accuracy: ") + 10)) >=
                 (problem == 3 ? 0.97 : 1));
    }
  }
  BOOST_TEST(runGlia({"grow", monks(1, "train"), "-o", model, "--json"}).output.find("\"units\"") !=
             std::string::npos);
  BOOST_TEST(runGlia({"patch", model, "-o", folder / "n.pd"}).status == 0);
  BOOST_TEST(contains(readFile(folder / "n.pd"), "glia.neuron -activation step"));
}

BOOST_AUTO_TEST_SUITE_END()
