// Every instrument at once, with retraining and model swaps, for a test and a benchmark.
#pragma once

#include <array>
#include <deque>
#include <map>

#include "core/text.h"
#include "tests/support/pd_host.h"

namespace glia::test {

class Concert {
 public:
  Concert() {
    for (const char* name :
         {"jam", "duet", "harmoniser", "drum-machine", "mapper", "polyrhythm", "amplifier"}) {
      const auto& patch =
          patches_.emplace_back(buildFolder() / "glia/instruments" / formatted("{}.pd", name));
      ids_[name] = patch.dollarZero();
    }
    advance(100);
    sendTo(formatted("glia.{}-music", ids_["jam"]), "wait, seconds 8");
    switchAll("1");
    set("drum-machine", "auto", "2");
    set("mapper", "drift", "1");
    advance(100);
  }

  void switchAll(const std::string& value) {
    for (const char* name : {"jam", "drum-machine", "polyrhythm"}) set(name, "play", value);
    set("mapper", "on", value);
    set("amplifier", "riff", value);
  }

  // What the players do in this second of each minute.
  void perform(int second, bool atRealPace) {
    const int minute = second / 60;
    const char* model = std::array{"chorale", "drums", "general"}[minute % 3];
    const int now = second % 60;
    if (now % 15 == 1) sendTo(formatted("{}-player", ids_["duet"]), "72 90 1, 76 90 1");
    if (now % 15 == 2) sendTo(formatted("{}-player", ids_["duet"]), "72 0 1, 76 0 1, 74 80 1");
    if (now % 15 == 3) sendTo(formatted("{}-player", ids_["duet"]), "74 0 1");
    const std::string note =
        formatted("{} {} 1", 67 + second / 2 * 5 % 12, second % 2 == 0 ? 90 : 0);
    sendTo(formatted("{}-player", ids_["harmoniser"]), note);
    if (now == 4) set("jam", model, "bang");
    if (now == 10) set("jam", "tunes", "bang");
    if (now == 20) set("mapper", "dice", "bang");
    if (now == 21) set("mapper", minute % 5 == 4 ? "stock" : "put", "bang");
    if (now == 30) set("amplifier", minute % 2 == 0 ? "fold" : "soft", "bang");
    // Offline, minutes pass faster than it trains.
    if (now == 40 && (atRealPace || minute % 10 == 0)) set("drum-machine", "stock", "bang");
  }

 private:
  void set(const std::string& instrument, const char* control, const std::string& value) {
    sendTo(formatted("{}-{}-set", ids_[instrument], control), value);
  }

  std::deque<Patch> patches_;
  std::map<std::string, int> ids_;
};

struct NoteCount {
  int notes = 0;
  std::map<std::pair<float, float>, int> sounding;

  void listen() {
    for (const Heard& note : takeMidiOut()) {
      notes += note.numbers[1] > 0 ? 1 : 0;
      sounding[{note.numbers[0], note.numbers[2]}] += note.numbers[1] > 0 ? 1 : -1;
    }
  }
  int hanging() const {
    int count = 0;
    for (const auto& [key, presses] : sounding) count += std::max(presses, 0);
    return count;
  }
};

}  // namespace glia::test
