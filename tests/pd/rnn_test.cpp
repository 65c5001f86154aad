// [glia.rnn], through libpd.
#include <cmath>
#include <set>

#include "core/formats/file.h"
#include "core/math/random.h"
#include "tests/support/pd_checks.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(recurrent_objects)

namespace {

std::string bangs(TestBox& rnn, int count) {
  std::string text;
  for (int at = 0; at < count; ++at) {
    rnn.send("bang");
    const Heard& heard = rnn.results.last();
    text += heard.numbers.empty() ? heard.text.substr(heard.text.rfind(' ') + 1)
                                  : std::to_string(std::lround(heard.numbers[0]));
  }
  return text;
}

}  // namespace

BOOST_AUTO_TEST_CASE(it_learns_symbols_runs_free_and_comes_back_from_every_store) {
  Patch patch;
  auto& rnn = patch.add("glia.rnn -k -cell lstm 1 8 1");
  rnn.send("sequence kick hat hat snare hat, train, write m.glia, wait");
  BOOST_TEST(rnn.status.has("done train"));
  const std::string bar = "kickhathatsnarehat";
  BOOST_TEST(bangs(rnn, 10) == bar + bar);
  rnn.send("reset, kick, hat, hat");
  BOOST_TEST(contains(rnn.results.last().text, "snare"));
  BOOST_TEST(rnn.status.last("probabilities").numbers.at(2) > 0.9F);
  BOOST_TEST(allocationsIn([&] { sendTo(rnn.name, "bang", {}); }) == 0);

  auto& other = patch.add("glia.rnn");
  other.send("read m.glia, wait");
  BOOST_TEST(bangs(other, 5) == bar);
  auto& third = patch.add("glia.rnn");
  rnn.send("dump");
  sendTo(third.name, "network", rnn.status.last("network").numbers);
  BOOST_TEST(bangs(third, 5) == bar);
  patch.reopen();
  BOOST_TEST(bangs(rnn, 5) == bar);
  rnn.send("temperature 20");
  BOOST_TEST(bangs(rnn, 15) != bar + bar + bar);
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(it_learns_targets_that_need_memory_from_a_source) {
  Patch patch;
  auto& data = patch.add("glia.data 1 1");
  auto& trainer = patch.add("glia.train -epochs 100");
  auto& rnn = patch.add("glia.rnn 1 16 1");
  patch.connect(data, 0, trainer);
  patch.connect(trainer, 0, rnn);
  Random random(1);
  std::vector<float> bits(300);
  for (float& bit : bits) bit = random.below(2);
  for (int at = 3; at < 250; ++at) data.send(formatted("add {} {}", bits[at], bits[at - 3]));
  data.send("bang");
  rnn.send("wait");
  for (int at = 250; at < 300; ++at) {
    const float echo = rnn.ask(formatted("{}", bits[at]))[0];
    if (at >= 255) BOOST_TEST(std::abs(echo - bits[at - 3]) < 0.2F);
  }
}

BOOST_AUTO_TEST_CASE(gain_leads_from_a_fixed_point_to_chaos) {
  Patch patch;
  auto& rnn = patch.add("glia.rnn -cell elman 1 64 1");
  const auto valuesAfter = [&](const std::string& start) {
    rnn.send(start);
    bangs(rnn, 300);
    std::set<long> values;
    for (int at = 0; at < 100; ++at) values.insert(std::lround(1e4 * rnn.ask("bang")[0]));
    return values;
  };
  BOOST_TEST(valuesAfter("gain 0.3").size() == 1U);
  const auto wild = valuesAfter("gain 4, reset, 0.1");
  BOOST_TEST(wild.size() > 90U);
  BOOST_TEST((wild != valuesAfter("reset, 0.10001")));
}

BOOST_AUTO_TEST_CASE(glide_eases_from_the_old_answer_to_the_new) {
  Patch patch;
  auto& rnn = patch.add("glia.rnn -gain 0 -cell elman -glide 100 1 4 1");
  const float before = rnn.ask("1")[0];
  rnn.send("damage 1");
  BOOST_TEST(rnn.ask("1")[0] == before);
  advance(48);
  BOOST_TEST(std::abs(rnn.ask("1")[0] / before - 0.5F) < 0.05F);
  advance(60);
  BOOST_TEST(rnn.ask("1")[0] == 0);
}

BOOST_AUTO_TEST_CASE(each_mistake_gives_one_error_and_loses_nothing) {
  Patch patch;
  auto& rnn = patch.add("glia.rnn 2 8 2");
  rnn.send("add 1 2");
  addArray(patch, "short", {1, 2});
  addArray(patch, "long", {1, 2, 3});
  const std::pair<const char*, const char*> mistakes[] = {{"add 1 2 3", "3 values for 2 inputs"},
                                                          {"1", "1 values for 2 inputs"},
                                                          {"sequence 1 2 3", "rows of 2"},
                                                          {"sequence 1 2 3 a", "'a'"},
                                                          {"cell tree", "elman"},
                                                          {"capture short long", "3 points"},
                                                          {"capture short absent", "absent"},
                                                          {"network 1 2 3", "not a Glia model"}};
  for (const auto& mistake : mistakes) {
    rnn.send(mistake.first);
    BOOST_TEST(contains(onlyError(), mistake.second));
  }
  rnn.send("info");
  BOOST_TEST(rnn.status.has("rows 1"));
  rnn.send("clear, train, wait");
  BOOST_TEST(contains(onlyError(), "no examples"));
  BOOST_TEST(rnn.status.has("failed train"));
}

BOOST_AUTO_TEST_SUITE_END()
