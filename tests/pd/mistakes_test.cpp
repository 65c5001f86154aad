// The ordinary mistakes, made with every object that allows them. The message tables drive it.
#include <sstream>

#include "core/formats/file.h"
#include "tests/support/examples.h"
#include "tests/support/pd_checks.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(mistakes)

namespace {

bool startsAsNumber(std::string_view word) { return word.find_first_of("-0123456789") == 0; }

// A box of each kind of network, with a neuron beside it for a circuit to train.
void forEachNetwork(auto&& check) {
  for (const auto& type : pd::catalog()) {
    if (!takes(type, "trainer")) continue;
    BOOST_TEST_INFO_SCOPE(type.name);
    Patch patch;
    patch.add("glia.neuron -activation sigmoid 2");
    check(patch, patch.add(boxText(type)), type);
  }
}

std::string exampleFor(const pd::ObjectClass& type, std::string_view message) {
  return exampleOf(*std::ranges::find(type.table.messages, message, &pd::Message::name));
}

}  // namespace

BOOST_AUTO_TEST_CASE(every_example_has_the_arguments_that_its_message_wants) {
  for (const auto& type : pd::catalog()) {
    Patch patch;
    furnish(patch);
    auto& box = patch.add(boxText(type));
    for (const auto& message : type.table.messages) {
      box.send(exampleOf(message) + ", cancel, wait");
      for (const auto& error : takeErrors()) BOOST_TEST(!contains(error, "(usage:"), error);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_missing_or_extra_argument_gives_one_error) {
  for (const auto& type : pd::catalog()) {
    Patch patch;
    auto& box = patch.add(boxText(type));
    for (const auto& message : type.table.messages) {
      if (message.least != message.most || message.name == "bang") continue;
      box.send(formatted("{} {} 7", message.name, message.example));
      BOOST_TEST(takeErrors().size() == 1U, type.name << ": extra for " << message.name);
      if (message.least == 0 || message.name == "list") continue;
      box.send(std::string(message.name));
      BOOST_TEST(takeErrors().size() == 1U, type.name << ": none for " << message.name);
    }
  }
}

BOOST_AUTO_TEST_CASE(every_setting_is_a_flag) {
  for (const auto& type : pd::catalog()) {
    Patch patch;
    furnish(patch);
    for (const auto& message : type.table.messages) {
      if (!message.isSetting) continue;
      const auto text = formatted("{} -{} {}", boxText(type), message.name, message.example);
      BOOST_TEST(errorOf([&] { patch.remove(patch.add(text)); }) == "");
      takeErrors();
    }
  }
}

BOOST_AUTO_TEST_CASE(a_word_swapped_with_a_number_or_put_in_its_place_gives_one_error) {
  for (const auto& type : pd::catalog()) {
    Patch patch;
    furnish(patch);
    auto& box = patch.add(boxText(type));
    for (const auto& message : type.table.messages) {
      std::istringstream example{std::string(message.example)};
      std::string first, second, rest;
      example >> first >> second;
      std::getline(example, rest);
      // A key and a pen may be words or numbers.
      const bool mixed = !second.empty() && startsAsNumber(first) != startsAsNumber(second) &&
                         message.name != "key";
      const bool wantsNumber =
          startsAsNumber(first) && message.most != pd::unbounded && message.name != "pen";
      if (!mixed && !wantsNumber) continue;
      box.send(formatted("{} {} {} {}, wait", message.name, mixed ? second : "zzz",
                         mixed ? first : second, rest));
      BOOST_TEST(takeErrors().size() == 1U, type.name << ": " << message.name);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_name_that_nothing_has_gives_one_error) {
  int tried = 0;
  for (const auto& type : pd::catalog()) {
    Patch patch;
    auto& box = patch.add(boxText(type));
    box.send(takes(type, "fromtext") ? "add 0 1 1" : "info");
    for (const auto& message : type.table.messages) {
      const bool names = contains(message.usage, "array") || contains(message.usage, "<text>") ||
                         contains(message.usage, "<source>") || message.name == "trainer";
      if (!names || message.example.empty()) continue;
      BOOST_TEST_INFO_SCOPE(type.name);
      expectOneError(box, exampleOf(message) + ", wait", "named '");
      ++tried;
    }
  }
  BOOST_TEST(tried > 20);
}

BOOST_AUTO_TEST_CASE(training_without_examples_fails_and_is_never_done) {
  forEachNetwork([](Patch&, TestBox& network, const pd::ObjectClass&) {
    expectOneError(network, "train, wait", "there are no ");
    BOOST_TEST(network.status.has("failed train"));
    BOOST_TEST(network.status.count("done") == 0);
  });
}

BOOST_AUTO_TEST_CASE(a_network_can_be_used_and_deleted_while_it_trains) {
  forEachNetwork([](Patch& patch, TestBox& network, const pd::ObjectClass& type) {
    const std::string add = exampleFor(type, "add");
    network.send(formatted("wait, {0}, {0}, write m.glia, wait", add));
    network.status.heard.clear();
    network.send(
        formatted("epochs 1e+09, patience 0, pace 1000, train, train, {}, {}, clear, read m.glia",
                  add, exampleFor(type, "list")));
    patch.remove(network);
    advance(20);
    BOOST_TEST(network.status.count("done") == 0);
    expectNoErrors();
  });
}

BOOST_AUTO_TEST_CASE(an_empty_cut_or_foreign_file_gives_one_error_and_then_silence) {
  const std::string model = readFile(sourceFolder() / "tests/fixtures/format-1/rnn.glia");
  for (const auto& type : pd::catalog()) {
    if (!takes(type, "read")) continue;
    BOOST_TEST_INFO_SCOPE(type.name);
    Patch patch;
    sendTo("pd", "dsp 0");
    auto& box = patch.add(boxText(type));
    if (type.name.ends_with('~')) patch.connect(box, 0, patch.add("dac~ 1"));
    for (const std::string& bytes :
         {std::string(), model.substr(0, model.size() / 2), std::string("RIFF\0\0\0\0WAVE", 12)}) {
      writeFile(patch.folder() / "bad", bytes);
      expectOneError(box, "read bad, wait", "bad: ");
    }
    BOOST_TEST(box.status.count("failed") == 3);
    sendTo("pd", "dsp 1");
    BOOST_TEST(std::ranges::count(render(4), 0.0F) == 3 * Patch::blockSize);
    expectNoErrors();
  }
}

BOOST_AUTO_TEST_SUITE_END()
