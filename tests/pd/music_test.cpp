// [glia.music] in Pd. tests/core/player_test.cpp has the details of each mode.
#include <algorithm>
#include <set>

#include "core/formats/file.h"
#include "core/math/random.h"
#include "core/names.h"
#include "tests/support/checks.h"
#include "tests/support/pd_host.h"
#include "tests/support/program.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(music)

const std::string tunes = escaped((sourceFolder() / "patches/tunes").string());

std::vector<Heard> onsetsIn(const std::vector<Heard>& notes) {
  std::vector<Heard> onsets;
  for (const Heard& note : notes) {
    if (note.numbers.at(1) > 0) onsets.push_back(note);
  }
  return onsets;
}

// Also checks that each key's note-ons and note-offs alternate.
size_t soundingAfter(const std::vector<Heard>& notes) {
  std::set<std::pair<float, float>> keys;
  int faults = 0;
  for (const Heard& note : notes) {
    const std::pair key(note.numbers.at(0), note.numbers.at(2));
    faults += note.numbers[1] > 0 ? !keys.insert(key).second : keys.erase(key) == 0;
  }
  BOOST_TEST(faults == 0);
  return keys.size();
}

void playUntilSounding(TestBox& player) {
  player.send("play");
  advance(2000);
  for (int tries = 0; soundingAfter(player.results.heard) == 0; ++tries) {
    BOOST_REQUIRE(tries < 100);
    advance(30);
  }
}

// Five seconds of it, from a seed.
std::string performance(TestBox& player) {
  player.results.heard.clear();
  player.send("seed 5, play");
  advance(5100);
  player.send("stop");
  std::string text;
  for (const Heard& note : onsetsIn(player.results.heard)) text += note.text + ";";
  return text;
}

void playPhrase(const TestBox& player, const std::vector<int>& pitches, double gap = 400) {
  for (const int pitch : pitches) {
    player.send(formatted("{} 90", pitch));
    advance(0.9 * gap);
    player.send(formatted("{} 0", pitch));
    advance(0.1 * gap);
  }
}

const std::vector<int> gMajorPhrase = {67, 69, 71, 72, 74, 76, 74, 71, 72, 69, 66, 67};

