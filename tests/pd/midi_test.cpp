// [glia.midi] in Pd: reading, filters, takes, writing, -k and step patterns.
#include "core/formats/file.h"
#include "core/formats/midi_folder.h"
#include "tests/support/checks.h"
#include "tests/support/pd_host.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(midi)

// A kick on every beat under a middle C.
std::string bars(int count) {
  Piece piece;
  for (int beat = 0; beat < 4 * count; ++beat) {
    piece.notes.push_back({.beat = 1.0 * beat, .beats = 1});
    piece.notes.push_back({.beat = 1.0 * beat, .beats = 1, .pitch = 36, .channel = drumChannel});
  }
  piece.settle();
  return encodeMidi(piece);
}

void save(const Patch& patch, const std::string& name, std::string_view bytes) {
  std::filesystem::create_directories((patch.folder() / name).parent_path());
  writeFile((patch.folder() / name).string(), bytes);
}

std::string counts(TestBox& source) {
  source.send("info");
  return source.status.last("pieces").text + ", " + source.status.last("notes").text;
}

void playTake(TestBox& source, const std::vector<int>& pitches) {
  for (const int pitch : pitches) {
    source.send(formatted("{} 90 3", pitch));
    advance(400);
    source.send(formatted("{} 0 3", pitch));
    advance(100);
  }
}

BOOST_AUTO_TEST_CASE(a_folder_loads_around_its_bad_files) {
  Patch patch;
  save(patch, "My Sét/long/take.mid", bars(600));
  save(patch, "My Sét/riff.mid", bars(1));
  save(patch, "My Sét/notes.txt", "words");
  save(patch, "My Sét/broken.mid", bars(1).substr(0, 20));
  auto& source = patch.add("glia.midi -name set");
  source.send("read My\\ Sét, wait");
  BOOST_TEST(source.results.has("data set"));
  BOOST_TEST(source.status.has("done read"));
  BOOST_TEST(counts(source) == "pieces 2, notes 4808");
  const auto errors = takeErrors();
  BOOST_REQUIRE(errors.size() == 2);
  BOOST_TEST(contains(errors[0], "broken.mid: track 1: cut short"));
  BOOST_TEST(contains(errors[1], "notes.txt: not a MIDI file"));
}

BOOST_AUTO_TEST_CASE(a_failed_read_or_write_gives_one_error_and_changes_nothing) {
  Patch patch;
  save(patch, "riff.mid", bars(1));
  save(patch, "empty.mid", "");
  save(patch, "foreign.mid", "1,2,3\n");
  auto& source = patch.add("glia.midi");
  source.send("write early.mid, read riff.mid, wait");
  BOOST_TEST(contains(takeErrors().at(0), "no notes yet"));
  for (const char* text : {"read empty.mid", "read foreign.mid", "read absent.mid",
                           "write missing/out.mid", "200 90", "60", "channels 17", "show 2"}) {
    source.send(formatted("{}, wait", text));
    BOOST_TEST(takeErrors().size() == 1, text);
  }
  BOOST_TEST(source.status.count("failed") == 5);
  BOOST_TEST(source.results.count("data") == 1);
  BOOST_TEST(counts(source) == "pieces 1, notes 8");
}

BOOST_AUTO_TEST_CASE(filters_clear_and_undo_keep_their_turn) {
  Patch patch;
  save(patch, "riff.mid", bars(1));
  auto& source = patch.add("glia.midi -drums drop");
  source.send("read riff.mid, clear, read riff.mid, drums keep, read riff.mid, tracks 3");
  source.send("read riff.mid, tracks, channels 1, read riff.mid, undo, wait, show");
  BOOST_TEST(counts(source) == "pieces 3, notes 16");
  BOOST_TEST(source.status.last("note").text == "note 1.5 0.5 36 80 10");
}

BOOST_AUTO_TEST_CASE(takes_are_recorded_undone_and_written) {
  Patch patch;
  auto& source = patch.add("glia.midi -tempo 60 -metre 3 4");
  source.send("55 0");
  playTake(source, {60, 62, 64});
  BOOST_TEST(counts(source) == "pieces 1, notes 3");
  advance(11'000);
  playTake(source, {70, 71});
  BOOST_TEST(counts(source) == "pieces 2, notes 5");
  source.send("undo, record 0");
  playTake(source, {72});
  source.send("record 1");
  playTake(source, {67});
  source.send("write takes.mid, wait");
  const Piece piece = readMidi((patch.folder() / "takes.mid").string()).corpus.joined();
  BOOST_REQUIRE(piece.notes.size() == 4);
  BOOST_TEST(std::abs(piece.notes[2].second - 1) < 0.005);
  BOOST_TEST(std::abs(piece.notes[2].seconds - 0.4) < 0.005);
  BOOST_TEST((piece.notes[3].pitch == 67 && piece.notes[3].channel == 2));
  BOOST_TEST(piece.notes[3].beat == 3);
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(the_patch_keeps_pieces_and_the_open_take) {
  Patch patch;
  save(patch, "riff.mid", bars(2));
  auto& source = patch.add("glia.midi -k");
  source.send("read riff.mid, wait");
  playTake(source, {60, 62});
  patch.reopen();
  BOOST_TEST(counts(source) == "pieces 2, notes 18");
  source.send("undo, write again.mid, wait");
  BOOST_TEST((readMidi((patch.folder() / "again.mid").string()).corpus.joined().notes ==
              decodeMidi(bars(2)).piece.notes));
}

BOOST_AUTO_TEST_CASE(other_networks_get_bars_as_step_patterns) {
  Patch patch;
  save(patch, "riff.mid", bars(2));
  auto& source = patch.add("glia.midi -kit 36 38 -steps 8");
  auto& memory = patch.add("glia.hopfield 16");
  patch.connect(source, 0, memory);
  source.send("read riff.mid, wait");
  memory.send("wait");
  BOOST_TEST(memory.ask("1 0 1 0 0 0 1 0 0 0 0 0 0 1 0 0") ==
             (std::vector<float>{1, 0, 1, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
}

BOOST_AUTO_TEST_SUITE_END()
