// Runs a block of samples through a model: dense layers take it as one batch, and recurrent ones
// a sample at a time.
#include "core/networks/signal_model.h"

#include <algorithm>

#include "core/error.h"

namespace glia {
namespace {

int widthOf(const SignalModel& model) {
  int width = 0;
  for (const Dense& layer : model.front) width = std::max(width, layer.outputs());
  for (const Recurrent& layer : model.recurrent) width = std::max(width, layer.outputs());
  for (const Dense& layer : model.back) width = std::max(width, layer.outputs());
  return width;
}

}  // namespace

void checkSampleRate(double rate) {
  const bool usual = rate >= lowestSampleRate && rate <= highestSampleRate;
  if (rate != 0 && !usual) {
    throw Error("a sample rate of {} Hz is not between {} and {}", rate, lowestSampleRate,
                highestSampleRate);
  }
}

void SignalModel::checkSize() const {
  const int widest = std::max(inputChannels(), widthOf(*this));
  if (widest > maxSignalUnits) {
    throw Error("a layer of {} units is past the limit of {} for signals", widest, maxSignalUnits);
  }
  // The lower the rate, the longer the past that resampling keeps of each channel.
  if (sampleRate > 0 && static_cast<float>(inputChannels()) > sampleRate) {
    throw Error("{0} channels are past the limit of {1} for a model at {1} Hz", inputChannels(),
                sampleRate);
  }
}

bool SignalRunner::fits(const SignalModel& model) const {
  return input_.rows() == model.inputChannels() && freeOutput_.rows() == model.outputChannels() &&
         rows_.columns() == widthOf(model) &&
         std::equal(states_.begin(), states_.end(), model.recurrent.begin(), model.recurrent.end(),
                    [](const auto& state, const auto& layer) { return state.fits(layer); });
}

bool SignalRunner::load(const SignalModel& model) {
  model.checkSize();
  model_ = model;
  if (fits(model)) return true;
  states_.clear();
  for (const Recurrent& layer : model.recurrent) states_.emplace_back(layer);
  input_ = Matrix(model.inputChannels(), maxSamples);
  layers_[0] = layers_[1] = Matrix(widthOf(model), maxSamples);
  rows_ = Matrix(maxSamples, widthOf(model));
  fedBack_ = Matrix(model.inputChannels(), 1);
  freeOutput_ = Matrix(model.outputChannels(), maxSamples);
  return false;
}

bool SignalRunner::takeState(const SignalRunner& other) {
  if (!fits(other.model_)) return false;
  for (size_t at = 0; at < states_.size(); ++at) {
    states_[at].output = other.states_[at].output;
    states_[at].memory = other.states_[at].memory;
  }
  fedBack_ = other.fedBack_;
  return true;
}

void SignalRunner::reset() {
  for (RecurrentState& state : states_) state.reset();
  fedBack_.clear();
}

ConstView SignalRunner::run(int samples, const SignalControls& controls) {
  if (!controls.free) return pass(input(samples), controls);
  const int looped = std::min(input_.rows(), freeOutput_.rows());
  for (int sample = 0; sample < samples; ++sample) {
    for (int row = 0; row < input_.rows(); ++row) fedBack_[row][0] += input_[row][sample];
    const ConstView output = pass(fedBack_, controls);
    copy(output, freeOutput_.view().columnRange(sample, 1));
    fedBack_.clear();
    copy(output.rowRange(0, looped), fedBack_);
  }
  return freeOutput_.view().columnRange(0, samples);
}

View SignalRunner::pass(View input, const SignalControls& controls) {
  encode(input);
  const int samples = input.columns;
  View values = input;
  int turn = 0;
  const auto nextLayer = [&](int units) {
    return layers_[turn ^= 1].rowRange(0, units).columnRange(0, samples);
  };
  const auto passDense = [&](std::span<const Dense> layers) {
    for (const Dense& layer : layers) {
      const View output = nextLayer(layer.outputs());
      const bool scores = model_.scores && &layer == &layers.back();
      layer.forwardColumns(std::exchange(values, output), output,
                           scores ? Activation::linear : layer.activation);
    }
  };
  passDense(model_.front);
  for (size_t at = 0; at < states_.size(); ++at) {
    const Recurrent& layer = model_.recurrent[at];
    const View steps = rows_.rowRange(0, samples).columnRange(0, layer.outputs());
    layer.runColumns(values, states_[at], steps, controls.gain);
    values = nextLayer(layer.outputs());
    kernels().transpose(steps, values);
  }
  passDense(model_.back);
  values.rows = freeOutput_.rows();  // a Jordan layer may have more
  if (model_.skip > 0) kernels().addScaled(input, 1, values.rowRange(0, model_.skip));
  decode(values, controls.hold);
  return values;
}

void SignalRunner::encode(View input) {
  for (const Encoding::Field& field : model_.inputs->fields()) {
    const Rescaling scaling = {.before = -field.centre,
                               .factor = field.spread > 0 ? 1 / field.spread : 0,
                               .low = -Encoding::largestUnit,
                               .high = Encoding::largestUnit};
    fault_ |= !kernels().rescale(scaling, input.rowRange(field.unit, field.units()));
  }
}

void SignalRunner::decode(View output, bool hold) {
  bool finite = true;
  for (const Encoding::Field& field : model_.outputs->fields()) {
    const View own = output.rowRange(field.unit, field.units());
    if (field.categorical() && model_.scores) toProbabilities(own);
    const Rescaling scaling = {.factor = field.spread,
                               .after = field.centre,
                               .low = hold ? field.low : -largestSample,
                               .high = hold ? field.high : largestSample};
    finite &= kernels().rescale(scaling, own);
  }
  if (!finite) reset();
  fault_ |= !finite;
}

void SignalRunner::toProbabilities(View scores) {
  const View turned = rows_.rowRange(0, scores.columns).columnRange(0, scores.rows);
  kernels().transpose(scores, turned);
  kernels().softmax(turned);
  kernels().transpose(turned, scores);
}

}  // namespace glia
