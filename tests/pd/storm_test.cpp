// Every message of every object, with good and bad arguments, in every state. The tables drive it.
// GLIA_STORM_MESSAGES and GLIA_STORM_SEED set the length and the seed of the storm.
#include <cmath>
#include <cstdlib>
#include <map>
#include <sstream>

#include "core/formats/file.h"
#include "core/math/random.h"
#include "tests/support/examples.h"
#include "tests/support/pd_checks.h"
#include "tests/support/program.h"

#ifdef __SANITIZE_ADDRESS__
#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>

// Pd never frees the stub of a canvas that held an array or a text. All else of Pd's still counts.
extern "C" [[gnu::visibility("default")]] t_gstub* gstub_new(t_glist* canvas, t_array* array) {
  static const auto make = reinterpret_cast<decltype(&gstub_new)>(dlsym(RTLD_NEXT, "gstub_new"));
  t_gstub* stub = make(canvas, array);
  __lsan_ignore_object(stub);
  return stub;
}
#endif

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(storm)

namespace {

int fromEnvironment(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text ? std::stoi(text) : otherwise;
}

// How often the boxes were seen to be in each state.
using States = std::map<std::string, int>;

class Storm {
 public:
  Storm(Random& random, States& states) : random_(random), states_(states) {
    for (int count = 0; count < 6; ++count) boxes_.push_back(newBox());
  }

  void blow(int messages) {
    for (int sent = 1; sent <= messages; ++sent) {
      Live& live = pick(boxes_);
      sendSomething(live);
      if (random_.chance(0.05F)) makeSound(random_.chance(0.02F) ? 100 : 1);
      if (random_.chance(0.01F)) disturb(live);
      if (sent % 100 == 0) checkOutlets();
    }
    // Half of the patches close with their jobs still running.
    if (random_.chance(0.5F)) cancelAll();
  }

 private:
  struct Live {
    const pd::ObjectClass* type;
    TestBox* box;
  };

  auto pick(auto& items) -> decltype(items[0]) { return items[random_.below(std::size(items))]; }

  Live newBox() {
    const auto& type = pick(pd::catalog());
    // Saving a music model in the patch takes as long as ten thousand messages.
    const bool keeps = random_.chance(type.name == "glia.music" ? 0.03F : 0.5F);
    TestBox& box = patch_.add(boxText(type, keeps ? "-k" : ""));
    if (type.name.ends_with('~')) {
      patch_.connect(input_, 0, box);
      patch_.connect(box, 0, output_);
    }
    return {&type, &box};
  }

  std::string junk() {
    static constexpr std::array words{"0",       "1",          "2",        "3",        "-1",
                                      "0.5",     "10",         "60",       "127",      "1000",
                                      "1e-30",   "-1e+30",     "1e+09",    "a",        "b",
                                      "example", "examples",   "teacher",  "tunes",    "net",
                                      "first",   "model.glia", "tune.mid", "rows.csv", "out.pd"};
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
    if (name == "wait") {
      // It would rightly block for `epochs 1e+09`, and cancelling too often leaves nothing
      // training.
      if (random_.chance(0.9F)) return sendSomething(live);
      cancelAll();
    }
    if (random_.chance(0.01F)) {
      const std::array numbers{NAN, INFINITY, 1.0F};
      return sendTo(live.box->name, name.c_str(), std::span(numbers).subspan(random_.below(2)));
    }
    const bool aside = (takes(*live.type, "threshold") || takes(*live.type, "tap")) &&
                       name == "list" && random_.chance(0.2F);
    if (aside) return patch_.sendToInlet(*live.box, 1, name + argumentsFor(message));
    live.box->send(name + argumentsFor(message));
  }

  void makeSound(double milliseconds) {
    static constexpr std::array samples{0.0F, 0.5F, -1.0F, 1e-40F, 3e38F, INFINITY, NAN};
    bool finite = true;
    bool sounds = false;
    for (const float sample : render(milliseconds, std::array{pick(samples), pick(samples)})) {
      finite &= std::isfinite(sample);
      sounds |= sample != 0;
    }
    BOOST_TEST_REQUIRE(finite);
    states_["sounding"] += sounds ? 1 : 0;
  }

  void disturb(Live& live) {
    const int what = random_.below(20);
    if (what < 4) {
      patch_.remove(*live.box);
      live = newBox();
    } else if (what < 13) {
      const Live& other = random_.chance(0.5F) ? live : pick(boxes_);
      const int outlet = live.type->name.ends_with('~') ? 1 : random_.below(2);
      patch_.connect(*live.box, outlet, *other.box);
    } else if (what < 16) {
      moveFurniture(random_.below(random_.chance(0.5F) ? 5 : furniture.size()));
    } else if (what < 19) {
      // An epoch of music takes as long as a thousand messages.
      if (!takes(*live.type, "trainer") || (takes(*live.type, "density") && random_.chance(0.8F)))
        return;
      cancelAll();
      live.box->send("defaults, epochs 1, train, wait");
    } else if (random_.chance(0.5F)) {
      takeErrors();
      patch_.reopen();
      for (const auto& error : takeErrors()) BOOST_TEST(!contains(error, "cannot restore"), error);
    }
  }

