// What a network answers all over its inputs, under its examples. Two inputs give a map of colours,
// and one gives a curve. It is drawn a row at a time, each well within a block of Pd's thread.
#pragma once

#include <optional>

#include "core/networks/mlp.h"
#include "core/views/shape.h"

namespace glia {

constexpr size_t maxFieldLinks = 1 << 16;
constexpr size_t maxExamplesShown = 300;  // evenly spaced

class DecisionField {
 public:
  struct Range {
    float low = -1;
    float high = 1;
    bool operator==(const Range&) const = default;
  };

  // Without ranges, they fit the examples.
  void setRanges(std::optional<std::array<Range, 2>> ranges);
  // The target of the examples that clicks add.
  void setPen(std::string label) { pen_ = std::move(label); }

  // Returns whether the examples look otherwise than before. Either may be null.
  bool look(const Network* network, const Table* table);

  // The network must outlive the drawing of the last row.
  void start(const Network* network, Size size);
  // Adds the shapes of the next row. Returns false if there is none.
  bool drawRow(Shapes& shapes);

  // The example that a click adds, good until the next call. Empty where it picks a pen instead.
  std::vector<Value> click(float x, float y);

 private:
  struct Mark {
    std::array<float, 2> at;
    float target;  // a quantity, or the number of a class
    bool operator==(const Mark&) const = default;
  };

  std::vector<Mark> marksOf(const Table& table);
  void fit(size_t rows);
  std::array<float, 2> pixelsOf(std::array<float, 2> point) const;
  std::array<float, 2> pointAt(float x, float y) const;
  // For each column of cells: a quantity, or the number of a class plus its doubt, from 0 to 1.
  std::vector<float> answers(float y);
  float classOf(float quantity) const;
  void drawCells(float top, Shapes& shapes);
  void drawCurve(Shapes& shapes);
  void drawMarks(float from, float to, Shapes& shapes) const;
  void drawPens(Shapes& shapes) const;
  std::vector<std::string> pens() const;

  std::array<Range, 2> ranges_;
  bool fitted_ = true;
  Range targets_{0, 1};
  Vocabulary classes_;  // none if the targets are quantities
  std::vector<Mark> marks_;
  size_t rows_ = 0;
  bool curve_ = false;
  std::string pen_ = "1";

  const Network* network_ = nullptr;
  Size size_;
  float cell_ = 4;  // pixels
  int row_ = 0;
  std::string notice_;
  MlpPass pass_;
};

}  // namespace glia
