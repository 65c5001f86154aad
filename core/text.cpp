// The one place where fmt is compiled.
#define FMT_HEADER_ONLY
#include "core/text.h"

#include <fmt/format.h>

namespace glia {

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string formattedFrom(fmt::string_view text, fmt::format_args values) {
  return fmt::vformat(text, values);
}

}  // namespace glia
