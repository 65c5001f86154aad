// Boxes and cords in Pd's file format.
#include "core/formats/patches/canvas.h"

#include <algorithm>

#include "core/text.h"

namespace glia {
namespace {

constexpr int usualWidth = 60;
// Pd breaks a word at 1000 bytes, even in the middle of an escape.
constexpr size_t longestWord = 200;

bool isLetter(char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; }

// Pd reads such a word back as it is.
bool isPlain(Value value) {
  const auto harmless = [](char letter) {
    return isLetter(letter) || (letter >= '0' && letter <= '9') || letter == '_' || letter == '-';
  };
  return !value.isWord() || (isLetter(value.word[0]) && value.word.size() < longestWord &&
                             std::ranges::all_of(value.word, harmless));
}

std::string escaped(std::string_view text) {
  std::string result;
  size_t length = 0;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool startsCharacter = (byte & 0xc0) != 0x80;
    const bool breaks = length >= (startsCharacter ? longestWord : longestWord + 4);
    if (byte <= ' ' || breaks) {
      result += ' ';
      length = 0;
    }
    if (byte <= ' ') continue;
    if (letter == ';' || letter == ',' || letter == '$' || letter == '\\') result += '\\';
    result += letter;
    ++length;
  }
  return result;
}

}  // namespace

int linesOf(std::string_view text, int width) {
  int lines = 1;
  for (const auto room = static_cast<size_t>(width); text.size() > room; ++lines) {
    const size_t space = text.rfind(' ', room - 1);
    text.remove_prefix(space == std::string_view::npos ? room : space + 1);
  }
  return lines;
}

std::string repeated(std::string_view text, int count) {
  std::string result;
  for (; count > 0; --count) result += text;
  return result;
}

int Canvas::add(Place place, std::string_view kind, std::string_view text, int width) {
  boxes_ += formatted("#X {} {} {} {}{};\n", kind, place.x, place.y, escaped(text),
                      width > 0 ? formatted(", f {}", width) : "");
  const int columns = width > 0 ? width : std::min(usualWidth, static_cast<int>(text.size()) + 1);
  include(place, columns * characterWidth, linesOf(text, columns) * lineHeight);
  return count_++;
}

void Canvas::include(Place place, int width, int height) {
  corner_ = {std::max(corner_.x, place.x + width + margin),
             std::max(corner_.y, place.y + height + margin)};
}

int Canvas::object(Place place, std::string_view text, int width) {
  return add(place, "obj", text, width);
}

int Canvas::message(Place place, std::string_view text) { return add(place, "msg", text, 0); }

int Canvas::comment(Place place, std::string_view text, int width) {
  add(place, "text", text, width);
  return (linesOf(text, width) + static_cast<int>(std::ranges::count(text, ';'))) * lineHeight;
}

int Canvas::subpatch(Place place, std::string_view name, const Canvas& inside) {
  boxes_ += inside.window("inside 0") + inside.boxes_ + inside.cords_;
  boxes_ += formatted("#X restore {} {} pd {};\n", place.x, place.y, name);
  include(place, static_cast<int>(name.size() + 4) * characterWidth, lineHeight);
  return count_++;
}

void Canvas::connect(int from, int outlet, int to, int inlet) {
  cords_ += formatted("#X connect {} {} {} {};\n", from, outlet, to, inlet);
}

int Canvas::chain(std::initializer_list<int> boxes) {
  for (const int* box = boxes.begin() + 1; box != boxes.end(); ++box) connect(box[-1], 0, *box);
  return boxes.end()[-1];
}

int Canvas::valueBox(Place place, Value value) {
  if (isPlain(value)) return object(place, (value.isWord() ? "symbol " : "f ") + textOf(value));
  std::string bytes;
  for (const char letter : value.word)
    bytes += formatted("{} ", static_cast<unsigned char>(letter));
  Canvas word;
  const int top = margin + boxStep + linesOf(bytes, usualWidth) * lineHeight + lineHeight;
  word.chain({word.object({margin, margin}, "inlet"),
              word.message({margin, margin + boxStep}, bytes),
              word.object({margin, top}, "list tosymbol"),
              word.object({margin, top + boxStep}, "outlet")});
  word.comment({140, top}, "These bytes spell: " + std::string(value.word), usualWidth);
  return subpatch(place, "word", word);
}

int Canvas::matchBox(Place place, Value value) {
  if (isPlain(value)) return object(place, "sel " + textOf(value));
  Canvas match;
  const int order = match.chain(
      {match.object({margin, margin}, "inlet"), match.object({margin, margin + boxStep}, "t a b")});
  const int word = match.valueBox({90, margin + 2 * boxStep}, value);
  const int select = match.object({margin, margin + 3 * boxStep}, "sel word");
  match.chain({order, select, match.object({margin, margin + 4 * boxStep}, "outlet")});
  match.connect(order, 1, word);
  match.connect(word, 0, select, 1);
  match.connect(select, 1, match.object({90, margin + 4 * boxStep}, "outlet"));
  return subpatch(place, "sel", match);
}

void Canvas::addChoice(Place place, int select, std::string_view ifSo, std::string_view ifNot,
                       int to, int inlet) {
  for (const int outlet : {0, 1}) {
    const int box = message({place.x + outlet * 40, place.y}, outlet == 0 ? ifSo : ifNot);
    connect(select, outlet, box);
    connect(box, 0, to, inlet);
  }
}

int Canvas::columnBox(Place place, int column) {
  return message(place, formatted("list ${}", column + 1));
}

int Canvas::join(Place place, const std::vector<int>& sources, int spacing) {
  // [pack] cannot take a column whose labels are now words and now numbers.
  int joined = sources.back();
  for (auto at = std::ssize(sources) - 2; at >= 0; --at) {
    const int append = object({place.x + static_cast<int>(at) * spacing, place.y}, "list append");
    connect(sources[at], 0, append);
    connect(joined, 0, append, 1);
    joined = append;
  }
  return joined;
}

std::string Canvas::window(std::string_view title) const {
  return formatted("#N canvas 60 60 {} {} {};\n", std::min(corner_.x, 1200),
                   std::min(corner_.y, 800), title);
}

std::string Canvas::file(std::string_view declarations) const {
  return window("12") + std::string(declarations) + boxes_ + cords_;
}

}  // namespace glia
