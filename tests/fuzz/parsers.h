// Every parser that reads users' bytes, in one form, for the property tests and for libFuzzer.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace glia::test {

struct Parser {
  std::string_view name;
  // Throws an Error to refuse. Any other exception means that a property is broken.
  void (*parse)(std::string_view bytes);
  std::vector<std::string> samples;  // small and valid
};

std::vector<Parser> parsers();

// Gives changed bytes of a .glia file the checksum that lets them through to the checks behind it.
std::string withNewChecksum(std::string_view bytes);

}  // namespace glia::test
