// Text, never by the locale. Use formatted() instead of fmt::format: fmt is compiled once, behind
// it, so that nothing links fmt's shared library and other files stay quick to build.
#pragma once

#include <fmt/core.h>

#include <string>

namespace glia {

// Of ASCII letters only.
std::string lowerCase(std::string_view text);

std::string formattedFrom(fmt::string_view text, fmt::format_args values);

template <typename... Values>
std::string formatted(fmt::format_string<const Values&...> text, const Values&... values) {
  return formattedFrom(text, fmt::make_format_args(values...));
}

}  // namespace glia
