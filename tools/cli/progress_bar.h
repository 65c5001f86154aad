// Shows training on standard error, if that is a terminal. While it exists, Ctrl-C ends the
// training and keeps the best weights so far.
#pragma once

#include <chrono>

#include "core/learning/monitor.h"

namespace glia::cli {

class ProgressBar : public TrainingMonitor {
 public:
  ProgressBar();
  ~ProgressBar() override;

  bool cancelled() override;
  bool due() override;
  void report(const Progress& progress) override;
  void warn(const std::string& line) override;

 private:
  void endLine();

  bool onTerminal_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point lastDrawn_ = start_;
};

}  // namespace glia::cli
