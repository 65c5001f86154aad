// Each instrument, as a player would meet it: a click or two, and it sounds.
#include <algorithm>
#include <cmath>
#include <set>

#include "tests/support/concert.h"
#include "tests/support/pd_checks.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(instruments)

namespace {

// Opened from a copy of the package's folder, so that saving it changes nothing that others use.
class Instrument {
 public:
  explicit Instrument(const std::string& name) : patch_(copyOf(name)) { advance(20); }

  std::string local(const std::string& name) const {
    return formatted("{}-{}", patch_.dollarZero(), name);
  }
  void set(const std::string& control, const std::string& value) const {
    sendTo(local(control + "-set"), value);
  }
  void press(const std::string& control) const { set(control, "bang"); }
  void tell(const std::string& object, const std::string& text) const {
    sendTo("glia." + local(object), text);
  }
  void saveAndReopen() {
    patch_.reopen();
    advance(20);
  }

 private:
  std::filesystem::path copyOf(const std::string& name) const {
    const auto package = buildFolder() / "glia";
    std::filesystem::create_directory_symlink(package / "tunes", folder_ / "tunes");
    std::filesystem::create_directory(folder_ / "instruments");
    std::filesystem::copy(package / "instruments" / name, folder_ / "instruments");
    return folder_ / "instruments" / name;
  }

  ScratchFolder folder_;
  Patch patch_;
};

std::multiset<int> channelsStruck() {
  std::multiset<int> channels;
  for (const Heard& note : takeMidiOut()) {
    if (note.numbers[1] > 0) channels.insert(static_cast<int>(note.numbers[2]));
  }
  return channels;
}

void playScale(const Instrument& instrument) {
  for (const int pitch : {67, 69, 71, 72, 74, 72, 71, 67}) {
    sendTo(instrument.local("player"), formatted("{} 90 1", pitch));
    advance(400);
    sendTo(instrument.local("player"), formatted("{} 0 1", pitch));
    advance(20);
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(jam_plays_at_once_and_learns_the_starter_tunes_as_it_plays) {
  Instrument jam("jam.pd");
  jam.set("play", "1");
  expectSound(4000);
  const Listener status("glia." + jam.local("music") + ".status");
  const Listener pieces(jam.local("pieces"));
  jam.tell("music", "epochs 1");
  jam.press("tunes");
  BOOST_TEST_REQUIRE(advanceUntil([&] { return status.has("done train"); }));
  BOOST_TEST(pieces.has("24"));
  expectSound(4000);
  jam.set("play", "0");
  advance(10);
  takeMidiOut();
  advance(2000);
  BOOST_TEST(takeMidiOut().empty());
}

BOOST_AUTO_TEST_CASE(the_duet_partner_listens_and_then_answers) {
  const Instrument duet("duet.pd");
  playScale(duet);
  BOOST_TEST(channelsStruck().empty());
  expectSound(5000);
  BOOST_TEST(channelsStruck().size() > 2U);
}

BOOST_AUTO_TEST_CASE(the_harmoniser_puts_three_voices_under_a_melody_in_the_key_named) {
  const Instrument harmoniser("harmoniser.pd");
  const Listener key(harmoniser.local("heard"));
  harmoniser.set("tonic", "8");
  playScale(harmoniser);
  sendTo(harmoniser.local("player"), "71 90 1");
  expectSound(300);
  const auto channels = channelsStruck();
  BOOST_TEST(std::set(channels.begin(), channels.end()).size() == 3U);
  BOOST_TEST(key.last().text == "G major");
}

BOOST_AUTO_TEST_CASE(the_drum_machine_plays_invents_recalls_and_keeps_its_groove) {
  Instrument drums("drum-machine.pd");
  drums.set("play", "1");
  expectSound(2300);
  BOOST_TEST(channelsStruck().count(10) > 8U);
  std::vector<float> groove;
  {
    const Listener shown(drums.local("painted"));
    std::set<std::vector<float>> invented;
    for (int count = 0; count < 20; ++count) {
      drums.press("invent");
      invented.insert(shown.last().numbers);
    }
    BOOST_TEST(invented.size() > 4U);
    drums.press("recall");
    groove = shown.last().numbers;
  }
  drums.saveAndReopen();
  const Listener shown(drums.local("painted"));
  drums.press("recall");
  BOOST_TEST(shown.last().numbers == groove);
}

BOOST_AUTO_TEST_CASE(the_mapper_learns_a_new_sound_and_keeps_it) {
  Instrument mapper("mapper.pd");
  mapper.set("on", "1");
  expectSound(1000);
  sendTo(mapper.local("mouse"), "click 210 40");
  mapper.set("pitch", "40");
  mapper.press("put");
  mapper.tell("map", "wait");
  mapper.saveAndReopen();
  const Listener pitch(mapper.local("pitch"));
  sendTo(mapper.local("mouse"), "click 210 40");
  BOOST_TEST(std::abs(pitch.last().numbers[0] - 40) < 1);
}

BOOST_AUTO_TEST_CASE(the_spiking_neurons_play_three_against_four) {
  const Instrument rhythm("polyrhythm.pd");
  const Listener three(rhythm.local("spike1"));
  const Listener four(rhythm.local("spike2"));
  rhythm.set("play", "1");
  expectSound(2 * 2400 + 100);
  BOOST_TEST(three.heard.size() == 6U);
  BOOST_TEST(four.heard.size() == 8U);
  BOOST_TEST(channelsStruck().count(10) > 0U);
}

BOOST_AUTO_TEST_CASE(the_amplifier_sounds_and_its_waveshaper_learns_another_curve) {
  const Instrument amplifier("amplifier.pd");
  amplifier.set("riff", "1");
  expectSound(1000);
  const Listener shape("glia." + amplifier.local("shape") + ".results");
  const Listener status("glia." + amplifier.local("shape") + ".status");
  amplifier.press("fold");
  BOOST_TEST_REQUIRE(advanceUntil([&] { return status.has("done train"); }));
  amplifier.tell("shape", "wait, 1");
  BOOST_TEST(std::abs(shape.last().numbers[0] - 0.85F * std::sin(4.2F)) < 0.05F);
  expectSound(1000);
}

// The benchmark `concert` plays an hour of this, and times it.
BOOST_AUTO_TEST_CASE(all_of_them_play_together_and_leave_no_note_hanging, *needsRealMachine()) {
  Concert concert;
  for (int second = 0; second < 48; ++second) {
    concert.perform(second, false);
    advance(1000);
  }
  concert.switchAll("0");
  advance(10'000);
  NoteCount count;
  count.listen();
  BOOST_TEST(count.notes > 500);
  BOOST_TEST(count.hanging() == 0);
  expectNoErrors();
}

BOOST_AUTO_TEST_SUITE_END()
