// Changes the sample rate of a stream, by a windowed sinc in a table of phases. It is flat within
// 0.1 dB up to 0.3 times the lower rate, and delays by 16 samples of that rate.
#pragma once

#include "core/math/matrix.h"

namespace glia {

// Signals have a row for each channel. Only the constructor allocates.
class Resampler {
 public:
  Resampler() = default;
  // At most `maxWritten` samples are written between reads. `spare` samples of silence come first,
  // for a reader that must never run dry.
  Resampler(int channels, int fromRate, int toRate, int maxWritten, int spare = 0);

  void write(ConstView samples);
  int available() const;
  // As many samples as `samples` has columns, which must be available.
  void read(View samples);
  void reset();

 private:
  int fromRate_ = 1, toRate_ = 1, spare_ = 0;
  Matrix phases_;  // [phase][tap]
  Matrix history_;
  int filled_ = 0;
  int remainder_ = 0;  // the next output lies remainder_ / toRate_ past its first tap
};

}  // namespace glia
