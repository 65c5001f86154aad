// Shows training on standard error, if that is a terminal. While it exists, Ctrl-C ends the
// training and keeps the best weights so far.
#pragma once

#include "core/learning/monitor.h"
#include "core/stopwatch.h"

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
  Stopwatch sinceStart_, sinceDrawn_;
};

}  // namespace glia::cli
