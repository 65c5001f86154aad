// The one place where fmt is compiled.
#define FMT_HEADER_ONLY
#include "core/text.h"

#include <fmt/format.h>

namespace glia {

std::string formattedFrom(fmt::string_view text, fmt::format_args values) {
  return fmt::vformat(text, values);
}

}  // namespace glia
