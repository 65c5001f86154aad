// The corpus, the recording of takes, and step patterns.
#include "core/data/recorder.h"
#include "core/data/step_patterns.h"
#include "core/formats/model_file.h"
#include "tests/support/checks.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(corpus)

// Middle C for each of `count` beats, half of each long, at 120 beats a minute.
Corpus take(int count, Recorder&& recorder = {}) {
  for (int beat = 0; beat < count; ++beat) {
    recorder.note(1000 + 500.0 * beat, 60, 90, 0);
    recorder.note(1250 + 500.0 * beat, 60, 0, 0);
  }
  return recorder.finish(1e9);
}

Corpus strokes(const std::vector<std::pair<double, uint8_t>>& hits, uint8_t channel) {
  Piece piece;
  for (const auto& [beat, pitch] : hits) {
    piece.notes.push_back({.beat = beat, .pitch = pitch, .channel = channel});
  }
  piece.settle();
  return Corpus({piece});
}

std::string drawn(const Table& table) {
  std::string text;
  for (size_t row = 0; row < table.rows(); ++row) {
    for (const float step : table.row(row).numbers()) text += step > 0 ? 'x' : '.';
    text += '|';
  }
  return text;
}

BOOST_AUTO_TEST_CASE(a_copy_is_a_snapshot_and_the_last_addition_comes_out_whole) {
  Corpus corpus = take(3);
  const Corpus snapshot = corpus;
  corpus.add(Corpus({take(2).joined(), take(5).joined()}));
  BOOST_TEST(corpus.noteCount() == 10);
  BOOST_TEST(snapshot.noteCount() == 3);
  BOOST_TEST(corpus.pieces()[0] == snapshot.pieces()[0]);
  BOOST_TEST(corpus.takeLast().pieceCount() == 2);
  BOOST_TEST(corpus.noteCount() == 3);
}

BOOST_AUTO_TEST_CASE(a_take_has_its_tempo_pedal_and_whole_bars) {
  Recorder recorder;
  recorder.tempo = 60;
  recorder.note(0, 50, 0, 0);
  recorder.pedal(10, 1, true);
  recorder.note(100, 60, 90, 1);
  recorder.note(600, 60, 0, 1);
  recorder.note(1100, 64, 70, 1);
  recorder.pedal(2100, 1, false);
  const Piece piece = recorder.finish(2600).joined();
  BOOST_REQUIRE(piece.notes.size() == 2);
  BOOST_TEST(piece.notes[0].beats == 0.5);
  BOOST_TEST(piece.notes[0].sustainedSeconds == 2);
  BOOST_TEST(piece.notes[1].beat == 1);
  BOOST_TEST(piece.notes[1].beats == 1.5);
  BOOST_TEST(piece.beats == 4);
  BOOST_TEST(recorder.noteCount() == 0);
}

BOOST_AUTO_TEST_CASE(a_long_take_joins_up_exactly_and_is_undone_at_once) {
  Corpus corpus = take(5000);
  BOOST_TEST(corpus.pieceCount() == 3);
  BOOST_TEST(corpus.joined().notes.back().beat == 4999);
  BOOST_TEST(corpus.takeLast().noteCount() == 5000);
}

BOOST_AUTO_TEST_CASE(joined_pieces_keep_their_tempo_and_pedal) {
  Corpus corpus(
      {{.notes = {{.beats = 1}}, .tempos = {{0, 60}}, .pedals = {{0, 0, true}}, .beats = 4}});
  corpus.add(strokes({{0, 62}, {2, 64}}, 0));
  const Piece whole = corpus.joined();
  BOOST_TEST(whole.notes[0].sustainedBeats == 4);
  BOOST_TEST(whole.notes[1].sustainedBeats == 0);
  BOOST_TEST(whole.notes[2].second == 5);
}

BOOST_AUTO_TEST_CASE(a_stored_corpus_comes_back_exactly) {
  Recorder recorder;
  recorder.tempo = 97.3;
  recorder.metre = {6, 8};
  recorder.pedal(0, 0, true);
  Corpus corpus = take(7, std::move(recorder));
  corpus.add(strokes({{1.0 / 3, 38}}, drumChannel));
  Corpus restored(decodeRecord(encodeRecord(corpus.store())));
  BOOST_TEST((restored.pieces()[0]->notes == corpus.pieces()[0]->notes));
  BOOST_TEST((restored.joined().notes == corpus.joined().notes));
  BOOST_TEST((restored.joined().metre == Metre{6, 8}));
  BOOST_TEST(restored.takeLast().noteCount() == 1);
}

BOOST_AUTO_TEST_CASE(bars_become_step_patterns) {
  const StepGrid grid{.kit = {36, 38, 42}, .steps = 4};
  // An early downbeat, a rim shot, a ride cymbal, a cowbell, and a very long rest.
  Corpus corpus =
      strokes({{0.02, 36}, {1, 40}, {2, 51}, {3, 56}, {3.95, 35}, {4e9, 38}}, drumChannel);
  corpus.add(strokes({{0, 36}}, 0));
  BOOST_TEST(drawn(stepPatterns(corpus, grid)) == "x....x....x.|x...........|....x.......|");
  BOOST_TEST(drawn(stepPatterns(strokes({{0, 36}, {1, 40}}, 0), grid)) == "x...........|");
}

BOOST_AUTO_TEST_SUITE_END()