  // Deletes a source, a trainer, a network or an array that others may be using, or brings it back.
  void moveFurniture(int piece) {
    if (furniture_[piece]) {
      patch_.remove(*std::exchange(furniture_[piece], nullptr));
    } else {
      furniture_[piece] = &addFurniture(patch_, furniture[piece]);
    }
  }

  // A source's waiting jobs can start networks, so the sources come to rest first.
  void cancelAll() {
    for (const Live& live : boxes_) {
      if (!takes(*live.type, "data")) live.box->send("cancel, wait");
    }
    for (const Live& live : boxes_) live.box->send("cancel");
  }

  void checkOutlets() {
    bool finite = true;
    for (const Live& live : boxes_) {
      for (Listener* outlet : {&live.box->results, &live.box->status}) {
        for (const Heard& heard : std::exchange(outlet->heard, {})) {
          for (const float number : heard.numbers) finite &= std::isfinite(number);
          ++states_[heard.tag == "done" || heard.tag == "failed" ? heard.text : heard.tag];
        }
      }
    }
    BOOST_TEST_REQUIRE(finite);
    for (const std::string& error : takeErrors()) {
      for (const char* state : {"feeds back", "is gone"})
        states_[state] += error.find(state) != error.npos ? 1 : 0;
    }
  }

  Random& random_;
  States& states_;
  ScratchFolder folder_;
  // Without -path, which Pd itself leaks.
  Patch patch_{folder_.write("test.pd", "#N canvas 0 0 600 400 12;\n#X declare -lib glia;\n")};
  std::vector<TestBox*> furniture_ = furnish(patch_);
  TestBox& input_ = patch_.add("adc~ 1");
  TestBox& output_ = patch_.add("dac~ 1");
  std::vector<Live> boxes_;
};

}  // namespace

BOOST_AUTO_TEST_CASE(a_storm_of_messages_leaves_pd_standing) {
  constexpr int messagesInAPatch = 2000;
  Random random(fromEnvironment("GLIA_STORM_SEED", 1));
  States states;
  for (int left = fromEnvironment("GLIA_STORM_MESSAGES", 100'000); left > 0;
       left -= messagesInAPatch) {
    Storm(random, states).blow(messagesInAPatch);
  }
  for (const char* state : {"done train", "failed train", "done read", "failed read", "done write",
                            "playing", "sounding", "rule", "feeds back", "is gone"}) {
    BOOST_TEST_MESSAGE(state << ": " << states[state]);
    BOOST_TEST(states[state] > 0, "the storm never reached: " << state);
  }
}

BOOST_AUTO_TEST_CASE(pd_quits_whatever_its_objects_are_doing) {
  const ScratchFolder folder;
  copyTuneTo(folder.path());
  for (const auto& type : pd::catalog()) {
    std::vector<std::string> boxes{boxText(type, "-name example")};
    for (const Furniture& piece : furniture) boxes.emplace_back(piece.box);
    std::string messages = "glia.example info";
    for (const auto& message : type.table.messages) {
      if (message.name != "wait") messages += ", " + exampleOf(message);
    }
    if (takes(type, "trainer"))
      messages += ", defaults, epochs 1e+09, patience 0, data tunes, data examples";
    if (takes(type, "play")) messages += ", mode free, play";
    for (const int milliseconds : {0, 300}) {
      const std::vector<std::string> script{"pd dsp 1", "glia.examples builtin xor",
                                            "glia.tunes read tune.mid, wait", messages};
      const Run pd = runPd({folder.write("quit.pd", scriptPatch(boxes, script, milliseconds))});
      BOOST_TEST((pd.status == 0 && !contains(pd.errors, "couldn't create")),
                 type.name << ": " << pd.errors);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_write_that_is_under_way_when_pd_quits_reaches_the_disk) {
  const ScratchFolder folder;
  const std::string patch =
      scriptPatch({"glia.mlp -name slow -epochs 1e+09 -pace 1 2 4 1", "glia.mlp -name saved 2 4 1"},
                  {"glia.slow add 0 1 1, add 1 1 0, train", "glia.saved write m.glia"});
  const Run pd = runPd({folder.write("quit.pd", patch)});
  BOOST_TEST(pd.status == 0, pd.errors);
  BOOST_TEST(readFile(folder / "m.glia").starts_with("GLIA"));
}

BOOST_AUTO_TEST_SUITE_END()
