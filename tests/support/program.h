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
// Pd itself, in batch mode, or the program that GLIA_PD names. It finds Glia in the build folder
// or, given a `home`, only where it would for that user.
Run runPd(const std::vector<std::string>& patches, const std::string& home = "");

// A patch that prints what its boxes output. It sends the messages, each "receiver text, text",
// as it loads, and quits so many logical milliseconds later.
std::string scriptPatch(const std::vector<std::string>& boxes,
                        const std::vector<std::string>& messages, int milliseconds = 0);

}  // namespace glia::test
