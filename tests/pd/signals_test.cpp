// [glia.rnn~] and [glia.mlp~], through libpd.
#include <fstream>

#include "core/formats/file.h"
#include "tests/support/audio.h"
#include "tests/support/pd_checks.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(signals)

namespace {

TestBox& addBetweenAdcAndDac(Patch& patch, const std::string& text) {
  auto& box = patch.add(text);
  patch.connect(patch.add("adc~ 1"), 0, box);
  patch.connect(box, 0, patch.add("dac~ 1"));
  return box;
}

std::string amplifierPath(const std::string& name) { return sharedData("amp-models") / name; }

std::vector<float> numbersIn(const std::string& name, int column = 0, int columns = 1) {
  std::ifstream file(amplifierPath(name));
  std::vector<float> numbers;
  float value = 0;
  for (int at = 0; file >> value; ++at, file.ignore()) {
    if (at % columns == column) numbers.push_back(value);
  }
  return numbers;
}

// One LSTM unit that rests at an offset, and takes so many inputs.
std::string smallAmplifier(float offset, const std::string& rate = "null", int inputs = 1) {
  const char* knob = inputs > 1 ? "0," : "";
  return formatted(R"({{"architecture": "LSTM", "sample_rate": {2},
      "config": {{"input_size": {3}, "hidden_size": 1, "num_layers": 1}},
      "weights": [0,{1}0, 0,{1}0, 1,{4}0, 0,{1}0,  0,1,0.2,9,  0,0,  1,{0}]}})",
                   offset, knob, rate, inputs, inputs > 1 ? "1," : "");
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_capture_from_two_arrays_plays_the_effect) {
  Patch patch;
  const auto dry = plucks(240'000, 1);
  addArray(patch, "dry", dry);
  addArray(patch, "wet", distorted(dry));
  auto& rnn = patch.add("glia.rnn -name effect -epochs 6 1 16 1");
  auto& player = addBetweenAdcAndDac(patch, "glia.rnn~ effect");
  rnn.send("capture dry wet, wait");
  player.send("reset, info");
  BOOST_TEST(player.status.has("samplerate 48000"));
  const auto other = plucks(48'000, 2);
  BOOST_TEST(errorToSignal(render(1000, other), distorted(other)) < 0.01);
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(amplifier_models_match_their_references, *needsData("amp-models")) {
  Patch patch;
  auto& player = addBetweenAdcAndDac(patch, "glia.rnn~");
  const auto check = [&](const std::string& name, const auto& input, const auto& wanted) {
    player.send("read " + escaped(amplifierPath(name)) + ", wait, reset");
    const auto output = render(100, input);
    float worst = 0;
    for (size_t at = 0; at < wanted.size(); ++at)
      worst = std::max(worst, std::abs(output[at] - wanted[at]));
    BOOST_TEST_MESSAGE(name << " differs by " << worst);
    BOOST_TEST((wanted.size() >= 100U && worst < 1e-4F));
  };
  for (const std::string name : {"rtneural/gru", "rtneural/lstm"}) {
    check(name + ".json", numbersIn(name + "_x_python.csv"), numbersIn(name + "_y_python.csv"));
  }
  const std::string wright = "wright/ht1-lstm32";
  check(wright + ".json", numbersIn(wright + "_x_y.csv", 0, 2),
        numbersIn(wright + "_x_y.csv", 1, 2));
  player.send("read " + escaped(amplifierPath("nam/lstm.nam")) + ", wait, info");
  BOOST_TEST(player.status.has("layers 1 3 1"));
  player.send("read " + escaped(amplifierPath("nam/wavenet.nam")) + ", wait");
  BOOST_TEST(contains(onlyError(), "WaveNet"));
}

BOOST_AUTO_TEST_CASE(a_model_keeps_its_tone_at_other_sample_rates) {
  Patch patch;
  auto& player = addBetweenAdcAndDac(patch, "glia.rnn~");
  writeFile(patch.folder() / "stated.nam", smallAmplifier(0, "48000"));
  writeFile(patch.folder() / "unstated.nam", smallAmplifier(0));
  const auto level = [&](int rate, double hertz) {
    setSampleRate(rate);
    const auto output = render(300, sine(hertz, rate, rate, 0.1));
    return decibelsAt(hertz, rate, std::span(output).last(rate / 10));
  };
  for (const char* start : {"read stated.nam, wait", "samplerate 48000, read unstated.nam, wait"}) {
    player.send(start);
    for (const double hertz : {200, 10'000}) {
      const double own = level(48'000, hertz);
      BOOST_TEST(std::abs(level(44'100, hertz) - own) < 0.1);
      BOOST_TEST(std::abs(level(96'000, hertz) - own) < 0.1);
    }
  }
  BOOST_TEST(allocationsIn([] { advance(10); }) == 0);
  const double resampled = level(96'000, 10'000);
  player.send("samplerate 0");
  BOOST_TEST(level(96'000, 10'000) > resampled + 3);
  setSampleRate(48'000);
}

BOOST_AUTO_TEST_CASE(swaps_never_click_and_bad_input_leaves_the_model_playing) {
  Patch patch;
  auto& player = addBetweenAdcAndDac(patch, "glia.rnn~");
  writeFile(patch.folder() / "a.nam", smallAmplifier(0));
  writeFile(patch.folder() / "b.nam", smallAmplifier(0.5F));
  writeFile(patch.folder() / "cut.nam", smallAmplifier(0).substr(0, 90));
  writeFile(patch.folder() / "empty.nam", "");
  player.send("read a.nam, wait");
  for (const double peak : {0.0, 0.2}) {
    const auto tone = sine(250, 48'000, 48'000, peak);
    render(100, tone);
    auto heard = render(100, tone);
    const float usual = largestStep(heard);
    for (const char* swap : {"read b.nam, wait", "read a.nam, wait", "read b.nam, wait"}) {
      player.send(swap);
      for (const float sample : render(40, tone)) heard.push_back(sample);
    }
    BOOST_TEST(largestStep(heard) < usual + 0.001F);
  }
  const float rest = render(200).back();
  for (const std::string file : {"cut.nam", "empty.nam", "absent.nam"}) {
    player.send("read " + file + ", wait");
    BOOST_TEST(contains(onlyError(), file));
  }
  const float bad[] = {NAN, INFINITY};
  for (const float sample : render(10, bad)) BOOST_REQUIRE(std::abs(sample - rest) < 1e-5F);
  BOOST_TEST(contains(onlyError(), "NaN"));
}

BOOST_AUTO_TEST_CASE(knobs_are_further_channels) {
  Patch patch;
  auto& player = patch.add("glia.rnn~");
  auto& snake = patch.add("snake~ in 2");
  auto& knob = patch.add("sig~");
  patch.connect(player, 0, patch.add("dac~ 1"));
  writeFile(patch.folder() / "knob.nam", smallAmplifier(0, "null", 2));
  player.send("read knob.nam, wait");
  const float low = render(100).back();
  BOOST_TEST(contains(onlyError(), "2 channels"));
  patch.connect(knob, 0, snake, 1);
  patch.connect(snake, 0, player);
  knob.send("1");
  BOOST_TEST(render(100).back() > low + 0.3F);
}

BOOST_AUTO_TEST_CASE(a_free_signal_runs_the_pattern_that_was_learned) {
  Patch patch;
  auto& rnn = patch.add("glia.rnn -name loop 1 16 1");
  auto& player = addBetweenAdcAndDac(patch, "glia.rnn~ -free 1 loop");
  rnn.send("sequence 0 0.25 0 0.75, train, wait");
  player.send("reset");
  const auto output = render(10);
  BOOST_TEST(std::abs(output[401] - 0.0F) + std::abs(output[402] - 0.75F) < 0.03F);
}

BOOST_AUTO_TEST_CASE(the_signal_mlp_follows_its_network_in_every_channel) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp -name map -epochs 200");
  auto& player = patch.add("glia.mlp~ map");
  auto& parts = patch.add("snake~ out 3");
  patch.connect(patch.add("adc~ 1"), 0, player);
  patch.connect(player, 0, parts);
  patch.connect(parts, 2, patch.add("dac~ 1"));
  const std::vector<float> half(9600, 0.5F);
  BOOST_TEST(render(10, half).back() == 0);
  mlp.send("add 0 low, add 0.4 middle, add 0.6 high, train, write m.glia, wait");
  const auto rising = render(100, half);
  mlp.send("0.5");
  const float third = mlp.status.last("probabilities").numbers.at(2);
  BOOST_TEST(std::abs(rising.back() - third) < 1e-4F);
  BOOST_TEST(largestStep(rising) < 0.002F);
  BOOST_TEST(allocationsIn([&] { render(10, half); }) == 0);
  mlp.send("damage 1");
  BOOST_TEST(std::abs(render(100, half).back() - 1 / 3.0F) < 1e-4F);
  patch.remove(mlp);
  BOOST_TEST(std::abs(render(100, half).back() - 1 / 3.0F) < 1e-4F);
  player.send("read m.glia, wait");
  BOOST_TEST(std::abs(render(100, half).back() - third) < 1e-4F);
  BOOST_TEST(takeErrors().empty());
  patch.add("glia.mlp -name wide 1 5000 1").send("wait");
  player.send("set wide");
  BOOST_TEST(render(100, half).back() == 0);
  BOOST_TEST(contains(onlyError(), "4096"));
  player.send("set nobody");
  BOOST_TEST(contains(onlyError(), "nobody"));
}

BOOST_AUTO_TEST_CASE(the_signal_mlp_holds_its_range_at_any_block_size) {
  for (const int block : {1, 64, 256}) {
    Patch patch;
    patch.add(formatted("block~ {}", block));
    auto& mlp = patch.add("glia.mlp -name map -activation linear 1 4 1");
    auto& input = patch.add("sig~");
    auto& player = patch.add("glia.mlp~ map");
    auto& probe = patch.add("snapshot~");
    patch.connect(input, 0, player);
    patch.connect(player, 0, probe);
    mlp.send("add 0 200, add 1 800, train, wait");
    for (const char* value : {"0.25", "3"}) {
      input.send(value);
      advance(300);
      BOOST_TEST(std::abs(probe.ask("bang")[0] - mlp.ask(value)[0]) < 0.01F);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
