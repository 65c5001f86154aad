// A network's answers over its inputs, and its examples.
#include "core/views/field.h"

#include <algorithm>
#include <cmath>

#include "core/networks/circuit.h"

namespace glia {
namespace {

constexpr int maxCells = 64;  // across and down
constexpr float markRadius = 4;
constexpr float penPitch = 20;

// For each class: an example, a sure answer and a doubtful one.
constexpr std::array<std::array<float, 3>, 6> palette{{{840, 864, 876},
                                                       {147, 568, 678},
                                                       {153, 575, 787},
                                                       {526, 758, 878},
                                                       {712, 855, 877},
                                                       {550, 774, 886}}};

const std::array<float, 3>& coloursOf(float number) {
  return palette[static_cast<size_t>(number) % palette.size()];
}

float shareOf(float value, DecisionField::Range range) {
  const float share = (value - range.low) / (range.high - range.low);
  return std::isfinite(share) ? share : 0.5F;
}

// How many numbers it takes, or 0 if it cannot be drawn.
int inputsOf(const Network* network) {
  if (const auto* mlp = dynamic_cast<const Mlp*>(network)) {
    return mlp->depth() > 0 && mlp->inputs.numeric() ? mlp->inputs.columns() : 0;
  }
  const auto* circuit = dynamic_cast<const Circuit*>(network);
  return circuit && !circuit->outputs().empty() ? circuit->inputs() : 0;
}

}  // namespace

void DecisionField::setRanges(std::optional<std::array<Range, 2>> ranges) {
  fitted_ = !ranges;
  ranges_ = ranges.value_or(std::array<Range, 2>());
  rows_ = 0;
  fit(marks_.size());
}

bool DecisionField::look(const Network* network, const Table* table) {
  const bool hasRows = table && !table->empty() && table->targets() > 0;
  curve_ = (hasRows ? table->inputs() : inputsOf(network)) == 1;
  classes_ = {};
  std::vector<Mark> marks = hasRows ? marksOf(*table) : std::vector<Mark>();
  if (marks == marks_) return false;
  marks_ = std::move(marks);
  fit(hasRows ? table->rows() : 0);
  return true;
}

std::vector<DecisionField::Mark> DecisionField::marksOf(const Table& table) {
  std::vector<Mark> marks;
  const int inputs = table.inputs();
  if (inputs < 1 || inputs > 2) return marks;
  const size_t count = std::min(table.rows(), maxExamplesShown);
  for (size_t mark = 0; mark < count; ++mark) {
    const Row row = table.row(mark * table.rows() / count);
    if (row[0].isWord() || row[inputs - 1].isWord()) continue;
    const Value target = row[inputs];
    const float number = table.column(inputs).categorical
                             ? static_cast<float>(classes_.add(Spelling(target).text()))
                             : target.number;
    marks.push_back({{row[0].number, curve_ ? number : row[1].number}, number});
  }
  return marks;
}

void DecisionField::fit(size_t rows) {
  const bool oneMore = rows == std::exchange(rows_, rows) + 1;
  const auto extent = [this](auto coordinate) {
    Range range{coordinate(marks_[0]), coordinate(marks_[0])};
    for (const Mark& mark : marks_) {
      range = {std::min(range.low, coordinate(mark)), std::max(range.high, coordinate(mark))};
    }
    return range;
  };
  targets_ = {0, 1};
  if (marks_.empty()) return;
  const Range targets = extent([](const Mark& mark) { return mark.target; });
  if (targets.low < targets.high) targets_ = targets;
  for (int axis = 0; axis < 2 && fitted_; ++axis) {
    const auto [low, high] = extent([axis](const Mark& mark) { return mark.at[axis]; });
    // The picture must not move under the mouse that adds an example.
    if (oneMore && low >= ranges_[axis].low && high <= ranges_[axis].high) continue;
    const float margin = low < high ? (marks_.size() > 8 ? 0.1F : 0.3F) * (high - low)
                                    : std::max(1.0F, std::abs(low));
    ranges_[axis] = {low - margin, high + margin};
  }
}

std::array<float, 2> DecisionField::pixelsOf(std::array<float, 2> point) const {
  return {shareOf(point[0], ranges_[0]) * size_.width,
          (1 - shareOf(point[1], ranges_[1])) * size_.height};
}

std::array<float, 2> DecisionField::pointAt(float x, float y) const {
  return {std::lerp(ranges_[0].low, ranges_[0].high, x / size_.width),
          std::lerp(ranges_[1].high, ranges_[1].low, y / size_.height)};
}

void DecisionField::start(const Network* network, Size size) {
  size_ = size;
  cell_ = std::max(3.0F, std::ceil(std::max(size.width, size.height) / maxCells));
  row_ = 0;
  const bool suits = inputsOf(network) == (curve_ ? 1 : 2);
  const bool blank = !network || network->links() == 0;
  network_ = suits && network->links() <= maxFieldLinks ? network : nullptr;
  notice_ = network_ || blank ? "" : suits ? "too large to draw" : "needs 1 or 2 inputs";
  const auto* mlp = dynamic_cast<const Mlp*>(network_);
  if (mlp && !pass_.suits(*mlp)) pass_ = MlpPass(*mlp, maxCells);
}

float DecisionField::classOf(float quantity) const {
  const float share = std::clamp(shareOf(quantity, targets_), 0.0F, 1.0F);
  return share > 0.5F ? 1 + 1.99F * (1 - share) : 1.99F * share;
}

std::vector<float> DecisionField::answers(float y) {
  const int cells = static_cast<int>(std::ceil(size_.width / cell_));
  const int inputs = inputsOf(network_);
  const auto pointOf = [&](int cell) {
    return pointAt((static_cast<float>(cell) + 0.5F) * cell_, y);
  };
  const auto meaning = [this](float quantity) { return curve_ ? quantity : classOf(quantity); };
  std::vector<float> answers(cells);
  if (const auto* circuit = dynamic_cast<const Circuit*>(network_)) {
    std::vector<float> values(circuit->nodes());
    for (int cell = 0; cell < cells; ++cell) {
      std::copy_n(pointOf(cell).begin(), inputs, values.begin());
      circuit->evaluate(values);
      answers[cell] = meaning(values[circuit->outputs()[0]]);
    }
    return answers;
  }
  const auto& mlp = static_cast<const Mlp&>(*network_);
  for (int cell = 0; cell < cells; ++cell) {
    for (int input = 0; input < inputs; ++input) {
      pass_.units(0)[cell][input] = mlp.inputs.scale(input, pointOf(cell)[input]);
    }
  }
  pass_.forward(mlp, cells);
  const Vocabulary& categories = mlp.targets.fields()[0].categories;
  for (int cell = 0; cell < cells; ++cell) {
    const float* units = pass_.output()[cell];
    if (categories.size() == 0) {
      answers[cell] = meaning(mlp.targets.unscale(0, units[0], false));
      continue;
    }
    const float* best = std::max_element(units, units + categories.size());
    const std::string& label = categories[static_cast<int>(best - units)];
    // With `task classify`, the examples' targets may be plain numbers.
    const bool numbered = classes_.size() == 0 && !valueOf(label).isWord();
    const float number = numbered ? std::floor(classOf(valueOf(label).number))
                                  : static_cast<float>(classes_.add(label));
    answers[cell] = number + (curve_ || *best > 0.75F ? 0 : 0.5F);
  }
  return answers;
}

void DecisionField::drawCells(float top, Shapes& shapes) {
  std::vector<float> fills = answers(top + cell_ / 2);
  for (float& fill : fills) fill = coloursOf(fill)[fill - std::floor(fill) < 0.5F ? 1 : 2];
  const auto edge = [&](auto cell) { return static_cast<float>(cell - fills.begin()) * cell_; };
  const auto inside = [](float pixel, float frame) { return std::min(pixel, frame - 1); };
  for (auto run = fills.begin(); run != fills.end();) {
    const auto end = std::find_if(run, fills.end(), [&](float fill) { return fill != *run; });
    shapes.push_back(Shape::box(inside(edge(run) + 1, size_.width), inside(top + 1, size_.height),
                                inside(edge(end), size_.width), inside(top + cell_, size_.height),
                                *run));
    run = end;
  }
}

void DecisionField::drawCurve(Shapes& shapes) {
  std::vector<float> heights = answers(0);
  for (float& height : heights)
    height = std::clamp(pixelsOf({0, height})[1], 1.0F, size_.height - 1);
  for (size_t cell = 1; cell < heights.size(); ++cell) {
    const float x = (static_cast<float>(cell) + 0.5F) * cell_;
    shapes.push_back(Shape::line(x - cell_, heights[cell - 1], std::min(x, size_.width),
                                 heights[cell], colour::blues[2], 2));
  }
}

// Those whose lower edge lies between the two heights, and so which no later row will cover.
void DecisionField::drawMarks(float from, float to, Shapes& shapes) const {
  const float radius = marks_.size() > 20 ? markRadius : markRadius + 3;
  for (const Mark& mark : marks_) {
    const auto [x, y] = pixelsOf(mark.at);
    const float edge = std::min(y + radius + 1, size_.height - 1);
    if (edge < from || edge >= to || x < 0 || x > size_.width || y < 0 || y > size_.height)
      continue;
    const float number = curve_ ? 0 : classes_.size() > 0 ? mark.target : classOf(mark.target);
    shapes.push_back(Shape::dot(x, y, radius, coloursOf(number)[0], colour::white));
  }
}

std::vector<std::string> DecisionField::pens() const {
  if (curve_) return {};
  if (classes_.size() == 0) return {textOf(targets_.low), textOf(targets_.high)};
  return {classes_.words().begin(),
          classes_.words().begin() + std::min<int>(classes_.size(), palette.size())};
}

void DecisionField::drawPens(Shapes& shapes) const {
  float number = 0;
  for (const std::string& pen : pens()) {
    const float left = 4 + penPitch * number;
    const float top = size_.height - penPitch - 2;
    shapes.push_back(
        Shape::box(left, top, left + 17, top + 17, pen == pen_ ? colour::black : colour::white));
    shapes.push_back(Shape::box(left + 2, top + 2, left + 15, top + 15, coloursOf(number++)[0]));
  }
}

bool DecisionField::drawRow(Shapes& shapes) {
  const float top = static_cast<float>(row_++) * cell_;
  if (top >= size_.height) return false;
  if (network_ && !curve_) drawCells(top, shapes);
  if (network_ && curve_ && top == 0) drawCurve(shapes);
  drawMarks(top, top + cell_, shapes);
  if (top + cell_ < size_.height) return true;
  drawPens(shapes);
  if (!notice_.empty()) shapes.push_back(Shape::label(6, 3, colour::grey, notice_));
  return true;
}

std::vector<Value> DecisionField::click(float x, float y) {
  const auto [across, up] = pointAt(x, y);
  if (curve_) return {across, up};
  const std::vector<std::string> choices = pens();
  const float choice = std::floor((x - 3) / penPitch);
  if (y > size_.height - penPitch - 3 && choice >= 0 &&
      choice < static_cast<float>(choices.size())) {
    pen_ = choices[static_cast<size_t>(choice)];
    return {};
  }
  // A number would be a stray class among words.
  if (classes_.size() > 0 && classes_.find(pen_) < 0 && !valueOf(pen_).isWord()) pen_ = choices[0];
  return {across, up, valueOf(pen_)};
}

}  // namespace glia
