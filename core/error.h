// The exception for everything that a user can put right. Its text is the one line that they see.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace glia {

class Error : public std::runtime_error {
 public:
  template <typename... Values>
  explicit Error(fmt::format_string<Values...> text, Values&&... values)
      : std::runtime_error(fmt::format(text, std::forward<Values>(values)...)) {}
};

}  // namespace glia
