// A network as the signal objects see it, and the runner that puts samples through one.
#pragma once

#include <utility>

#include "core/data/encoding.h"
#include "core/networks/recurrent.h"

namespace glia {

constexpr float lowestSampleRate = 100;
constexpr float highestSampleRate = 768'000;

constexpr float largestSample = 1e30F;  // leaves room for resampling
constexpr int maxSignalUnits = 4096;    // in a layer, and as channels

// Throws an Error unless the rate is 0, which states none, or between those two.
void checkSampleRate(double rate);

// Points into a network that must outlive it. There is a channel for each input and output unit.
struct SignalModel {
  const Encoding* inputs = nullptr;
  const Encoding* outputs = nullptr;
  std::span<const Dense> front;
  std::span<const Recurrent> recurrent;
  std::span<const Dense> back;
  int skip = 0;         // so many input units are added to the output units
  bool scores = false;  // the last net sums of each category are to become probabilities
  float sampleRate = 0;

  // Throws an Error past maxSignalUnits, or past an input channel for each hertz of its rate.
  void checkSize() const;
  bool empty() const { return recurrent.empty() && back.empty(); }
  int inputChannels() const { return empty() ? 0 : inputs->units(); }
  int outputChannels() const { return empty() ? 0 : outputs->units(); }
};

struct SignalControls {
  float gain = 1;     // of the recurrent weights
  bool free = false;  // each output sample is added to the next input sample
  bool hold = false;  // outputs stay within the examples' range
};

// Signals here have a row for each channel, and a column for each sample.
class SignalRunner {
 public:
  static constexpr int maxSamples = 64;

  // Returns whether the model has the shape of the last: then the state stays, and nothing is
  // allocated.
  bool load(const SignalModel& model);
  const SignalModel& model() const { return model_; }
  std::span<RecurrentState> states() { return states_; }
  // Goes on from where `other` is, if their models have one shape. Returns whether they have.
  bool takeState(const SignalRunner& other);
  void reset();

  // To be filled before each run().
  View input(int samples) { return input_.view().columnRange(0, samples); }
  // The result is finite, and valid until the next call.
  ConstView run(int samples, const SignalControls& controls = {});
  // Whether a NaN or an infinity has been replaced since the last call.
  bool takeFault() { return std::exchange(fault_, false); }

 private:
  bool fits(const SignalModel& model) const;
  View pass(View input, const SignalControls& controls);
  void encode(View input);
  void decode(View output, bool hold);
  void toProbabilities(View scores);

  SignalModel model_;
  std::vector<RecurrentState> states_;
  Matrix input_;
  Matrix layers_[2];  // each layer reads one and writes the other
  Matrix rows_;       // a sample to a row
  Matrix fedBack_, freeOutput_;
  bool fault_ = false;
};

}  // namespace glia
