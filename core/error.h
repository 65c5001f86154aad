// The exception for everything that a user can put right. Its text is the one line that they see.
#pragma once

#include <stdexcept>

#include "core/text.h"

namespace glia {

class Error : public std::runtime_error {
 public:
  template <typename... Values>
  explicit Error(fmt::format_string<const Values&...> text, const Values&... values)
      : std::runtime_error(formatted(text, values...)) {}
};

}  // namespace glia
