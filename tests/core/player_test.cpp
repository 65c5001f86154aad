// The player's own playing, its transport and its clock.
#include "core/music/player.h"

#if __has_include(<rapidcheck.h>)  // MinGW lacks it
#include <rapidcheck.h>
#endif

#include "tests/support/checks.h"
#include "tests/support/player_stage.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(player)

BOOST_AUTO_TEST_CASE(it_plays_at_once_counts_beats_and_stops_clean) {
  PlayerStage stage;
  stage.change([](Controls& controls) { controls.metre = Metre{7, 8}; });
  stage.run(123);
  stage.player->play();
  stage.run(3400);
  BOOST_TEST(stage.notes.at(0).start < 123 + 500 / 16 + 5);
  BOOST_TEST(stage.beats == (std::vector{1, 2, 3, 4, 1, 2, 3, 4}));
  stage.player->stop();
  stage.collect();
  BOOST_TEST(stage.sounding.empty());
  BOOST_TEST(stage.player->nextWake() == never);
  BOOST_TEST(stage.faults == 0);
}

BOOST_AUTO_TEST_CASE(a_seed_gives_the_piece_again) {
  PlayerStage stage;
  for (const int seed : {7, 7, 8}) {
    stage.player->seed(seed);
    stage.player->play();
    stage.run(9900);
    stage.player->stop();
    stage.run(100);
  }
  BOOST_TEST((stage.between(0, 9000) == stage.between(10000, 19000)));
  BOOST_TEST((stage.between(0, 9000) != stage.between(20000, 29000)));
}

BOOST_AUTO_TEST_CASE(controls_act_on_the_next_note) {
  PlayerStage stage;
  stage.player->play();
  stage.run(3333);
  const size_t before = stage.notes.size();
  stage.change([](Controls& controls) {
    controls.steering = {.low = 60, .high = 72, .scale = 0b10010001, .polyphony = 2};
    controls.muted = 1 << drumChannel | 1;
  });
  stage.run(40);
  stage.mostAtOnce = 0;
  stage.run(60000);
  BOOST_TEST(stage.notes.size() > before + 20);
  BOOST_TEST(stage.mostAtOnce <= 2);
  for (const Sounded& note : std::span(stage.notes).subspan(before)) {
    BOOST_TEST((std::set{60, 64, 67, 72}.contains(note.pitch) && note.channel != 0));
  }
}

BOOST_AUTO_TEST_CASE(each_step_sounds_one_onset_whose_notes_end) {
  PlayerStage stage;
  for (int step = 0; step < 20; ++step) {
    const size_t before = stage.notes.size();
    stage.player->step();
    stage.player->advance();
    stage.run(step % 2 == 0 ? 10 : 3000);
    BOOST_REQUIRE(stage.notes.size() > before);
    BOOST_TEST(stage.notes.back().start == stage.notes[before].start);
  }
  stage.run(60000);
  BOOST_TEST(stage.sounding.empty());
}

BOOST_AUTO_TEST_CASE(swing_delays_the_offbeats) {
  PlayerStage stage;
  stage.change([](Controls& controls) {
    controls.steering.grid = 2;
    controls.swing = 1;
  });
  stage.player->play();
  stage.run(60000);
  std::set<long> phases;
  for (const Sounded& note : stage.notes) phases.insert(std::lround(note.start) % 500);
  BOOST_TEST(phases == (std::set<long>{0, 333}));
}

BOOST_AUTO_TEST_CASE(it_keeps_to_a_jittering_clock_and_waits_when_that_stops) {
  PlayerStage stage;
  Random random;
  stage.change([](Controls& controls) { controls.steering.grid = 4; });
  stage.player->cue(0);
  stage.player->resume();
  std::set<double> sixteenths;
  for (int tick = 0; tick < 24 * 400; ++tick) {
    if (tick % 6 == 0) sixteenths.insert(stage.now);
    stage.player->tick(24);
    stage.run((tick < 4000 ? 27.3 : 18.1) + random.uniform(-2, 2));
  }
  stage.run(60000);
  BOOST_TEST(stage.beats.size() == 400);
  BOOST_TEST(std::abs(stage.player->tempo() - 2500 / 18.1) < 4);
  BOOST_TEST(stage.notes.size() > 100);
  for (const Sounded& note : stage.notes)
    BOOST_TEST((sixteenths.contains(note.start) || note.start < 5));
  BOOST_TEST(stage.sounding.empty());
}

