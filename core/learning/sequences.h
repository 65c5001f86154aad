// Cuts a table's sequences into the windows that backpropagation through time learns from.
#pragma once

#include "core/data/encoding.h"
#include "core/math/matrix.h"
#include "core/math/random.h"

namespace glia {

// A run of rows. Where it loops, the row after its last is `period` rows back.
struct Stretch {
  size_t first = 0;
  size_t rows = 0;
  size_t period = 0;
  bool opensSequence = true;
};

// A table's rows in compact form: for each column, a scaled quantity or a category's number.
class Sequences {
 public:
  // Of this many sequences, whole ones are held out. Of fewer, the end of each is.
  static constexpr size_t many = 10;

  // With `predictsNext`, both encodings cover every column, and a row's target is the next row.
  Sequences(const Table& table, const Encoding& inputs, const Encoding& targets, bool predictsNext,
            float validationShare);

  const std::vector<Stretch>& training() const { return training_; }
  const std::vector<Stretch>& validation() const { return validation_; }
  // Whether the outputs are the next inputs, so that the network can run free.
  bool continues() const { return continues_; }

 private:
  friend class Windows;

  const float* codes(size_t row) const { return &codes_[row * columns_]; }
  void encode(const Table& table, const Encoding& encoding, int first);
  bool leadsTo(size_t row, size_t next) const;
  bool joinsSmoothly(const Stretch& passage) const;
  size_t periodOf(const Stretch& passage, bool whole) const;

  const Encoding& inputs_;
  const Encoding& targets_;
  int columns_;
  bool predictsNext_;
  bool continues_ = true;
  std::vector<float> codes_;
  std::vector<Stretch> training_, validation_;
};

// Streams that each wander through the passages. Rows are `step × streams + stream`.
class Windows {
 public:
  struct Layout {
    int streams, steps;
    size_t stretch;  // a longer passage is entered anywhere, and left after this many steps
    int settling;    // steps that go unscored after such an entry, while the state catches up
  };

  Windows(const Sequences& sequences, const std::vector<Stretch>& passages, const Layout& layout);

  // How many windows it takes to see every row once, on average.
  int perEpoch() const;
  // Makes every stream start anew.
  void rewind();
  // Fills in the next window. `noise` is the deviation added to quantities among the inputs.
  void advance(Random& random, float noise);

  Matrix inputs;
  Matrix targets;            // of the quantities
  std::vector<int> classes;  // [target column][row], or -1
  std::vector<uint8_t> starts;
  std::vector<uint8_t> scored;

 private:
  struct Stream {
    const Stretch* passage = nullptr;
    size_t offset = 0;
    size_t stepsLeft = 0;
    int unscored = 0;
  };

  Stream begin(Random& random) const;
  void fillRow(int row, size_t example, size_t answer, Random& random, float noise);

  const Sequences& sequences_;
  const std::vector<Stretch>& passages_;
  std::vector<Stream> streams_;
  Layout layout_;
  std::vector<size_t> tickets_;  // running total of each passage's chances to be chosen
};

}  // namespace glia
