// Scanned digits as a mouse would draw them: thinned to a line, distorted, and drawn again.
#include <algorithm>
#include <array>
#include <cmath>

#include "core/math/random.h"
#include "core/names.h"
#include "tools/lessons/lesson_models.h"

namespace glia {
namespace {

constexpr int side = 8;
constexpr int fineSide = 4 * side + 2;  // the scans were made from 32 by 32 pixels; and a margin
constexpr auto digitNames =
    names("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine");

struct Point {
  float x, y;
};
using Ink = std::vector<Point>;
using Bitmap = std::array<std::array<bool, fineSide>, fineSide>;

// The scans come from one school of writing, which crosses its sevens and curls its nines. These
// are other common forms. A pair of figures is a point (across, down), and a slash lifts the pen.
constexpr std::pair<int, std::string_view> otherForms[] = {
    {0, "40 11 04 17 49 78 85 71 40"},
    {1, "40 49"},
    {1, "22 40 49"},
    {1, "22 40 49 / 19 79"},
    {1, "14 50 59"},
    {2, "12 30 50 72 64 19 89"},
    {2, "11 40 61 64 48 19 07 26 58 89"},
    {2, "10 70 19 89"},
    {3, "11 40 61 63 34 65 77 59 29 18"},
    {3, "10 70 34 65 77 59 18"},
    {4, "10 15 85 / 60 69"},
    {4, "10 14 74 / 70 79"},
    {4, "69 60 06 86"},
    {4, "40 06 86 / 53 59"},
    {5, "70 20 14 43 75 77 49 18"},
    {5, "80 10 14 64 76 68 49 19"},
    {6, "60 31 14 17 39 69 77 65 35 17"},
    {6, "40 15 18 49 78 76 45 27"},
    {7, "10 80 39"},
    {7, "12 10 70 55 49"},
    {7, "10 70 69"},
    {7, "10 80 39 / 35 85"},
    {8, "61 40 11 13 66 78 49 18 26 62 61"},
    {8, "44 22 21 40 61 62 44 16 18 49 78 76 44"},
    {9, "71 40 11 13 34 63 71 79"},
    {9, "71 50 21 13 35 64 71 49"},
    {9, "72 60 30 12 24 54 72 76 59 28"},
};

Ink inkOfForm(std::string_view form, Random& random) {
  constexpr int pointsInLine = 12;
  Ink ink;
  bool penDown = false;
  for (size_t at = 0; at < form.size(); at += penDown ? 3 : 2) {
    if (form[at] == '/') {
      penDown = false;
      continue;
    }
    const auto shaky = [&](char figure) {
      return static_cast<float>(figure - '0') + 0.3F * random.normal();
    };
    const Point end{shaky(form[at]), shaky(form[at + 1])};
    const Point start = penDown ? ink.back() : end;
    for (int step = 1; step <= pointsInLine; ++step) {
      const float share = static_cast<float>(step) / pointsInLine;
      ink.push_back({std::lerp(start.x, end.x, share), std::lerp(start.y, end.y, share)});
    }
    penDown = true;
  }
  return ink;
}

// The pixels that are more than half covered, by bilinear interpolation.
Bitmap enlarged(std::span<const float> scan) {
  Bitmap bitmap{};
  for (int y = 1; y + 1 < fineSide; ++y) {
    for (int x = 1; x + 1 < fineSide; ++x) {
      const auto nearness = [](int pixel, int cell) {
        return std::max(0.0, 1 - std::abs((pixel - 2.5) / 4 - cell));
      };
      double grey = 0;
      for (int cell = 0; cell < side * side; ++cell) {
        grey += scan[cell] * nearness(x, cell % side) * nearness(y, cell / side);
      }
      bitmap[y][x] = grey > 8;
    }
  }
  return bitmap;
}

// One pass of Zhang and Suen's thinning (1984). Returns whether it removed anything.
bool peel(Bitmap& bitmap, bool fromSouthEast) {
  const Bitmap old = bitmap;
  for (int y = 1; y + 1 < fineSide; ++y) {
    for (int x = 1; x + 1 < fineSide; ++x) {
      const std::array ring{old[y - 1][x], old[y - 1][x + 1], old[y][x + 1], old[y + 1][x + 1],
                            old[y + 1][x], old[y + 1][x - 1], old[y][x - 1], old[y - 1][x - 1]};
      const auto inked = std::count(ring.begin(), ring.end(), true);
      int arcs = 0;
      for (int at = 0; at < 8; ++at) arcs += !ring[at] && ring[(at + 1) % 8];
      const bool sheltered = fromSouthEast ? ring[2] && ring[4] && (ring[0] || ring[6])
                                           : ring[0] && ring[6] && (ring[2] || ring[4]);
      if (inked >= 3 && inked <= 6 && arcs == 1 && !sheltered) bitmap[y][x] = false;
    }
  }
  return bitmap != old;
}

Ink inkOfScan(std::span<const float> scan) {
  Bitmap bitmap = enlarged(scan);
  for (bool peeled = true; peeled;) {
    peeled = peel(bitmap, true);
    peeled = peel(bitmap, false) || peeled;
  }
  Ink ink;
  for (int y = 0; y < fineSide; ++y) {
    for (int x = 0; x < fineSide; ++x) {
      if (bitmap[y][x]) ink.push_back({static_cast<float>(x), static_cast<float>(y)});
    }
  }
  return ink;
}

struct Bounds {
  explicit Bounds(const Ink& ink) {
    const auto [left, right] =
        std::minmax_element(ink.begin(), ink.end(), [](Point a, Point b) { return a.x < b.x; });
    const auto [top, bottom] =
        std::minmax_element(ink.begin(), ink.end(), [](Point a, Point b) { return a.y < b.y; });
    centre = {(left->x + right->x) / 2, (top->y + bottom->y) / 2};
    width = right->x - left->x;
    height = bottom->y - top->y;
  }

