// Lays a diagram out. Blue is positive and orange negative, for weights and activations alike.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/views/diagram.h"

namespace glia {
namespace {

constexpr float footer = 18;  // pixels, for the sizes of the layers
constexpr float header = 18;  // for the count of links
constexpr float leastPitch = 10;
constexpr size_t mostWeightsWritten = 6;

struct Point {
  float x, y;
};

// `strength` is from -1 to 1.
float tint(float strength) {
  const auto& tints = strength < 0 ? colour::oranges : colour::blues;
  return tints[std::abs(strength) > 0.55F ? 2 : std::abs(strength) > 0.2F ? 1 : 0];
}

class Layout {
 public:
  Layout(const Diagram& diagram, Size size)
      : diagram_(diagram), width_(size.width), height_(size.height - header - footer) {
    float most = 1;
    for (const auto& layer : diagram.layers)
      most = std::max(most, static_cast<float>(layer.values.size()));
    const float length = diagram.ring ? 2.5F * std::min(width_, height_) : height_;
    radius = std::clamp(0.4F * length / most, 3.0F, 12.0F);
  }

  Point operator[](Diagram::Place place) const {
    const auto units = static_cast<float>(diagram_.layers[place.layer].values.size());
    const float along = (static_cast<float>(place.unit) + 0.5F) / units;
    if (diagram_.ring) {
      const float reach = std::min(width_, height_) / 2 - radius;
      const float angle = 2 * std::numbers::pi_v<float> * along;
      return {width_ / 2 + reach * std::sin(angle), header + height_ / 2 - reach * std::cos(angle)};
    }
    return {column(place.layer), header + height_ * along};
  }

  float column(int layer) const {
    const auto gaps = static_cast<float>(diagram_.layers.size()) - 1;
    constexpr float margin = 24;
    return gaps < 1 ? width_ / 2
                    : margin + (width_ - 2 * margin) * static_cast<float>(layer) / gaps;
  }

  float radius = 0;

 private:
  const Diagram& diagram_;
  float width_, height_;
};

void drawLinks(std::vector<Diagram::Link>& links, const Layout& layout, Shapes& shapes) {
  std::array<float, maxLayersShown> largest{};
  for (const auto& link : links) {
    largest[link.to.layer] = std::max(largest[link.to.layer], std::abs(link.weight));
  }
  const auto strengthOf = [&](const Diagram::Link& link) {
    return link.weight == 0 ? 0 : link.weight / largest[link.to.layer];
  };
  const auto weaker = [&](const auto& one, const auto& other) {
    return std::abs(strengthOf(one)) < std::abs(strengthOf(other));
  };
  if (links.size() > maxLinksShown) {
    std::nth_element(links.begin(), links.end() - maxLinksShown, links.end(), weaker);
    links.erase(links.begin(), links.end() - maxLinksShown);
  }
  std::sort(links.begin(), links.end(), weaker);  // the strong ones on top

  const float widest = links.size() > 60 ? 2.5F : 4;
  Shapes weights;
  for (const auto& link : links) {
    const Point from = layout[link.from];
    const Point to = layout[link.to];
    const auto at = [&](float share) {
      return Point{from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
    };
    // It stops short of its units, which would flicker if each frame drew over them.
    const float gap =
        (layout.radius + 1) / std::max(std::hypot(to.x - from.x, to.y - from.y), 1.0F);
    const float strength = strengthOf(link);
    shapes.push_back(Shape::line(at(gap).x, at(gap).y, at(1 - gap).x, at(1 - gap).y,
                                 strength == 0 ? colour::pale : tint(strength),
                                 std::round(1 + (widest - 1) * std::abs(strength))));
    if (links.size() > mostWeightsWritten) continue;
    // Links that cross are labelled at the far end, away from the level ones.
    const auto [x, y] = at(link.from.unit == link.to.unit ? 0.35F : 0.7F);
    weights.push_back(Shape::box(x - 18, y - 6, x + 18, y + 6, colour::white));
    weights.push_back(
        Shape::label(x - 17, y - 7, colour::black, std::round(link.weight * 100) / 100));
  }
  shapes.insert(shapes.end(), weights.begin(), weights.end());
}

}  // namespace

int unitsThatFit(Size size) {
  return std::clamp(static_cast<int>((size.height - header - footer) / leastPitch), 2,
                    maxUnitsShown);
}

Shapes drawDiagram(Diagram diagram, Size size, std::span<const int> earlier) {
  const Layout layout(diagram, size);
  Shapes shapes{Shape::label(6, 3, colour::grey, "links"),
                Shape::label(48, 3, colour::grey, static_cast<float>(diagram.linksInUse))};
  drawLinks(diagram.links, layout, shapes);
  for (int layer = 0; layer < std::ssize(diagram.layers); ++layer) {
    const auto& [units, values] = diagram.layers[layer];
    const int known = earlier.empty() ? units : layer < std::ssize(earlier) ? earlier[layer] : 0;
    for (int unit = 0; unit < std::ssize(values); ++unit) {
      const auto [x, y] = layout[{layer, unit}];
      const float fill = std::abs(values[unit]) < 0.05F ? colour::white : tint(values[unit]);
      if (unit >= known)
        shapes.push_back(Shape::dot(x, y, layout.radius + 4, colour::green, colour::green));
      shapes.push_back(Shape::dot(x, y, layout.radius, fill, colour::black));
    }
    const auto digits = static_cast<float>(std::to_string(units).size());
    shapes.push_back(Shape::label(layout.column(layer) - 3.5F * digits, size.height - footer + 1,
                                  colour::grey, static_cast<float>(units)));
  }
  return shapes;
}

}  // namespace glia
