// Real time since a start, whatever is done to the calendar. Any thread.
#pragma once

#include <chrono>

namespace glia {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
};

}  // namespace glia
