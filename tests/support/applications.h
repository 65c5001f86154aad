// Lessons 14 to 19, worked as a user would work them, for tests and benchmarks.
#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>

#include "core/error.h"
#include "core/math/random.h"
#include "tests/support/pd_host.h"

namespace glia::test {

class Application {
 public:
  explicit Application(const std::string& name)
      : patch_(buildFolder() / "glia/lessons" / (name + ".pd")), status(local("status")) {
    send("network", "wait");
    advance(20);
  }

  std::string local(std::string_view name) const {
    return formatted("{}-{}", patch_.dollarZero(), name);
  }
  void send(std::string_view name, const std::string& text) const { sendTo(local(name), text); }
  // Moves a control on the screen.
  void set(std::string_view control, double value) const {
    send(formatted("{}-set", control), formatted("{}", value));
  }
  // Until the network has ended one more training.
  void awaitTraining() {
    if (!advanceUntil([this] { return status.has("done train"); })) throw Error("it never learned");
    status.heard.clear();
  }

 private:
  Patch patch_;

 public:
  Listener status;
};

inline std::string wordOf(const Heard& heard) {
  return heard.text.substr(heard.text.rfind(' ') + 1);
}

using Stroke = std::vector<std::pair<float, float>>;

// Lesson 14: draws strokes, which are given in a unit square, in a square on the pad.
inline std::string writeDigit(Application& lesson, const std::vector<Stroke>& strokes, float left,
                              float top, float side) {
  const Listener digit(lesson.local("digit"));
  lesson.set("wipe", 1);
  for (const Stroke& stroke : strokes) {
    const char* action = "click";
    for (const auto& point : stroke) {
      lesson.send("mouse", formatted("{} {} {}", std::exchange(action, "drag"),
                                     std::round(left + side * point.first),
                                     std::round(top + side * point.second)));
    }
  }
  advance(280);
  return wordOf(digit.last());
}

// Lesson 15 learns its folder, and then again with the spoiled copies.
inline void awaitPractice(Application& lesson) {
  for (const char* table : {"table", "unseen"}) lesson.send(table, "wait");
  advance(2500);
  lesson.send("network", "wait");
  advance(100);
}

// Lesson 15: the share of new pictures that it names rightly. Cover 0 is none.
inline double shareRecognised(Application& lesson, int pictures, double noise, int cover) {
  const Listener name(lesson.local("name"));
  const Listener truth(lesson.local("truth"));
  lesson.set("noise", noise);
  lesson.set("cover", cover);
  int right = 0;
  for (int picture = 0; picture < pictures; ++picture) {
    lesson.set("another", 1);
    advance(35);
    right += wordOf(name.last()) == wordOf(truth.last());
  }
  return 1.0 * right / pictures;
}

// Lesson 16.
enum class Driver { stopped, user, demonstration, network };

inline void giveWheelTo(Driver driver, Application& lesson) {
  lesson.set("driver", static_cast<int>(driver));
}

// Drives like a person at the arrow keys: full on or off, and 150 ms late.
inline void driveByKeys(Application& lesson, int steps) {
  Listener sight(lesson.local("sight"));
  std::deque<float> hand(6);
  giveWheelTo(Driver::user, lesson);
  for (int step = 0; step < steps; ++step) {
    advance(25);
    const std::vector<float>& eyes = sight.last().numbers;
    const float lean = (eyes[3] - eyes[1]) / (eyes[3] + eyes[1] + 1);
    hand.push_back(std::abs(lean) < 0.25F ? 0 : std::copysign(0.7F, lean));
    lesson.set("steering", hand.front());
    hand.pop_front();
  }
}

// On a new track, with the network at the wheel: the laps that it drives before any crash.
inline int lapsWithoutCrash(Application& lesson, int wanted) {
  lesson.set("speed", 4);
  lesson.set("track", 1);
  const Listener laps(lesson.local("laps"));
  const Listener crashes(lesson.local("crashes"));
  int most = 0;
  for (int second = 0; second < 6 * wanted && most < wanted && crashes.heard.empty(); ++second) {
    advance(1000);
    for (const Heard& lap : laps.heard) most = std::max(most, static_cast<int>(lap.numbers[0]));
  }
  return most;
}

// Lesson 17: for points all over its reach, how far the hand lands from the mouse, as shares of
// the reach. They are worked out here from the network's angles, and sorted.
inline std::vector<double> missesOfArm(Application& lesson, int points) {
  constexpr double upperArm = 105;
  constexpr double forearm = 95;
  const Listener angles(lesson.local("angles"));
  Random random;
  std::vector<double> misses;
  while (std::ssize(misses) < points) {
    const double x = random.below(401) - 200;
    const double y = random.below(201);
    if (std::hypot(x, y) < 55 || std::hypot(x, y) > 199) continue;
    lesson.send("mouse", formatted("click {} {}", 220 + x, 225 - y));
    const double upper = angles.last().numbers[0];
    const double lower = upper + angles.last().numbers[1];
    misses.push_back(std::hypot(upperArm * std::cos(upper) + forearm * std::cos(lower) - x,
                                upperArm * std::sin(upper) + forearm * std::sin(lower) - y) /
                     (upperArm + forearm));
  }
  std::sort(misses.begin(), misses.end());
  return misses;
}

}  // namespace glia::test
