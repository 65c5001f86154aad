// A player in logical time. Its promises hold for any weights, so it has rough ones.
#pragma once

#include <cmath>
#include <map>
#include <set>

#include "core/formats/midi_folder.h"
#include "core/music/music_training.h"
#include "core/music/player.h"
#include "tests/support/files.h"

namespace glia::test {

inline const MusicModel& bandModel() {
  static const MusicModel model = [] {
    MusicModel band;
    TrainingMonitor monitor;
    trainMusic(band, readMidi((sourceFolder() / "patches/tunes").string()).corpus, {.epochs = 2},
               monitor);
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
struct PlayerStage {
  explicit PlayerStage(Mode mode = Mode::free) {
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

inline double offGrid(double time, double step) { return std::abs(std::remainder(time, step)); }

inline const std::vector<int> dMajorTune = {62, 64, 66, 67, 69, 71, 73, 74, 69, 66, 64, 62};

}  // namespace glia::test
