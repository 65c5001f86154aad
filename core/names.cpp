// Words for enumerations.
#include "core/names.h"

#include <algorithm>
#include <string>

#include "core/error.h"

namespace glia {

size_t indexOfName(std::span<const std::string_view> choices, std::string_view word) {
  const auto found = std::find(choices.begin(), choices.end(), word);
  if (found != choices.end()) return found - choices.begin();
  std::string list;
  for (const auto choice : choices) list.append(list.empty() ? "" : ", ").append(choice);
  throw Error("'{}' is not one of {}", word, list);
}

}  // namespace glia