  Point centre;
  float width, height;
};

// Another hand: bent, slanted, turned, and wider or narrower.
Ink distorted(Ink ink, Random& random) {
  const Bounds bounds(ink);
  const float size = std::max({bounds.width, bounds.height, 1.0F});
  const float slant = 0.2F * random.normal();
  const float turn = 0.13F * random.normal();
  const float stretch = std::exp(0.2F * random.normal());
  std::array<float, 6> bends;
  for (float& bend : bends) bend = random.normal();
  for (Point& point : ink) {
    const float across = (point.x - bounds.centre.x) / size;
    const float down = (point.y - bounds.centre.y) / size;
    const float x = across * (1 + 0.3F * bends[0] * down) + 0.03F * bends[1] * std::sin(6 * down);
    const float y = down * (1 + 0.2F * bends[2] * down + 0.2F * bends[3] * across) +
                    0.03F * bends[4] * std::sin(6 * across + 3 * bends[5]);
    point = {100 * (stretch * x + slant * y), 100 * (y + turn * x)};
  }
  return ink;
}

// What [pd redraw] does in lesson 14: fills the square with the ink, unless that would fatten a
// thin digit, and draws it with a soft pen.
std::array<float, side * side> redrawn(const Ink& ink) {
  const Bounds bounds(ink);
  const float scaleX = 6.4F / std::max({bounds.width, 0.6F * bounds.height, 1.0F});
  const float scaleY = 6.4F / std::max({bounds.height, 0.6F * bounds.width, 1.0F});
  std::array<float, side * side> cells{};
  for (const Point point : ink) {
    const float x = 3.5F + (point.x - bounds.centre.x) * scaleX;
    const float y = 3.5F + (point.y - bounds.centre.y) * scaleY;
    for (int row = static_cast<int>(y); row <= static_cast<int>(y) + 1; ++row) {
      for (int column = static_cast<int>(x); column <= static_cast<int>(x) + 1; ++column) {
        const float away = std::hypot(x - static_cast<float>(column), y - static_cast<float>(row));
        float& cell = cells[row * side + column];
        cell = std::max(cell, 1 - away * away);
      }
    }
  }
  return cells;
}

}  // namespace

Table redrawnDigits(const Table& scans, int copies) {
  Random random;
  Table table(side * side, 1);
  const auto add = [&](const Ink& ink, Value label) { table.add(redrawn(ink), {&label, 1}); };
  // These come first, so that the classes are in the order of their digits.
  for (size_t index = 0; index < scans.rows() * copies / 2; ++index) {
    const auto [digit, form] = otherForms[index % std::size(otherForms)];
    add(distorted(inkOfForm(form, random), random), std::string_view(digitNames[digit]));
  }
  for (size_t index = 0; index < scans.rows(); ++index) {
    const Row scan = scans.row(index);
    const Ink ink = inkOfScan(scan.numbers());
    if (ink.empty()) continue;
    add(ink, scan[side * side]);
    for (int copy = 0; copy < copies; ++copy) add(distorted(ink, random), scan[side * side]);
  }
  return table;
}

}  // namespace glia