BOOST_AUTO_TEST_CASE(it_fills_in_between_the_ticks_of_a_metronome) {
  PlayerStage stage;
  stage.change([](Controls& controls) { controls.steering.grid = 4; });
  for (int tick = 0; tick < 300; ++tick) {
    stage.player->tick(1);
    stage.run(100);
    if (tick == 2) stage.player->play();
    stage.run(511);
  }
  BOOST_TEST(std::abs(stage.notes.at(0).start - 3 * 611) < 0.01);
  for (const Sounded& note : stage.notes) BOOST_TEST(offGrid(note.start, 611.0 / 4) < 0.01);
}

BOOST_AUTO_TEST_CASE(a_loop_repeats_the_last_bars_and_vary_changes_some) {
  PlayerStage stage;
  stage.change([](Controls& controls) { controls.steering.grid = 4; });
  stage.player->play();
  stage.run(16700);
  stage.player->loop(4);
  stage.run(32000 - 16700 - 1);
  const auto held = stage.between(8000, 16000);
  BOOST_REQUIRE(held.size() >= 12);
  BOOST_TEST((stage.between(24000, 32000) == held));
  stage.change([](Controls& controls) { controls.vary = 0.5; });
  stage.run(8000);
  stage.change([](Controls& controls) { controls.vary = 0; });
  stage.run(8000);
  const auto varied = stage.between(32000, 40000);
  const auto kept =
      std::count_if(held.begin(), held.end(), [&](auto n) { return varied.contains(n); });
  BOOST_TEST((kept > 0.2 * held.size() && kept < 0.8 * held.size()));
  BOOST_TEST((stage.between(40000, 48000) == varied));
  stage.player->loop(0);
  stage.run(8000);
  BOOST_TEST((stage.between(48000, 56000) != varied));
}

#ifdef RC_ASSERT
BOOST_AUTO_TEST_CASE(nothing_hangs_whatever_is_done) {
  const MusicModel untrained;
  const std::array<const MusicModel*, 3> models = {nullptr, &untrained, &bandModel()};
  BOOST_TEST(rc::check([&](const std::vector<std::pair<uint8_t, uint8_t>>& acts) {
    PlayerStage stage;
    Player& player = *stage.player;
    for (const auto& act : acts) {
      const uint8_t value = act.second;
      switch (act.first % 20) {
        case 0:
          player.play();
          break;
        case 1:
          player.stop();
          break;
        case 2:
          player.step();
          break;
        case 3:
          player.setMode(static_cast<Mode>(value % 4));
          break;
        case 4:
          player.setModels(models[value % 3]);
          break;
        case 5:
          player.tick(value % 2 == 0 ? 1 : 24);
          break;
        case 6:
          player.setTempo(20 + 3.0 * value);
          break;
        case 7:
          player.cadence();
          break;
        case 8:
          player.loop(value % 3);
          break;
        case 9:
          value % 2 == 0 ? player.cue(value) : player.resume();
          break;
        case 10:
          stage.change([&](Controls& controls) { controls.muted = value * 257; });
          break;
        case 11:
          value % 4 == 0 ? player.reset() : player.seed(value);
          break;
        case 12:
        case 13:
          stage.run(value * 10.0);
          break;
        case 14:
        case 15:
        case 16:
          stage.key(value % 8 * 18, 100);
          break;
        default:
          stage.key(value % 8 * 18, 0);
      }
      stage.run(value % 3);
    }
    // Without `stop`, too, all must end once every key is up.
    if (acts.size() % 2 == 0) player.stop();
    for (int key = 0; key < 8; ++key) stage.key(key * 18, 0);
    const double end = stage.now;
    player.setTempo(240);
    stage.run(20000);
    RC_ASSERT(stage.faults == 0);
    for (const Sounded& note : stage.notes) RC_ASSERT(note.start > end || note.end != never);
  }));
}
#endif

BOOST_AUTO_TEST_SUITE_END()
