// What a picture is made of: the shapes that [glia.screen] draws, in pixels from the top left.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/names.h"

namespace glia {

// As in Pd's data structures: a digit each for red, green and blue.
namespace colour {
constexpr float white = 888, pale = 777, grey = 444, black = 0, green = 163;
// From faint to full.
constexpr std::array<float, 3> blues{678, 468, 147}, oranges{876, 864, 840};
}  // namespace colour

struct Size {
  float width = 200;
  float height = 140;
};

struct Shape {
  enum class Kind { box, dot, line, label };

  static Shape box(float left, float top, float right, float bottom, float fill) {
    return {Kind::box, {left, top, right, bottom, fill}, 5, {}};
  }
  static Shape dot(float x, float y, float radius, float fill, float edge) {
    return {Kind::dot, {x, y, radius, fill, edge}, 5, {}};
  }
  static Shape line(float x1, float y1, float x2, float y2, float ink, float width) {
    return {Kind::line, {x1, y1, x2, y2, ink, width}, 6, {}};
  }
  // A word becomes a symbol, which Pd never frees: so a number goes as a number.
  static Shape label(float x, float y, float ink, std::string word) {
    return {Kind::label, {x, y, ink}, 3, std::move(word)};
  }
  static Shape label(float x, float y, float ink, float number) {
    return {Kind::label, {x, y, ink, number}, 4, {}};
  }

  Kind kind;
  std::array<float, 6> numbers;
  size_t count;  // of the numbers
  std::string word;
};
constexpr auto namesOf(Shape::Kind) { return names("box", "dot", "line", "label"); }

using Shapes = std::vector<Shape>;

}  // namespace glia
