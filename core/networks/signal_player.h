// Plays signal models at a host's sample rate, and passes from one to the next without a click.
// All of it is for the audio thread. Only play() and setRates() may allocate, and not while the
// shapes and rates stay as they are.
#pragma once

#include "core/math/resampler.h"
#include "core/networks/signal_model.h"

namespace glia {

// One model, between resamplers if it has a rate of its own.
class SignalVoice {
 public:
  SignalRunner runner;

  void setRates(float hostRate, float defaultModelRate);
  // Goes on from where `other` is, if they have one shape and rate. Returns whether they have.
  bool takeState(const SignalVoice& other);
  void reset();
  bool takeFault();
  // Inputs that the model lacks are ignored, and those that `input` lacks are 0.
  ConstView process(ConstView input, const SignalControls& controls);

 private:
  struct Format {
    int hostRate = 0, modelRate = 0, inputs = 0, outputs = 0;
    bool operator==(const Format&) const = default;
  };

  Format format_;
  Resampler toModel_, toHost_;
  Matrix hostInput_, hostOutput_;
  bool fault_ = false;
};

class SignalPlayer {
 public:
  static constexpr int maxSamples = SignalRunner::maxSamples;
  // A recurrent model that cannot take over the last one's state first runs unheard this long.
  static constexpr float warmUpSeconds = 0.03F;

  float fadeSeconds = 0.02F;
  SignalControls controls;

  // `defaultModelRate` is for models that state none; with 0 they run at the host's.
  void setRates(float hostRate, float defaultModelRate);

  // Whether the model before the latest is still heard. It must live until then.
  bool fading() const { return fadeLeft_ > 0; }
  // Fades to `model`; wait until fading() is over, or the last fade is cut short. `warmed` may be
  // a runner of that model, whose state it then starts from.
  void play(const SignalModel& model, const SignalRunner* warmed = nullptr);
  void finishFade() { fadeLeft_ = 0; }
  // Ends any fade, and zeroes the state.
  void reset();

  // Up to maxSamples, a channel to a row. The two may be unpadded, and may overlap.
  void process(ConstView input, View output);
  // Whether a NaN or an infinity has been replaced since the last call.
  bool takeFault();

 private:
  SignalVoice voices_[2];
  int latest_ = 0;
  float hostRate_ = 0, defaultModelRate_ = 0;
  int fadeLength_ = 0, fadeLeft_ = 0;  // samples; while more are left than the length, it warms up
};

}  // namespace glia
