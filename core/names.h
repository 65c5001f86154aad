// Words for enumerations. An enumeration that users type, or that files store, declares
//   constexpr auto namesOf(Cell) { return names("elman", "jordan", "gru", "lstm"); }
// beside itself, in the order of its values. Messages, flags and model files all use that list.
#pragma once

#include <array>
#include <span>
#include <string_view>

namespace glia {

constexpr auto names(auto... words) {
  return std::array<std::string_view, sizeof...(words)>{words...};
}

// Throws an Error that lists the choices.
size_t indexOfName(std::span<const std::string_view> choices, std::string_view word);

template <typename Enum>
constexpr std::string_view nameOf(Enum value) {
  return namesOf(value)[static_cast<size_t>(value)];
}

template <typename Enum>
Enum fromName(std::string_view word) {
  constexpr auto choices = namesOf(Enum{});
  return static_cast<Enum>(indexOfName(choices, word));
}

}  // namespace glia
