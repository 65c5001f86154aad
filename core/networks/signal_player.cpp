// Resampling around a model, and the crossfade between two.
#include "core/networks/signal_player.h"

#include <algorithm>

#include "core/denormals.h"

namespace glia {
namespace {

constexpr int maxSamples = SignalRunner::maxSamples;

inline void copyChannels(ConstView from, View to) {
  const int shared = std::min(from.rows, to.rows);
  copy(from.rowRange(0, shared), to);
  fill(to.rowRange(shared, to.rows - shared), 0);
}

}  // namespace

void SignalVoice::setRates(float hostRate, float defaultModelRate) {
  const SignalModel& model = runner.model();
  const float modelRate = model.sampleRate > 0 ? model.sampleRate : defaultModelRate;
  const auto whole = [](float rate) { return static_cast<int>(std::lround(rate)); };
  const bool resamples =
      modelRate > 0 && hostRate >= lowestSampleRate && whole(modelRate) != whole(hostRate);
  Format format;
  if (resamples) {
    format = {whole(hostRate), whole(modelRate), model.inputChannels(), model.outputChannels()};
  }
  if (format == format_) return;
  format_ = {};  // it plays unresampled if memory runs out here
  if (!resamples) return;
  const int ratio = format.modelRate / format.hostRate + 1;
  toModel_ = Resampler(format.inputs, format.hostRate, format.modelRate, maxSamples);
  toHost_ = Resampler(format.outputs, format.modelRate, format.hostRate, maxSamples * ratio, 1);
  hostInput_ = Matrix(format.inputs, maxSamples);
  hostOutput_ = Matrix(format.outputs, maxSamples);
  format_ = format;
}

bool SignalVoice::takeState(const SignalVoice& other) {
  if (format_ != other.format_ || !runner.takeState(other.runner)) return false;
  if (format_.hostRate > 0) {
    toModel_ = other.toModel_;
    toHost_ = other.toHost_;
  }
  return true;
}

bool SignalVoice::takeFault() {
  const bool inModel = runner.takeFault();
  return std::exchange(fault_, false) || inModel;
}

void SignalVoice::reset() {
  runner.reset();
  toModel_.reset();
  toHost_.reset();
}

ConstView SignalVoice::process(ConstView input, const SignalControls& controls) {
  if (runner.model().empty()) return {};
  if (format_.hostRate == 0) {
    copyChannels(input, runner.input(input.columns));
    return runner.run(input.columns, controls);
  }
  const View channels = hostInput_.view().columnRange(0, input.columns);
  copyChannels(input, channels);
  fault_ |= !kernels().rescale({.low = -largestSample, .high = largestSample}, channels);
  toModel_.write(channels);
  while (const int count = std::min(toModel_.available(), maxSamples)) {
    toModel_.read(runner.input(count));
    toHost_.write(runner.run(count, controls));
  }
  const View output = hostOutput_.view().columnRange(0, input.columns);
  toHost_.read(output);
  return output;
}

void SignalPlayer::setRates(float hostRate, float defaultModelRate) {
  hostRate_ = hostRate;
  defaultModelRate_ = defaultModelRate;
  voices_[latest_].setRates(hostRate, defaultModelRate);
  if (fading()) voices_[1 - latest_].setRates(hostRate, defaultModelRate);
}

void SignalPlayer::play(const SignalModel& model, const SignalRunner* warmed) {
  const SignalVoice& earlier = voices_[latest_];
  SignalVoice& voice = voices_[latest_ ^= 1];
  voice.runner.load(model);
  voice.setRates(hostRate_, defaultModelRate_);
  voice.reset();
  const bool continues = !warmed && voice.takeState(earlier);
  if (warmed) voice.runner.takeState(*warmed);
  fadeLength_ = static_cast<int>(fadeSeconds * hostRate_);
  const bool warms = !continues && !model.recurrent.empty();
  fadeLeft_ = fadeLength_ + (warms ? static_cast<int>(warmUpSeconds * hostRate_) : 0);
}

void SignalPlayer::reset() {
  finishFade();
  voices_[latest_].reset();
}

void SignalPlayer::process(ConstView input, View output) {
  const FlushDenormals flush;
  const ConstView latest = voices_[latest_].process(input, controls);
  if (!fading()) return copyChannels(latest, output);
  const ConstView earlier = voices_[1 - latest_].process(input, controls);
  // A smooth step in amplitude, since the two signals are much alike.
  float shares[maxSamples];
  for (int sample = 0; sample < output.columns; ++sample) {
    const float done =
        std::clamp(1 - (fadeLeft_ - sample - 1.0F) / (fadeLength_ + 1e-3F), 0.F, 1.F);
    shares[sample] = done * done * (3 - 2 * done);
  }
  for (int channel = 0; channel < output.rows; ++channel) {
    for (int sample = 0; sample < output.columns; ++sample) {
      const float from = channel < earlier.rows ? earlier[channel][sample] : 0;
      const float to = channel < latest.rows ? latest[channel][sample] : 0;
      output[channel][sample] = (1 - shares[sample]) * from + shares[sample] * to;
    }
  }
  fadeLeft_ = std::max(0, fadeLeft_ - output.columns);
}

bool SignalPlayer::takeFault() {
  const bool earlier = voices_[1 - latest_].takeFault();
  return voices_[latest_].takeFault() || earlier;
}

}  // namespace glia
