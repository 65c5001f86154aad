// Shows training on a terminal.
#include "tools/cli/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <utility>

#include "core/text.h"
#include "tools/cli/report.h"

namespace glia::cli {
namespace {

constexpr int barWidth = 24;
volatile std::sig_atomic_t interrupted = 0;

void interrupt(int signal) {
  interrupted = 1;
  std::signal(signal, SIG_DFL);  // a second Ctrl-C ends the program
}

}  // namespace

ProgressBar::ProgressBar() : onTerminal_(isatty(STDERR_FILENO) != 0) {
  std::signal(SIGINT, interrupt);
}

ProgressBar::~ProgressBar() {
  std::signal(SIGINT, SIG_DFL);
  endLine();
}

bool ProgressBar::cancelled() { return interrupted != 0; }

bool ProgressBar::due() { return onTerminal_ && sinceDrawn_.seconds() > 0.1; }

void ProgressBar::report(const Progress& progress) {
  if (!onTerminal_) return;
  sinceDrawn_ = {};
  const float share = std::clamp(progress.share, 0.0F, 1.0F);
  std::string line = formatted("\r[{:<{}}] {:3.0f}% {:4.0f} s  loss {:.4f}",
                               std::string(static_cast<size_t>(share * barWidth), '#'), barWidth,
                               100 * share, sinceStart_.seconds(), progress.loss);
  if (progress.validationLoss) line += formatted("  validation {:.4f}", *progress.validationLoss);
  std::fprintf(stderr, "%s\033[K", line.c_str());
  drawn_ = true;
}

void ProgressBar::warn(const std::string& line) {
  endLine();
  cli::warn(line);
}

void ProgressBar::endLine() {
  if (std::exchange(drawn_, false)) std::fputc('\n', stderr);
}

}  // namespace glia::cli
