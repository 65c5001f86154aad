// What the player makes of a performer: answers, harmony and accompaniment.

#include "tests/support/checks.h"
#include "tests/support/player_stage.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(player_listening)

BOOST_AUTO_TEST_CASE(an_answer_waits_for_the_pause_keeps_the_manner_and_yields) {
  PlayerStage stage(Mode::answer);
  stage.phrase(dMajorTune, 300, 50);
  BOOST_TEST(stage.notes.empty());
  BOOST_TEST(stage.surprises.size() == dMajorTune.size());
  stage.run(20000);
  BOOST_REQUIRE(stage.notes.size() == dMajorTune.size());
  BOOST_TEST(stage.notes[0].start < 3600 + 600);
  BOOST_TEST(std::abs(stage.notes.back().start - stage.notes[0].start - 3300) < 1);
  BOOST_TEST(std::abs(stage.notes[0].end - stage.notes[0].start - 240) < 1);
  BOOST_TEST(stage.notes[0].velocity == 50);
  for (const Sounded& note : stage.notes) {
    BOOST_TEST((Key{2}.scale() & pitchClassBit(note.pitch)) != 0);
    BOOST_TEST((note.pitch >= 58 && note.pitch <= 78 && note.channel == 0));
  }
  BOOST_TEST((Key{2}.tonicChord() & pitchClassBit(stage.notes.back().pitch)) != 0);
  BOOST_TEST(stage.sounding.empty());

  stage.phrase(dMajorTune, 300);
  while (stage.sounding.empty() && stage.now < 60000) stage.run(10);
  const size_t before = stage.notes.size();
  stage.key(70, 90);
  BOOST_TEST(stage.sounding.empty());
  stage.run(5000);
  BOOST_TEST(stage.notes.size() == before);
}

BOOST_AUTO_TEST_CASE(harmony_comes_and_goes_with_the_key_and_holds_common_tones) {
  PlayerStage stage(Mode::harmonize);
  stage.change([](Controls& controls) { controls.key = Key{2}; });
  int before = 0;
  for (const int pitch : dMajorTune) {
    stage.key(pitch + 5, 90);
    stage.run(20);
    stage.key(before, 0);
    before = pitch + 5;
    BOOST_TEST(stage.sounding.size() == 3);
    stage.run(480);
  }
  stage.key(before, 0);
  BOOST_TEST(stage.sounding.empty());
  BOOST_TEST(stage.notes.size() < 3 * dMajorTune.size());
  BOOST_TEST(stage.surprises.size() == dMajorTune.size());
}

BOOST_AUTO_TEST_CASE(a_cadence_closes_whether_it_comes_before_during_or_after_the_last_note) {
  for (const int when : {0, 1, 2, 3}) {
    PlayerStage stage(Mode::harmonize);
    stage.change([](Controls& controls) { controls.key = Key{7}; });
    stage.phrase({67, 71, 74, 72, 69}, 500);
    const auto moment = [&](int now, double milliseconds) {
      if (when == now) stage.player->cadence();
      stage.run(milliseconds);
    };
    moment(0, 0);
    stage.key(71, 90);
    moment(1, 500);
    stage.key(71, 0);
    moment(2, 5000);
    moment(3, 5000);
    uint16_t chord = pitchClassBit(71);
    for (const Sounded& note : stage.notes) {
      if (note.end == stage.notes.back().end) chord |= pitchClassBit(note.pitch);
    }
    BOOST_TEST(chord == Key{7}.tonicChord());
    BOOST_TEST(stage.sounding.empty());
  }
}

BOOST_AUTO_TEST_CASE(an_accompaniment_starts_with_the_performer_and_leaves_their_part) {
  PlayerStage stage(Mode::accompany);
  stage.change([](Controls& controls) { controls.steering.grid = 4; });
  stage.run(777);
  for (int times = 0; times < 4; ++times) stage.phrase(dMajorTune, 500);
  std::set<int> parts;
  for (const Sounded& note : stage.notes) {
    if (note.start < 777 + 2000) parts.insert(note.channel);
    // A chord drawn on the spot takes 1.5 ms for each four of its notes, and may have 16.
    BOOST_TEST((note.channel != 0 && offGrid(note.start - 777, 125) < 6.1));
  }
  BOOST_TEST(parts == (std::set{1, 2, drumChannel}));
  stage.player->stop();
  const size_t before = stage.notes.size();
  stage.phrase(dMajorTune, 500);
  BOOST_TEST(stage.notes.size() == before);
}

BOOST_AUTO_TEST_SUITE_END()
