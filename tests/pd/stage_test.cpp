// Every message of every object, with good and bad arguments, in every state. The tables drive it.
// GLIA_STORM_MESSAGES and GLIA_STORM_SEED set the length and the seed of the storm.
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "core/formats/file.h"
#include "core/math/random.h"
#include "externals/objects/catalog.h"
#include "tests/support/checks.h"
#include "tests/support/pd_host.h"
#include "tests/support/program.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(stage)

namespace {

std::string boxText(const pd::ObjectClass& type, std::string_view flags = "") {
  return formatted("{} {} {}", type.name, flags, type.example);
}

// The names and files that the tables' examples use.
void furnish(Patch& patch) {
  patch.add("glia.data -name examples").send("builtin xor, write table.csv, wait");
  patch.add("glia.train -name teacher -epochs 3");
  std::filesystem::copy(sourceFolder() / "patches/tunes/greensleeves.mid",
                        patch.folder() / "tune.mid");
  takeErrors();
}

int fromEnvironment(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text ? std::stoi(text) : otherwise;
}

class Storm {
 public:
  explicit Storm(Random& random) : random_(random) {
    furnish(patch_);
    for (int count = 0; count < 6; ++count) boxes_.push_back(newBox());
  }

  void blow(int messages) {
    for (int sent = 0; sent < messages; ++sent) {
      Live& live = pick(boxes_);
      sendSomething(live);
      if (random_.chance(0.05F)) advance(random_.chance(0.02F) ? 100 : 1);
      if (random_.chance(0.01F)) disturb(live);
      if (sent % 100 == 99) checkOutlets();
    }
    checkOutlets();
    // Half of the patches close with their jobs still running.
    if (random_.chance(0.5F)) settle();
  }

 private:
  struct Live {
    const pd::ObjectClass* type;
    TestBox* box;
  };

  auto pick(auto& items) -> decltype(items[0]) { return items[random_.below(std::size(items))]; }

  Live newBox() {
    const auto& type = pick(pd::catalog());
    return {&type, &patch_.add(boxText(type, random_.chance(0.5F) ? "-k" : ""))};
  }

  std::string junk() {
    static constexpr std::array words{
        "0",        "1",       "2",          "3",        "-1",        "0.5",    "10", "60",
        "127",      "1000",    "1e-30",      "-1e+30",   "1e+09",     "a",      "b",  "example",
        "examples", "teacher", "model.glia", "tune.mid", "table.csv", "test.pd"};
    return pick(words);
  }

  // The example, another of the usage's words, or either with arguments changed, cut or added.
  std::string argumentsFor(const pd::Message& message) {
    std::vector<std::string> words;
    const bool choose = contains(message.usage, "|") && random_.chance(0.7F);
    std::istringstream text{std::string(choose ? message.usage : message.example)};
    for (std::string word; std::getline(text, word, choose ? '|' : ' ');) words.push_back(word);
    if (choose) words = {pick(words)};
    while (random_.chance(0.45F)) {
      const int change = words.empty() ? 0 : random_.below(5);
      if (change == 0) words.push_back(junk());
      if (change == 1) words.pop_back();
      if (change == 2) random_.shuffle(words);
      if (change > 2) pick(words) = junk();
    }
    std::string arguments;
    for (const auto& word : words) arguments.append(" ").append(word);
    return arguments;
  }

  void sendSomething(const Live& live) {
    const auto& messages = live.type->table.messages;
    // An object's own messages come first in its table, and deserve the most tries.
    const auto& message = messages[random_.below(1 + random_.below(messages.size()))];
    const std::string name(message.name);
    if (name == "wait") return;  // it would rightly block for `epochs 1e+09`; settle() sends it
    if (random_.chance(0.01F)) {
      const std::array numbers{NAN, INFINITY, 1.0F};
      return sendTo(live.box->name, name.c_str(), std::span(numbers).subspan(random_.below(2)));
    }
    live.box->send(name + argumentsFor(message));
  }

  void disturb(Live& live) {
    const int what = random_.below(10);
    if (what < 2) {
      patch_.remove(*live.box);
      live = newBox();
    } else if (what < 7) {
      const Live& other = random_.chance(0.5F) ? live : pick(boxes_);
      const int outlet = live.type->name.ends_with('~') ? 1 : random_.below(2);
      patch_.connect(*live.box, outlet, *other.box);
    } else if (what < 9) {
      settle();
    } else if (random_.chance(0.3F)) {
      takeErrors();
      patch_.reopen();
      for (const auto& error : takeErrors()) BOOST_TEST(!contains(error, "cannot restore"), error);
    }
  }

  void settle() {
    for (int round = 0; round < 2; ++round) {
      for (const Live& live : boxes_) live.box->send("cancel");
      advance(3);
    }
  }

  void checkOutlets() {
    bool finite = true;
    for (const Live& live : boxes_) {
      for (Listener* outlet : {&live.box->results, &live.box->status}) {
        for (const Heard& heard : std::exchange(outlet->heard, {})) {
          for (const float number : heard.numbers) finite &= std::isfinite(number);
        }
      }
    }
    BOOST_TEST_REQUIRE(finite);
    takeErrors();
  }

  Random& random_;
  ScratchFolder folder_;
  // Without -path, which Pd itself leaks.
  Patch patch_{folder_.write("test.pd", "#N canvas 0 0 600 400 12;\n#X declare -lib glia;\n")};
  std::vector<Live> boxes_;
};

}  // namespace

BOOST_AUTO_TEST_CASE(every_example_has_the_arguments_that_its_message_wants) {
  for (const auto& type : pd::catalog()) {
    Patch patch;
    furnish(patch);
    auto& box = patch.add(boxText(type));
    for (const auto& message : type.table.messages) {
      box.send(formatted("{} {}, cancel, wait", message.name, message.example));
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

BOOST_AUTO_TEST_CASE(a_storm_of_messages_leaves_pd_standing) {
  constexpr int messagesInAPatch = 2000;
  Random random(fromEnvironment("GLIA_STORM_SEED", 1));
  for (int left = fromEnvironment("GLIA_STORM_MESSAGES", 40'000); left > 0;
       left -= messagesInAPatch) {
    Storm(random).blow(messagesInAPatch);
  }
}

BOOST_AUTO_TEST_CASE(pd_quits_while_networks_train_and_a_write_is_under_way) {
  const ScratchFolder folder;
  const auto patch = folder.write("quit.pd", R"(#N canvas 0 0 400 300 12;
#X declare -path glia -lib glia;
#X obj 0 0 glia.mlp -name slow -epochs 1e+09 -patience 0 -pace 1 2 4 1;
#X obj 0 0 glia.mlp -name saved 2 4 1;
#X obj 0 0 loadbang;
#X msg 0 0 \; glia.slow add 0 1 1 \, add 1 1 0 \, train \; glia.saved write m.glia \; pd quit;
#X connect 2 0 3 0;
)");
  const Run pd =
      run({"timeout", "60", "pd", "-batch", "-nrt", "-noprefs", "-path", buildFolder(), patch});
  BOOST_TEST(pd.status == 0, pd.errors);
  BOOST_TEST(readFile(folder / "m.glia").starts_with("GLIA"));
}

BOOST_AUTO_TEST_SUITE_END()
