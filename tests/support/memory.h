// This process's memory, as Linux counts it.
#pragma once

#include <fstream>
#include <string>

namespace glia::test {

// `field` is "VmRSS:" for what is resident, "VmHWM:" for its peak, or "VmData:" for all allocated.
inline double megabytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != field) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes / 1000;
}

// Makes the present use the peak.
inline void forgetPeakMemory() { std::ofstream("/proc/self/clear_refs") << 5; }

}  // namespace glia::test
