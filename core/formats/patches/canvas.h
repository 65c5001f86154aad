// The text of one window of a Pd patch. Users' words get in only through comment(), valueBox() and
// matchBox(), which keep them from ever being taken for messages, dollars or numbers.
#pragma once

#include <string>
#include <vector>

#include "core/data/value.h"

namespace glia {

// In pixels, at font size 12.
constexpr int characterWidth = 7;
constexpr int lineHeight = 16;
constexpr int margin = 20;
constexpr int boxStep = 32;  // from a box to the one below it

struct Place {
  int x;
  int y;
};

// Boxes are known by their numbers. A `width` is in characters, and 0 is Pd's own choice.
class Canvas {
 public:
  int object(Place place, std::string_view text, int width = 0);
  int message(Place place, std::string_view text);
  int subpatch(Place place, std::string_view name, const Canvas& inside);
  // Returns its height.
  int comment(Place place, std::string_view text, int width);
  void connect(int from, int outlet, int to, int inlet = 0);
  // The first outlet of each to the first inlet of the next. Returns the last.
  int chain(std::initializer_list<int> boxes);

  // Answers a bang with the value.
  int valueBox(Place place, Value value);
  // As [select] with that value.
  int matchBox(Place place, Value value);
  // Below a [select], sends one of two messages to an inlet of `to`.
  void addChoice(Place place, int select, std::string_view ifSo, std::string_view ifNot, int to,
                 int inlet);
  // Takes a list, and outputs the item in that column.
  int columnBox(Place place, int column);
  // Joins what `sources` output, from right to left, into one list. They stand `spacing` apart.
  int join(Place place, const std::vector<int>& sources, int spacing);

  // As a whole file, which starts with the lines `declarations`.
  std::string file(std::string_view declarations = "") const;

 private:
  int add(Place place, std::string_view kind, std::string_view text, int width);
  void include(Place place, int width, int height);
  std::string window(std::string_view title) const;

  std::string boxes_, cords_;
  int count_ = 0;
  Place corner_{400, 200};
};

// The lines that Pd breaks a text into, or more.
int linesOf(std::string_view text, int width);
std::string repeated(std::string_view text, int count);

}  // namespace glia