BOOST_AUTO_TEST_CASE(it_learns_a_folder_while_it_plays_and_the_model_comes_back_exactly) {
  Patch patch;
  auto& source = patch.add("glia.midi");
  auto& trainer = patch.add("glia.train -epochs 2");
  auto& player = patch.add("glia.music");
  patch.connect(source, 0, trainer);
  patch.connect(trainer, 0, player);
  const std::string shipped = performance(player);
  player.send("randomize, play");
  source.send("read " + tunes);
  BOOST_REQUIRE(advanceUntil([&] { return player.status.has("done train"); }));
  player.send("stop, write m.glia, wait");
  BOOST_TEST(soundingAfter(player.results.heard) == 0);
  const std::string trained = performance(player);
  BOOST_TEST(trained != shipped);
  auto& other = patch.add("glia.music m.glia");
  BOOST_TEST(performance(other) == trained);
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(the_patch_keeps_its_weights) {
  Patch patch;
  auto& player = patch.add("glia.music -k");
  const std::string shipped = performance(player);
  player.send("model drums, wait");
  const std::string kept = performance(player);
  patch.reopen();
  player.send("wait");
  BOOST_TEST((performance(player) == kept && kept != shipped));
}

BOOST_AUTO_TEST_CASE(a_loadbang_plays_under_batch) {
  const ScratchFolder folder;
  const Run pd = runPd(
      {folder.write("play.pd", scriptPatch({"glia.music -name band"}, {"glia.band play"}, 100))});
  BOOST_TEST(contains(pd.errors, "print: copied"));
  BOOST_TEST(!contains(pd.errors, "error"));
}

BOOST_AUTO_TEST_CASE(note_offs_reach_an_older_noteout_when_the_box_or_the_patch_goes) {
  for (const bool wholePatch : {false, true}) {
    Patch patch;
    auto& out = patch.add("noteout");
    auto& between = patch.add("list");
    auto& player = patch.add("glia.music");
    patch.connect(player, 0, between);
    patch.connect(between, 0, out);
    takeMidiOut();
    playUntilSounding(player);
    wholePatch ? patch.close() : patch.remove(player);
    const auto notes = takeMidiOut();
    BOOST_TEST(!notes.empty());
    BOOST_TEST(soundingAfter(notes) == 0);
  }
}

BOOST_AUTO_TEST_CASE(note_offs_leave_a_subpatch_that_is_deleted) {
  Patch patch;
  writeFile((patch.folder() / "band.pd").string(), R"(#N canvas 0 0 400 300 12;
#X obj 0 0 outlet;
#X obj 0 0 inlet;
#X obj 0 0 glia.music;
#X connect 1 0 2 0; #X connect 2 0 0 0;
)");
  auto& player = patch.add("band");
  playUntilSounding(player);
  patch.remove(player);
  BOOST_TEST(soundingAfter(player.results.heard) == 0);
}

BOOST_AUTO_TEST_CASE(a_stop_from_its_own_outlet_cannot_overtake_the_note_on) {
  Patch patch;
  auto& player = patch.add("glia.music -name band");
  auto& back = patch.add("r glia.band.results");
  auto& stop = patch.add("symbol stop");
  auto& bang = patch.add("t b");
  auto& trim = patch.add("list trim");
  patch.connect(back, 0, bang);
  patch.connect(bang, 0, stop);
  patch.connect(stop, 0, trim);
  patch.connect(trim, 0, player);
  player.send("play");
  advance(3000);
  BOOST_TEST(!player.results.heard.empty());
  BOOST_TEST(soundingAfter(player.results.heard) == 0);
}

BOOST_AUTO_TEST_CASE(harmonizing_itself_is_cut_short) {
  Patch patch;
  auto& player = patch.add("glia.music -mode harmonize");
  patch.connect(player, 0, player);
  player.send("72 90, stop");
  BOOST_TEST(contains(takeErrors().at(0), "feeds back"));
  BOOST_TEST(soundingAfter(player.results.heard) == 0);
}

BOOST_AUTO_TEST_CASE(a_bad_file_or_source_leaves_the_old_model_playing) {
  Patch patch;
  patch.add("glia.data -name table").send("add 0 1");
  auto& player = patch.add("glia.music");
  player.send("write whole.glia, wait");
  const std::string before = performance(player);
  const std::string whole = readFile((patch.folder() / "whole.glia").string());
  writeFile((patch.folder() / "cut.glia").string(), whole.substr(0, whole.size() / 2));
  writeFile((patch.folder() / "empty.glia").string(), "");
  for (const char* text : {"read cut.glia", "read empty.glia", "model nothing", "second cut.glia",
                           "train", "data table", "write missing/m.glia", "range 80 40", "key H",
                           "key G dorian", "quantize 5", "metre 4 3", "mode loud", "scale 0 x"}) {
    player.send(formatted("{}, wait", text));
    BOOST_TEST(takeErrors().size() == 1, text);
  }
  BOOST_TEST(!player.status.has("done train"));
  BOOST_TEST(performance(player) == before);
}

BOOST_AUTO_TEST_CASE(the_box_can_go_while_it_trains_and_plays) {
  Patch patch;
  auto& source = patch.add("glia.midi");
  auto& player = patch.add("glia.music -seconds 60");
  patch.connect(source, 0, player);
  source.send("read " + tunes + ", wait, clear");
  BOOST_REQUIRE(advanceUntil([&] { return player.status.count("loss") > 0; }));
  patch.remove(source);
  playUntilSounding(player);
  patch.remove(player);
  advance(100);
  BOOST_TEST(soundingAfter(player.results.heard) == 0);
  BOOST_TEST(!player.status.has("done train"));
}

BOOST_AUTO_TEST_CASE(it_keeps_to_range_scale_and_a_midi_clock) {
  Patch patch;
  auto& player =
      patch.add("glia.music -seed 1 -range 55 79 -scale 2 4 6 9 11 -quantize 4 -mute 10");
  player.send("clock 250");
  std::vector<double> sixteenths;
  for (int tick = 0; tick < 24 * 64; ++tick) {
    player.send("clock 248, info");
    if (tick % 6 == 0) sixteenths.push_back(player.status.last("tempo").time);
    advance(tick % 3 == 0 ? 20 : 24);
  }
  player.send("clock 252");
  BOOST_TEST(player.status.count("beat") == 64);
  BOOST_TEST(soundingAfter(player.results.heard) == 0);
  const auto onsets = onsetsIn(player.results.heard);
  BOOST_TEST(onsets.size() > 30);
  for (const Heard& note : onsets) {
    const int pitch = static_cast<int>(note.numbers[0]);
    BOOST_TEST((pitch >= 55 && pitch <= 79 && std::set{2, 4, 6, 9, 11}.contains(pitch % 12)));
    // A large first chord cannot be drawn in one block.
    BOOST_TEST((std::binary_search(sixteenths.begin(), sixteenths.end(), note.time) ||
                note.time < sixteenths[0] + 5));
  }
}

BOOST_AUTO_TEST_CASE(a_phrase_in_g_major_that_ends_on_g_ends_on_its_chord) {
  for (const char* key : {"G", "g major", "7", "67 major"}) {
    Patch patch;
    auto& player = patch.add(formatted("glia.music -mode harmonize -key {}", key));
    playPhrase(player, {67, 69, 71, 72, 74, 71, 69});
    player.results.heard.clear();
    player.send("67 90");
    std::set<int> chord{7};
    for (const Heard& note : player.results.heard)
      chord.insert(static_cast<int>(note.numbers[0]) % 12);
    BOOST_TEST(player.results.heard.size() == 3);
    BOOST_TEST(chord == (std::set{2, 7, 11}));
  }
}

BOOST_AUTO_TEST_CASE(it_learns_the_performer_and_clear_forgets) {
  Patch patch;
  auto& player = patch.add("glia.music -mode answer -seed 1");
  const auto weights = [&] {
    player.send("wait, write m.glia, wait");
    return readFile((patch.folder() / "m.glia").string());
  };
  const auto surprise = [&] {
    player.status.heard.clear();
    playPhrase(player, gMajorPhrase);
    advance(8000);
    float sum = 0;
    for (const Heard& line : player.status.heard)
      sum += line.tag == "surprise" ? line.numbers[0] : 0;
    return sum;
  };
  const std::string shipped = weights();
  const float atFirst = surprise();
  BOOST_TEST(player.status.has("key 7 major"));
  BOOST_TEST(onsetsIn(player.results.heard).size() == gMajorPhrase.size());
  BOOST_TEST((weights() != shipped));
  player.send("reset");
  BOOST_TEST(surprise() < 0.9 * atFirst);
  player.send("clear, learn 0");
  surprise();
  BOOST_TEST((weights() == shipped));
}

BOOST_AUTO_TEST_CASE(it_trains_on_notes_that_were_added_before_the_patch_was_saved) {
  Patch patch;
  auto& player = patch.add("glia.music -k -temperature 0.5 -epochs 60");
  for (int beat = 0; beat < 64; ++beat) player.send(formatted("add {} 60 0.5 33 5", beat));
  patch.reopen();
  player.send("train, wait");
  performance(player);
  const auto onsets = onsetsIn(player.results.heard);
  BOOST_TEST(onsets.size() >= 8);
  BOOST_TEST(onsets.back().numbers[2] == 5);
}

BOOST_AUTO_TEST_CASE(a_blend_moves_from_one_model_to_the_other) {
  Patch patch;
  auto& player = patch.add("glia.music chorale -second drums");
  player.send("wait");
  for (const int blend : {0, 1}) {
    player.send(formatted("blend {}", blend));
    BOOST_TEST(!performance(player).empty());
    for (const Heard& note : player.results.heard)
      BOOST_TEST((note.numbers[2] == 10) == (blend == 1));
  }
}

BOOST_AUTO_TEST_CASE(playing_allocates_nothing_in_any_mode) {
  Patch patch;
  auto& player = patch.add("glia.music -second drums -blend 0.3");
  player.send("wait");
  const auto send = [&](const char* selector, std::initializer_list<float> numbers = {}) {
    sendTo(player.name, selector, numbers);
  };
  send("list", {60, 0, 1});
  for (const char* mode : {"free", "answer", "harmonize", "accompany"}) {
    player.send(formatted("mode {}", mode));
    player.results.heard.clear();
    const int allocations = allocationsIn([&] {
      send("play");
      for (const int pitch : gMajorPhrase) {
        send("list", {static_cast<float>(pitch), 90});
        send("temperature", {pitch / 70.0F});
        advance(400);
        send("list", {static_cast<float>(pitch), 0});
      }
      send("cadence");
      send("loop", {1});
      send("vary", {0.5});
      advance(6000);
      send("wait");  // for the fine-tuning that the phrase has started
      send("loop", {0});
      send("stop");
      send("bang");
    });
    BOOST_TEST(allocations == 0, mode);
    BOOST_TEST(player.results.heard.size() > 10, mode);
  }
}

BOOST_AUTO_TEST_CASE(a_flood_of_notes_and_mode_changes_leaves_nothing_hanging) {
  Patch patch;
  auto& player = patch.add("glia.music");
  Random random;
  const auto changes = names("mode free", "mode answer", "mode harmonize", "mode accompany", "play",
                             "cadence", "model chorale", "model general", "bang", "reset");
  for (int note = 0; note < 3000; ++note) {
    player.send(formatted("{} {} {}", random.below(128), random.below(2) * 100, random.below(33)));
    if (note % 41 == 0) player.send(std::string(changes[random.below(changes.size())]));
    advance(2);
  }
  player.send("mode harmonize, 72 90, mode answer, wait");
  BOOST_TEST(player.results.heard.size() > 500);
  BOOST_TEST(soundingAfter(player.results.heard) == 0);
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_SUITE_END()
