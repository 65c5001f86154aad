// The built external in real libpd, for tests and benchmarks.
//   Patch patch;
//   auto& mlp = patch.add("glia.mlp 2 4 1");
//   mlp.send("add 0 1 1, train, wait");
//   BOOST_TEST(mlp.ask("0 1")[0] > 0.5);
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace glia::test {

// A message that came out. A list, float or symbol has no tag.
struct Heard {
  double time;  // logical ms
  std::string tag;
  std::vector<float> numbers;
  std::string text;  // all of it, as Pd would print it
};

// Collects what is sent to a name.
class Listener {
 public:
  explicit Listener(std::string name);
  ~Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  bool has(std::string_view text) const;
  int count(std::string_view tag) const;
  // Throws if there is none.
  const Heard& last(std::string_view tag = "") const;

  std::vector<Heard> heard;
  bool muted = false;  // for benchmarks

 private:
  std::string name_;
  void* receiver_;
};

// Text as in a message box: commas part messages, and `\ ` is a space within a word.
void sendTo(const std::string& receiver, const std::string& text);
// Without parsing, for benchmarks and for NaN. Allocates nothing once it has sent as many.
void sendTo(const std::string& receiver, const char* selector, std::span<const float> numbers);
// A path or other text as one word of a message.
std::string escaped(const std::string& text);

// One box with a [receive] at its left inlet, and a [send] at each message outlet.
struct TestBox {
  TestBox(const std::string& boxName, int boxIndex)
      : name(boxName), index(boxIndex), results(boxName + "-0"), status(boxName + "-1") {}

  void send(const std::string& text) const { sendTo(name, text); }
  // The numbers of the last result that `text` brings at once. Throws if it brings none.
  std::vector<float> ask(const std::string& text);

  std::string name;
  int index;  // in the patch
  Listener results;
  Listener status;
};

class Patch {
 public:
  static constexpr int blockSize = 64;
  static constexpr int channels = 2;  // in and out

  // An empty patch in a scratch folder.
  Patch();
  explicit Patch(const std::filesystem::path& file);
  ~Patch() { close(); }
  Patch(const Patch&) = delete;
  Patch& operator=(const Patch&) = delete;

  // Throws, with Pd's errors, if the box does not create.
  TestBox& add(const std::string& text, int x = 0, int y = 0);
  void connect(const TestBox& from, int outlet, const TestBox& to, int inlet = 0);
  void sendToInlet(const TestBox& box, int inlet, const std::string& text);
  // Deletes the box as a user would. Its listeners remain.
  void remove(TestBox& box);
  // Saves, closes and opens again. The boxes stay usable.
  void reopen();
  void close();

  const std::filesystem::path& file() const { return file_; }
  std::filesystem::path folder() const { return file_.parent_path(); }
  int dollarZero() const;
  void* canvas() const { return canvas_; }

 private:
  void open();
  int put(const std::string& text, int x = 0, int y = 0);
  void edit(const std::string& text) const;

  ScratchFolder scratch_;
  std::filesystem::path file_;
  void* canvas_ = nullptr;
  std::deque<TestBox> boxes_;
};

void addArray(Patch& patch, const std::string& name, std::vector<float> samples);

// Pd itself. Signal processing is on, at 48 kHz, whenever a first patch opens.
void setSampleRate(int rate);
// Moves logical time on, as fast as it can. Returns the left [dac~] channel, given the left [adc~].
std::vector<float> render(double milliseconds, std::span<const float> input = {});
void advance(double milliseconds);
// Moves logical time on at real pace, as workers need, until `done` or the limit.
bool advanceUntil(const std::function<bool()>& done, double limitMilliseconds = 600'000);
// Seconds of this thread's CPU time in the slowest block since the last call, messages included.
double takeWorstBlock();
// Pd's error lines since the last call, or since a first patch opened.
std::vector<std::string> takeErrors();
// What reached [noteout] since the last call: pitch, velocity, channel from 1.
std::vector<Heard> takeMidiOut();

// Calls of malloc and its kin on this thread during `action`, apart from the listeners' own.
int allocationsIn(const std::function<void()>& action);
size_t bytesAllocatedIn(const std::function<void()>& action);

}  // namespace glia::test
