// What users have stored: it opens in every later version, a failed write leaves it whole, and no
// change to a file's bytes gets past its parser.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <map>
#include <sstream>

#include "core/formats/file.h"
#include "core/formats/model_file.h"
#include "core/math/random.h"
#include "tests/fuzz/parsers.h"
#include "tests/support/checks.h"
#include "tests/support/examples.h"
#include "tests/support/pd_host.h"
#include "tests/support/program.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(stored)

namespace {

namespace fs = std::filesystem;

// A line of answers.txt: what the object of that kind said when its fixtures were made.
struct Answer {
  std::string kind, question, tag, text;
};

std::vector<Answer> answersIn(const fs::path& fixtures) {
  std::vector<Answer> answers;
  std::istringstream lines(readFile(fixtures / "answers.txt"));
  for (Answer next; std::getline(lines, next.kind, '|');) {
    std::getline(lines, next.question, '|');
    std::getline(lines, next.tag, '|');
    std::getline(lines, next.text);
    answers.push_back(next);
  }
  return answers;
}

// Numbers may differ in their last digits, since the kernels differ between processors.
void checkAnswer(const Answer& answer) {
  const std::string address = "glia." + answer.kind;
  const Listener outlet(address + (answer.tag.empty() ? ".results" : ".status"));
  sendTo(address, "wait, " + answer.question + ", wait");
  BOOST_TEST_CONTEXT(answer.kind << ": " << outlet.last(answer.tag).text) {
    std::istringstream wanted(answer.text);
    std::istringstream got(outlet.last(answer.tag).text.substr(answer.tag.size()));
    for (std::string word, said; wanted >> word;) {
      BOOST_TEST_REQUIRE(static_cast<bool>(got >> said));
      BOOST_TEST((said == word || std::abs(std::stod(said) - std::stod(word)) < 1e-4));
    }
  }
}

std::string mutated(std::string bytes, Random& random) {
  static constexpr std::string_view awkward{"\0\1\x7F\x80\xFF\"\\,;\n[{9-e.", 16};
  do {
    const size_t at = random.below(bytes.size());
    const int change = random.below(8);
    if (change < 3) bytes[at] = awkward[random.below(awkward.size())];
    if (change == 3 || change == 4) bytes[at] ^= static_cast<char>(1 << random.below(8));
    if (change == 5)
      bytes.insert(at, bytes.substr(random.below(bytes.size()), 1 + random.below(8)));
    if (change == 6) bytes.erase(at, 1 + random.below(8));
    if (change == 7 && random.chance(0.3F)) bytes.resize(at);
  } while (!bytes.empty() && random.chance(0.4F));
  return bytes;
}

// With one number, somewhere in it, set to an awkward value.
Record withAwkwardNumber(Record record, Random& random) {
  static constexpr std::array awkward{0.0, 1.0, -1.0, 2.0, 0.5, 1e-38, 1000.0, 3e9, -3e38, 3e38};
  if (record.fields().empty()) return record;
  Record::Field field = record.fields()[random.below(record.fields().size())];
  std::visit(
      [&]<typename Item>(std::vector<Item>& items) {
        if (items.empty()) return;
        Item& item = items[random.below(items.size())];
        if constexpr (std::is_arithmetic_v<Item>) item = awkward[random.below(awkward.size())];
        if constexpr (std::is_same_v<Item, Record>) item = withAwkwardNumber(item, random);
      },
      field.value);
  return record.set(field.name, field.value);
}

// What each box with -k keeps in a patch, by the text of the box.
std::map<std::string, Record> keptIn(const fs::path& patch) {
  std::map<std::string, Record> kept;
  std::istringstream lines(readFile(patch));
  std::string box, bytes;
  for (std::string line; std::getline(lines >> std::ws, line, ';');) {
    if (line.starts_with("#X obj")) box = line.substr(std::min(line.find("glia."), line.size()));
    std::istringstream words(line.substr(line.starts_with("#A words") ? 8 : line.size()));
    for (int word = 0; words >> word;)
      bytes += {static_cast<char>(word), static_cast<char>(word >> 8)};
    if (line == "#A end 1") bytes.pop_back();
    if (line.starts_with("#A end")) kept[box] = decodeRecord(std::exchange(bytes, ""));
  }
  return kept;
}

// To the box that was made last, as a patch that loads would.
void sendKeptState(const Record& state) {
  const std::string bytes = encodeRecord(state);
  std::vector<float> words;
  for (size_t at = 0; at < bytes.size(); at += 2)
    words.push_back(static_cast<uint8_t>(bytes[at]) | static_cast<uint8_t>(bytes[at + 1]) << 8);
  sendTo("#A", "words", words);
  sendTo("#A", formatted("end {}", bytes.size() % 2));
}

// The status of a child process that runs `action`, and is killed after `microseconds` if given.
int inChild(auto&& action, int microseconds = 0) {
  const pid_t child = fork();
  if (child == 0) _exit(errorOf(action).empty() ? 0 : 1);
  if (microseconds > 0) {
    usleep(microseconds);
    kill(child, SIGKILL);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace

BOOST_AUTO_TEST_CASE(models_and_patches_of_every_format_version_answer_as_they_did) {
  for (const auto& version : fs::directory_iterator(sourceFolder() / "tests/fixtures")) {
    const fs::path& fixtures = version.path();
    const auto answers = answersIn(fixtures);
    BOOST_TEST(answers.size() > 8U);
    {
      const Patch kept(fixtures / "kept.pd");
      for (const Answer& answer : answers) checkAnswer(answer);
      BOOST_TEST(takeErrors().empty());
    }
    const Patch empty(fixtures / "empty.pd");
    for (const Answer& answer : answers) {
      if (!fs::exists(fixtures / (answer.kind + ".glia"))) continue;
      sendTo("glia." + answer.kind, "read " + answer.kind + ".glia");
      checkAnswer(answer);
    }
    BOOST_TEST(takeErrors().empty());
  }
}

BOOST_AUTO_TEST_CASE(a_changed_model_with_a_good_checksum_is_refused_or_answers) {
  const fs::path fixtures = sourceFolder() / "tests/fixtures/format-1";
  const ScratchFolder folder;
  const Patch empty(fixtures / "empty.pd");
  Random random(1);
  for (const Answer& answer : answersIn(fixtures)) {
    const fs::path model = fixtures / (answer.kind + ".glia");
    if (!fs::exists(model) || answer.kind == "music") continue;
    const Listener status("glia." + answer.kind + ".status");
    constexpr int tries = 100;
    for (int count = 0; count < tries; ++count) {
      const std::string path =
          folder.write("m.glia", withNewChecksum(mutated(readFile(model), random)));
      sendTo("glia." + answer.kind,
             formatted("read {}, wait, {}, info", escaped(path), answer.question));
    }
    BOOST_TEST(status.count("done") + status.count("failed") == tries);
    BOOST_TEST(status.count("done") > 0);
  }
}

BOOST_AUTO_TEST_CASE(changed_kept_state_is_refused_or_takes_every_message) {
  Random random(1);
  int refused = 0;
  int taken = 0;
  for (const auto& [text, state] : keptIn(sourceFolder() / "tests/fixtures/format-1/kept.pd")) {
    const auto type =
        std::ranges::find(pd::catalog(), text.substr(0, text.find(' ')), &pd::ObjectClass::name);
    Patch patch;
    for (int count = 0; count < 60; ++count) {
      auto& box = patch.add(text);
      takeErrors();
      sendKeptState(withAwkwardNumber(state, random));
      ++(takeErrors().empty() ? taken : refused);
      for (const auto& message : type->table.messages) {
        if (message.name != "wait" && message.name != "write") box.send(exampleOf(message));
      }
      box.send("cancel, wait");
      advance(3);
      patch.remove(box);
    }
  }
  BOOST_TEST(refused > 50);
  BOOST_TEST(taken > 50);
}

BOOST_AUTO_TEST_CASE(every_parser_refuses_changed_bytes_or_gives_something_sound) {
  for (const Parser& parser : parsers()) {
    BOOST_TEST_CONTEXT(parser.name) {
      Random random(1);
      int refused = 0;
      for (const std::string& sample : parser.samples) {
        BOOST_TEST(errorOf([&] { parser.parse(sample); }) == "");
        for (int count = 0; count < 1500; ++count) {
          refused += errorOf([&] { parser.parse(mutated(sample, random)); }).empty() ? 0 : 1;
        }
      }
      BOOST_TEST(refused > 0);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_full_disk_or_a_locked_folder_leaves_the_earlier_file_whole) {
  const ScratchFolder folder;
  const std::string path = folder.write("m.glia", "earlier");
  const auto withoutRoom = [&] {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit room{4096, 4096};
    setrlimit(RLIMIT_FSIZE, &room);
    writeFile(path, std::string(100'000, 'x'));
  };
  const auto withoutRights = [&] {
    constexpr uid_t nobody = 65'534;
    if (geteuid() == 0 && setuid(nobody) != 0) return;  // root may write anywhere
    writeFile(path, "later");
  };
  BOOST_TEST(inChild(withoutRoom) == 1);
  fs::permissions(folder.path(), fs::perms::owner_write, fs::perm_options::remove);
  BOOST_TEST(inChild(withoutRights) == 1);
  fs::permissions(folder.path(), fs::perms::owner_write, fs::perm_options::add);
  BOOST_TEST(readFile(path) == "earlier");
  BOOST_TEST(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

BOOST_AUTO_TEST_CASE(a_read_only_file_is_not_replaced) {
  const ScratchFolder folder;
  const std::string path = folder.write("m.glia", "earlier");
  fs::permissions(path, fs::perms::owner_read);
  BOOST_TEST(contains(errorOf([&] { writeFile(path, "later"); }), "read-only"));
  BOOST_TEST(readFile(path) == "earlier");
}

BOOST_AUTO_TEST_CASE(the_program_misses_a_folder_before_it_trains) {
  const ScratchFolder folder;
  const Run refused = runGlia({"train", folder.write("t.csv", "0,1\n1,0\n"), "--epochs",
                               "2000000000", "-o", folder / "missing/m.glia"});
  BOOST_TEST(refused.status != 0);
  BOOST_TEST(contains(refused.errors, "missing/m.glia: there is no such folder"));
}

BOOST_AUTO_TEST_CASE(a_kill_during_a_write_leaves_one_whole_file_or_the_other) {
  const ScratchFolder folder;
  const std::string earlier(1'000'000, 'a');
  const std::string later(2'000'000, 'b');
  const std::string path = folder.write("m.glia", earlier);
  for (int moment = 1; moment <= 20; ++moment) {
    const auto writeForEver = [&] {
      for (;;) writeFile(path, later);
    };
    BOOST_TEST(inChild(writeForEver, 300 * moment) == -1);
    const std::string found = readFile(path);
    BOOST_TEST((found == earlier || found == later));
  }
}

BOOST_AUTO_TEST_SUITE_END()
