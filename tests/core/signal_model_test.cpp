// Networks played as signals, and the amplifier files.
#include "core/formats/amplifier_file.h"
#include "core/networks/rnn_state.h"
#include "core/networks/signal_player.h"
#include "tests/support/audio.h"
#include "tests/support/checks.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(signal_model)

namespace {

std::vector<float> play(const SignalModel& model, std::vector<float> signal, float rate,
                        int block = 64) {
  SignalPlayer player;
  player.setRates(rate, 0);
  player.play(model);
  player.reset();
  for (size_t at = 0; at < signal.size(); at += block) {
    const View samples = {&signal[at], 1,
                          static_cast<int>(std::min<size_t>(block, signal.size() - at))};
    player.process(samples, samples);
  }
  return signal;
}

// The same one-unit GRU, whose gates all differ, as each tool would write it.
constexpr std::string_view torchGru = R"({"model_data": {"model": "SimpleRNN", "unit_type": "GRU",
  "input_size": 1, "hidden_size": 1, "output_size": 1, "skip": 1, "samplerate": 44100},
  "state_dict": {"rec.weight_ih_l0": [[0.1], [0.2], [0.3]], "rec.bias_ih_l0": [0.4, 0.5, 0.6],
  "rec.weight_hh_l0": [[0.7], [0.8], [0.9]], "rec.bias_hh_l0": [-0.1, -0.2, -0.3],
  "lin.weight": [[2]], "lin.bias": [0.25]}})";
constexpr std::string_view kerasGru = R"({"in_shape": [null, null, 1], "in_skip": 1, "layers": [
  {"type": "gru", "shape": [null, null, 1],
   "weights": [[[0.2, 0.1, 0.3]], [[0.8, 0.7, 0.9]], [[0.5, 0.4, 0.6], [-0.2, -0.1, -0.3]]]},
  {"type": "dense", "activation": "", "shape": [null, null, 1], "weights": [[[2]], [0.25]]}]})";
constexpr std::string_view namLstm = R"({"architecture": "LSTM", "sample_rate": 48000,
  "config": {"input_size": 1, "hidden_size": 1, "num_layers": 1},
  "weights": [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, -0.1, -0.2, -0.3, -0.4, 0.5, -0.5, 2, 0.25]})";

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

std::string replaced(std::string_view text, std::string_view part, std::string_view by) {
  return std::string(text).replace(text.find(part), part.size(), by);
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_signal_in_blocks_of_any_size_gives_what_single_steps_do) {
  Random random(1);
  const auto input = plucks(200, 1);
  for (const Cell cell : {Cell::elman, Cell::jordan, Cell::gru, Cell::lstm}) {
    for (const int units : {5, 16, 24, 70}) {
      Rnn network(cell, {1, units, 9, 1});
      network.randomize(random);
      RnnState state(network);
      std::vector<float> stepped = input;
      for (float& sample : stepped) sample = state.step(network, &sample)[0];
      for (const int block : {1, 37, 64}) {
        BOOST_TEST(errorToSignal(play(network.signalModel(), input, 48000, block), stepped) < 1e-9);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(resampling_is_flat_and_clean_to_ten_kilohertz) {
  const Encoding plain(1);
  Dense wire(1, 1);
  wire.weights[0][0] = 1;
  const SignalModel model = {
      .inputs = &plain, .outputs = &plain, .back = {&wire, 1}, .sampleRate = 48000};
  for (const float rate : {32000, 44100, 96000, 192000}) {
    for (const double hertz : {100, 10000}) {
      const auto tenth = static_cast<size_t>(rate / 10);
      const auto output = play(model, sine(hertz, rate, 2 * tenth), rate, hertz > 100 ? 64 : 1);
      const auto settled = std::span(output).last(tenth);
      const double level = decibelsAt(hertz, rate, settled);
      BOOST_TEST(std::abs(level) < 0.05);
      double power = 0;
      for (const double sample : settled) power += 2 * sample * sample / tenth;
      BOOST_TEST(std::abs(power - std::pow(10, level / 10)) < 1e-6);
    }
  }
}

BOOST_AUTO_TEST_CASE(both_forms_of_a_gru_follow_its_equations) {
  const auto input = plucks(50, 2);
  std::vector<float> expected;
  expected.reserve(input.size());
  double h = 0;
  for (const float x : input) {
    const double reset = sigmoid(0.1 * x + 0.4 + 0.7 * h - 0.1);
    const double update = sigmoid(0.2 * x + 0.5 + 0.8 * h - 0.2);
    h = (1 - update) * std::tanh(0.3 * x + 0.6 + reset * (0.9 * h - 0.3)) + update * h;
    expected.push_back(static_cast<float>(2 * h + 0.25 + x));
  }
  BOOST_TEST(decodeAmplifier(torchGru).sampleRate == 44100);
  for (const auto json : {torchGru, kerasGru}) {
    const Amplifier model = decodeAmplifier(json);
    BOOST_TEST(errorToSignal(play(model.signalModel(), input, 44100), expected) < 1e-11);
  }
}

BOOST_AUTO_TEST_CASE(a_nam_lstm_starts_from_its_own_state) {
  const Amplifier model = decodeAmplifier(namLstm);
  SignalRunner runner;
  runner.load(model.signalModel());
  model.start(runner);
  runner.input(1)[0][0] = 1;
  const double memory = sigmoid(0.3 + 0.2 - 0.2) * -0.5 + sigmoid(0.1) * std::tanh(0.5);
  const double expected = 2 * sigmoid(0.7 + 0.4 - 0.4) * std::tanh(memory) + 0.25;
  BOOST_TEST(std::abs(runner.run(1)[0][0] - expected) < 1e-6);
}

BOOST_AUTO_TEST_CASE(other_architectures_and_broken_files_are_refused_by_name) {
  const std::pair<std::string, std::string> cases[] = {
      {replaced(namLstm, "LSTM", "WaveNet"), "WaveNet"},
      {replaced(namLstm, "\"hidden_size\": 1", "\"hidden_size\": 1000000"), "fewer weights"},
      {replaced(namLstm, "0.25", "0.25, 1"), "more weights"},
      {replaced(namLstm, "0.25", "1e60"), "not a finite number"},
      {replaced(namLstm, "48000", "1e12"), "sample rate"},
      {replaced(kerasGru, "gru", "conv1d"), "conv1d"},
      {replaced(kerasGru, "\"\"", "\"elu\""), "elu"},
      {replaced(kerasGru, ", [-0.2, -0.1, -0.3]", ""), "reset_after"},
      {replaced(torchGru, "SimpleRNN", "GatedConvNet"), "GatedConvNet"},
      {replaced(torchGru, "lin.weight", "out.weight"), "lin.weight"},
      {replaced(torchGru, "\"skip\": 1", "\"skip\": 2"), "skip"},
      {std::string(100'000, '['), "nested"},
      {"[1, 2]", "not a model"}};
  for (const auto& each : cases) {
    BOOST_TEST(contains(errorOf([&] { decodeAmplifier(each.first); }), each.second));
  }
  for (size_t size = 0; size < kerasGru.size(); ++size) {
    BOOST_TEST(contains(errorOf([&] { decodeAmplifier(kerasGru.substr(0, size)); }), "JSON"));
  }
}

BOOST_AUTO_TEST_SUITE_END()
