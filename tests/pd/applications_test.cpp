// Lessons 14 to 19 do what they say.
#include "tests/support/applications.h"

#include <complex>
#include <set>

#include "core/formats/midi_folder.h"
#include "tests/support/pd_checks.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(applications)

namespace {

std::string pronounce(Application& lesson, const std::string& text) {
  const Listener phonemes(lesson.local("phonemes"));
  lesson.send("typed", "list " + text);
  for (int step = 0; step < 100 && phonemes.heard.empty(); ++step) advance(50);
  return phonemes.last().text;
}

// The strongest frequency between two others, to 20 Hz.
int peakBetween(const std::vector<float>& sound, int low, int high) {
  std::pair<double, int> best;
  for (int frequency = low; frequency <= high; frequency += 20) {
    std::complex<double> sum;
    for (size_t at = 0; at < sound.size(); ++at) {
      sum += std::polar(1.0, 2 * std::numbers::pi * frequency * static_cast<double>(at) / 48'000) *
             static_cast<double>(sound[at]);
    }
    best = std::max(best, {std::abs(sum), frequency});
  }
  return best.second;
}

using Pitches = std::vector<int>;

// The share of the runs of eight melody notes in `played` that are also in the tunes at `path`.
double shareQuoted(const Pitches& played, const std::string& path) {
  constexpr int run = 8;
  std::set<Pitches> known;
  const Corpus corpus = readMidi((buildFolder() / "glia" / path).string()).corpus;
  for (const Piece* piece : corpus.pieces()) {
    Pitches melody;
    for (const Note& note : piece->notes) {
      if (note.channel == 0) melody.push_back(note.pitch);
      if (std::ssize(melody) >= run) known.emplace(melody.end() - run, melody.end());
    }
  }
  BOOST_REQUIRE(std::ssize(played) > 2 * run);
  int quoted = 0;
  for (auto at = played.begin(); at + run <= played.end(); ++at) {
    quoted += known.contains(Pitches(at, at + run));
  }
  return quoted / static_cast<double>(played.size() - run + 1);
}

Pitches melodyAfterLearning(Application& lesson, const std::string& source,
                            const std::string& path) {
  const Listener notes(lesson.local("notes"));
  lesson.send(source, "clear, read ../" + path);
  lesson.send(source, "wait");
  lesson.send("network", "wait");
  expectSound(20'000);
  Pitches melody;
  for (const Heard& note : notes.heard) {
    if (note.numbers[1] > 0 && note.numbers[2] == 1) melody.push_back(std::lround(note.numbers[0]));
  }
  return melody;
}

}  // namespace

BOOST_AUTO_TEST_CASE(digits_are_read_at_any_place_and_size) {
  const std::vector<std::pair<std::string, std::vector<Stroke>>> digits{
      {"zero", {{{.5, 0}, {.25, .2}, {.2, .7}, {.45, 1}, {.75, .8}, {.8, .25}, {.45, .03}}}},
      {"one", {{{.55, 0}, {.48, 1}}}},
      {"two", {{{.2, .2}, {.45, 0}, {.7, .15}, {.65, .45}, {.15, 1}, {.85, .95}}}},
      {"three", {{{.2, .1}, {.55, 0}, {.7, .2}, {.4, .45}, {.75, .65}, {.6, .95}, {.2, .95}}}},
      {"four", {{{.3, 0}, {.15, .6}, {.85, .55}}, {{.65, .1}, {.6, 1}}}},
      {"five",
       {{{.3, 0}, {.25, .45}, {.6, .4}, {.75, .7}, {.55, 1}, {.2, .9}}, {{.3, 0}, {.8, 0}}}},
      {"six", {{{.65, 0}, {.3, .35}, {.22, .8}, {.5, 1}, {.75, .75}, {.55, .52}, {.25, .7}}}},
      {"seven", {{{.15, .05}, {.8, 0}, {.45, 1}}}},
      {"eight", {{{.5, 0}, {.25, .2}, {.75, .75}, {.5, 1}, {.22, .78}, {.72, .2}, {.5, 0}}}},
      {"nine", {{{.72, .1}, {.45, 0}, {.22, .25}, {.45, .48}, {.75, .2}, {.65, 1}}}}};
  Application lesson("14-handwriting");
  for (const auto& [name, strokes] : digits) {
    BOOST_TEST(writeDigit(lesson, strokes, 20, 20, 220) == name);
    BOOST_TEST(writeDigit(lesson, strokes, 215, 8, 36) == name);
  }
  expectSound(1200);
  expectNoErrors();
}

BOOST_AUTO_TEST_CASE(faces_are_known_under_noise_and_half_covered) {
  Application lesson("15-faces");
  awaitPractice(lesson);
  for (int cover = 0; cover <= 4; ++cover) {
    BOOST_TEST(shareRecognised(lesson, 20, 0.4, cover) >= 0.85, "cover " << cover);
  }
  expectSound(400);
  expectNoErrors();
}

BOOST_AUTO_TEST_CASE(the_car_drives_ten_laps_of_a_new_track) {
  Application lesson("16-driving");
  giveWheelTo(Driver::demonstration, lesson);
  expectSound(14'000);
  giveWheelTo(Driver::network, lesson);
  lesson.awaitTraining();
  BOOST_TEST(lapsWithoutCrash(lesson, 10) == 10);
  lesson.send("network", "damage 1, wait");
  BOOST_TEST(lapsWithoutCrash(lesson, 10) == 0);
  expectNoErrors();
}

BOOST_AUTO_TEST_CASE(the_arm_reaches_unless_a_place_has_two_answers) {
  Application lesson("17-robot-arm");
  const auto babble = [&] {
    lesson.set("forget", 1);
    lesson.set("babbling", 1);
    expectSound(10'010);
    lesson.awaitTraining();
    return missesOfArm(lesson, 200);
  };
  BOOST_TEST(babble().back() < 0.02);
  const Listener shown(lesson.local("miss"));
  advance(300);
  BOOST_TEST(shown.last().numbers[0] < 2);
  lesson.set("both", 1);
  BOOST_TEST(babble()[100] > 0.1);
  expectNoErrors();
}

BOOST_AUTO_TEST_CASE(typed_words_are_pronounced) {
  Application lesson("18-pronunciation");
  BOOST_TEST(pronounce(lesson, "Hello world") == "HH AH0 L OW1 _ W ER1 L D");
  expectSound(900);
  BOOST_TEST(pronounce(lesson, "hat hate") == "HH AE1 T _ HH EY1 T");
  BOOST_TEST(pronounce(lesson, "snight") == "S N AY1 T");
  BOOST_TEST(pronounce(lesson, "it's six") == "IH1 T S _ S IH1 K S");
  BOOST_TEST(pronounce(lesson, "hat 77 !?" + std::string(300, '-') + " too late") == "HH AE1 T _");
  expectNoErrors();
}

BOOST_AUTO_TEST_CASE(the_voice_has_the_formants_of_its_vowels) {
  Application lesson("18-pronunciation");
  const auto say = [&](const std::string& vowel) {
    lesson.send("phonemes", "list " + vowel);
    advance(120);
    return render(40);
  };
  const std::vector<float> heed = say("IY1");
  BOOST_TEST(peakBetween(heed, 200, 1000) < 400);
  BOOST_TEST(peakBetween(heed, 1000, 2600) > 2000);
  const std::vector<float> hod = say("AA1");
  BOOST_TEST(peakBetween(hod, 200, 1000) > 600);
  BOOST_TEST(peakBetween(hod, 1000, 2600) < 1300);
}

BOOST_AUTO_TEST_CASE(one_tune_is_recited_and_many_are_not, *needsRealMachine()) {
  Application lesson("19-composition");
  const std::string tune = "tunes/ode-to-joy.mid";
  BOOST_TEST(shareQuoted(melodyAfterLearning(lesson, "one", tune), tune) > 0.8);
  BOOST_TEST(shareQuoted(melodyAfterLearning(lesson, "all", "tunes"), "tunes") < 0.3);
  expectNoErrors();
}

BOOST_AUTO_TEST_SUITE_END()
