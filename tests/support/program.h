// Runs a program as a user's shell would, without a shell.
#pragma once

#include <string>
#include <vector>

namespace glia::test {

struct Run {
  int status;
  std::string output;
  std::string errors;
  double peakMegabytes;  // never less than this process held when it started the program
};

Run run(const std::vector<std::string>& command);
// The built `glia`.
Run runGlia(std::vector<std::string> arguments);

}  // namespace glia::test
