// The player, in logical time. Its promises hold for any weights, so these tests use rough ones.
#include "core/music/player.h"

#if __has_include(<rapidcheck.h>)  // the cross builds lack it
#include <rapidcheck.h>
#endif

#include <cmath>
#include <map>
#include <set>

#include "core/formats/midi_folder.h"
#include "core/music/music_training.h"
#include "tests/support/checks.h"

using namespace glia;

BOOST_AUTO_TEST_SUITE(player)

const MusicModel& bandModel() {
  static const MusicModel model = [] {
    MusicModel band;
    TrainingMonitor monitor;
    trainMusic(band, readMidi((test::sourceFolder() / "patches/tunes").string()).corpus,
               {.epochs = 2}, monitor);
    band.style.tempo = defaultTempo;
    band.style.metre = {};
    return band;
  }();
  return model;
}

struct Sounded {
  double start, end;  // ms
  int pitch, velocity, channel;
};

// Drives a player as Pd does, and checks that note-ons and note-offs alternate on every key.
struct Stage {
  explicit Stage(Mode mode = Mode::free) {
    player->setModels(&bandModel());
    player->setMode(mode);
  }

  void collect() {
    while (const auto event = player->nextEvent()) {
      const int key = event->channel * pitchCount + event->pitch;
      faults += sounding.contains(key) == (event->velocity > 0);
      if (event->velocity > 0) {
        sounding[key] = notes.size();
        notes.push_back({now, never, event->pitch, event->velocity, event->channel});
      } else if (sounding.contains(key)) {
        notes[sounding.extract(key).mapped()].end = now;
      }
      mostAtOnce = std::max(mostAtOnce, sounding.size());
    }
    const News news = player->takeNews();
    if (news.beat) beats.push_back(*news.beat);
    if (news.surprise) surprises.push_back(*news.surprise);
  }

  void run(double milliseconds) {
    const double end = now + milliseconds;
    for (collect(); player->nextWake() <= end; collect()) {
      player->setTime(now = std::max(now, player->nextWake()));
      player->advance();
    }
    player->setTime(now = end);
  }

  void change(auto&& edit) {
    Controls controls = player->controls();
    edit(controls);
    player->setControls(controls);
  }

  void key(int pitch, int velocity) {
    player->hear({static_cast<uint8_t>(pitch), static_cast<uint8_t>(velocity), 0});
    collect();
  }

  void phrase(const std::vector<int>& pitches, double gap, int velocity = 90) {
    for (const int pitch : pitches) {
      key(pitch, velocity);
      run(0.8 * gap);
      key(pitch, 0);
      run(0.2 * gap);
    }
  }

  // Each note as (ms after `from`, pitch, channel).
  std::set<std::array<long, 3>> between(double from, double to) const {
    std::set<std::array<long, 3>> found;
    for (const Sounded& note : notes) {
      if (note.start < from - 0.1 || note.start >= to - 0.1) continue;
      found.insert({std::lround(note.start - from), note.pitch, note.channel});
    }
    return found;
  }

  std::unique_ptr<Player> player = std::make_unique<Player>();
  double now = 0;
  std::vector<Sounded> notes;
  std::map<int, size_t> sounding;
  std::vector<int> beats;
  std::vector<float> surprises;
  size_t mostAtOnce = 0;
  int faults = 0;
};

double offGrid(double time, double step) { return std::abs(std::remainder(time, step)); }

const std::vector<int> dMajorTune = {62, 64, 66, 67, 69, 71, 73, 74, 69, 66, 64, 62};

BOOST_AUTO_TEST_CASE(it_plays_at_once_counts_beats_and_stops_clean) {
  Stage stage;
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
  Stage stage;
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
  Stage stage;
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
  Stage stage;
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
  Stage stage;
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
  Stage stage;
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
  Stage stage;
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
  Stage stage;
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

BOOST_AUTO_TEST_CASE(an_answer_waits_for_the_pause_keeps_the_manner_and_yields) {
  Stage stage(Mode::answer);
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
  Stage stage(Mode::harmonize);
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
    Stage stage(Mode::harmonize);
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
  Stage stage(Mode::accompany);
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

#ifdef RC_ASSERT
BOOST_AUTO_TEST_CASE(nothing_hangs_whatever_is_done) {
  const MusicModel untrained;
  const std::array<const MusicModel*, 3> models = {nullptr, &untrained, &bandModel()};
  BOOST_TEST(rc::check([&](const std::vector<std::pair<uint8_t, uint8_t>>& acts) {
    Stage stage;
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
