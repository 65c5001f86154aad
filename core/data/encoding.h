// The way between the user's values and a network's units, learned from a table and stored with
// the model. A quantity takes one unit, centred and scaled to about ±1. A categorical column takes
// a unit for each category, 1 for the one that is meant and 0 for the rest.
//
// A network has one Encoding for its inputs and one for its targets. One that predicts its own
// next input needs only one. Encoding and decoding single rows allocate nothing.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/data/table.h"

namespace glia {

constexpr int maxCategories = 10'000;
constexpr size_t maxEncodedValues = size_t{1} << 29;

class Encoding {
 public:
  // No sum of such units overflows, whatever is played in.
  static constexpr float largestUnit = 1e12F;

  struct Field {
    std::string name;
    int unit = 0;           // its first
    Vocabulary categories;  // none for a quantity
    // Of a quantity: unit = (value - centre) / spread, or 0 if it never varied and has no spread.
    float centre = 0;
    float spread = 1;
    // The range of the examples. Before there are any, every number is inside.
    float low = -unbounded;
    float high = unbounded;

    bool categorical() const { return categories.size() > 0; }
    int units() const { return categorical() ? categories.size() : 1; }
    // The number of the category with the strongest unit, given the units of every column.
    int strongest(const float* all) const {
      return std::max_element(all + unit, all + unit + units()) - (all + unit);
    }
  };

  struct Options {
    bool scaling = true;
    // True takes numbers for classes. False takes numbered classes for quantities.
    std::optional<bool> classes;
  };

  Encoding() = default;
  // Passes `count` numbers through unchanged.
  explicit Encoding(int count);
  explicit Encoding(std::vector<Field> fields);
  // Learns `count` columns from `first` on. To go on training, give the `earlier` encoding: its
  // categories keep their order, and its scales stay wherever they still suit. Worker threads.
  Encoding(const Table& table, int first, int count, const Options& options,
           const Encoding* earlier = nullptr);
  explicit Encoding(const Record& record);
  Record store() const;

  int columns() const { return static_cast<int>(fields_.size()); }
  int units() const { return units_; }
  const std::vector<Field>& fields() const { return fields_; }
  // Its own, or else the letter and its number from 1.
  std::string nameOf(int column, char letter) const;
  // No column is categorical, so that there is a unit for each.
  bool numeric() const { return numeric_; }
  // One categorical column: the units are the classes of a classifier.
  bool isLabel() const { return columns() == 1 && !numeric_; }
  // For each unit, the one that meant the same in `earlier`, or -1.
  std::vector<int> originsIn(const Encoding& earlier) const;

  // Takes columns() values and fills units() units. Returns -1, or the first column whose value
  // does not fit (an unknown category, a word for a number, a NaN); such a column's units are 0.
  int encode(std::span<const Value> values, float* units) const;
  // Says why `value` does not fit that column.
  std::string misfit(int column, Value value) const;
  // Gives finite quantities, within the examples' range if `hold`, and the category of each
  // strongest unit. Words stay valid as long as this encoding, and end in a NUL.
  void decode(const float* units, std::span<Value> values, bool hold) const;

  // The same for numeric() encodings, a column at a time; `scale` turns a NaN into 0.
  float scale(int column, float value) const;
  float unscale(int column, float unit, bool hold) const;

  // Every row of the columns from `first` on, as rows() x units(). Worker threads.
  std::vector<float> encode(const Table& table, int first) const;
  // One such row. Returns as the first encode does.
  int encode(const Row& row, int first, float* units) const;

 private:
  static constexpr float unbounded = 3e38F;

  template <typename Values>
  int encodeFrom(const Values& values, int first, float* units) const;

  std::vector<Field> fields_;
  std::vector<float> centres_;  // as in fields_, side by side for speed
  std::vector<float> gains_;    // 1 / spread, or 0
  int units_ = 0;
  bool numeric_ = true;
};

// The names and kinds of the columns that they were learned from.
std::vector<Column> columnsOf(const Encoding& first, const Encoding& second = {});

inline float Encoding::scale(int column, float value) const {
  const float unit = (value - centres_[column]) * gains_[column];
  const float below = unit > largestUnit ? largestUnit : unit;
  const float within = below < -largestUnit ? -largestUnit : below;
  return within == within ? within : 0;
}

inline float Encoding::unscale(int column, float unit, bool hold) const {
  const Field& field = fields_[column];
  const float low = hold ? field.low : -unbounded;
  const float high = hold ? field.high : unbounded;
  const float scaled = unit * field.spread + field.centre;
  const float value = scaled == scaled ? scaled : field.centre;
  return value < low ? low : value > high ? high : value;
}

}  // namespace glia
