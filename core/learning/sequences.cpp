// Sequences and the streams through them.
#include "core/learning/sequences.h"

#include <algorithm>

namespace glia {

constexpr size_t longestPattern = 64;  // rows that loop, however their ends meet

Sequences::Sequences(const Table& table, const Encoding& inputs, const Encoding& targets,
                     bool predictsNext, float validationShare)
    : inputs_(inputs),
      targets_(targets),
      columns_(table.columns()),
      predictsNext_(predictsNext),
      codes_(table.rows() * columns_) {
  encode(table, inputs, 0);
  if (!predictsNext) encode(table, targets, inputs.columns());

  std::vector<size_t> starts = table.sequenceStarts();
  const size_t count = starts.size();
  starts.push_back(table.rows());
  for (size_t at = 0; at < count; ++at) {
    Stretch passage = {starts[at], starts[at + 1] - starts[at]};
    for (size_t row = passage.first + 1; row < starts[at + 1] && continues_; ++row) {
      continues_ = leadsTo(row - 1, row);
    }
    const auto share = [&](size_t whole) { return static_cast<size_t>(whole * validationShare); };
    if (count >= many && share(at + 1) > share(at)) {
      passage.period = periodOf(passage, true);
      validation_.push_back(passage);
      continue;
    }
    const size_t heldOut = count < many && share(passage.rows) > 1 ? share(passage.rows) : 0;
    passage.rows -= heldOut;
    passage.period = periodOf(passage, heldOut == 0);
    training_.push_back(passage);
    if (heldOut > 0) validation_.push_back({passage.first + passage.rows, heldOut, 0, false});
  }
}

void Sequences::encode(const Table& table, const Encoding& encoding, int first) {
  std::vector<float> units(encoding.units());
  for (size_t row = 0; row < table.rows(); ++row) {
    encoding.encode(table.row(row), first, units.data());
    float* code = &codes_[row * columns_ + first];
    for (const Encoding::Field& field : encoding.fields()) {
      *code++ = field.categorical() ? field.strongest(units.data()) : units[field.unit];
    }
  }
}

// Whether the targets of `row` are the inputs of `next`.
bool Sequences::leadsTo(size_t row, size_t next) const {
  if (predictsNext_) return true;
  if (inputs_.columns() != targets_.columns()) return false;
  for (int column = 0; column < inputs_.columns(); ++column) {
    const Encoding::Field& input = inputs_.fields()[column];
    const Encoding::Field& target = targets_.fields()[column];
    const float given = codes(next)[column];
    const float wanted = codes(row)[inputs_.columns() + column];
    if (input.categorical() != target.categorical()) return false;
    const bool same = input.categorical() ? input.categories[given] == target.categories[wanted]
                                          : std::abs(inputs_.unscale(column, given, false) -
                                                     targets_.unscale(column, wanted, false)) <=
                                                1e-3F * input.spread;
    if (!same) return false;
  }
  return true;
}

// The length of the pattern, if the passage is two or more repeats of one, perhaps cut short.
// Failing that, a `whole` sequence that leads back to its start is one pattern.
size_t Sequences::periodOf(const Stretch& passage, bool whole) const {
  const auto same = [&](size_t a, size_t b) {
    const float* first = codes(passage.first + a);
    return std::equal(first, first + columns_, codes(passage.first + b));
  };
  // border[n]: the most rows that both begin and end the first n + 1 (Knuth, Morris and Pratt).
  std::vector<uint32_t> border(passage.rows);
  for (size_t end = 1, length = 0; end < passage.rows; ++end) {
    while (length > 0 && !same(length, end)) length = border[length - 1];
    if (same(length, end)) ++length;
    border[end] = length;
  }
  const size_t period = passage.rows - border.back();
  if (2 * period <= passage.rows) return period;
  const bool closes = continues_ && leadsTo(passage.first + passage.rows - 1, passage.first);
  return whole && closes && (passage.rows <= longestPattern || joinsSmoothly(passage))
             ? passage.rows
             : 0;
}

// Whether no quantity jumps further from the last row to the first than it does along the way.
// A network would spoil the whole curve in trying to learn such a jump.
bool Sequences::joinsSmoothly(const Stretch& passage) const {
  const size_t last = passage.first + passage.rows - 1;
  for (int column = 0; column < inputs_.columns(); ++column) {
    if (inputs_.fields()[column].categorical()) continue;
    const auto jump = [&](size_t a, size_t b) {
      return std::abs(codes(a)[column] - codes(b)[column]);
    };
    float largest = 0;
    for (size_t row = passage.first; row < last; ++row)
      largest = std::max(largest, jump(row, row + 1));
    if (jump(last, passage.first) > 1.1F * largest) return false;
  }
  return true;
}

Windows::Windows(const Sequences& sequences, const std::vector<Stretch>& passages,
                 const Layout& layout)
    : inputs(layout.streams * layout.steps, sequences.inputs_.units()),
      targets(inputs.rows(), sequences.targets_.units()),
      classes(static_cast<size_t>(inputs.rows()) * sequences.targets_.columns()),
      starts(inputs.rows()),
      scored(inputs.rows()),
      sequences_(sequences),
      passages_(passages),
      streams_(layout.streams),
      layout_(layout) {
  size_t total = 0;
  for (const Stretch& passage : passages) {
    tickets_.push_back(total += (passage.rows + layout_.stretch - 1) / layout_.stretch);
  }
}

int Windows::perEpoch() const {
  size_t rows = 0;
  size_t longestWhole = 0;
  for (const Stretch& passage : passages_) {
    rows += passage.rows;
    if (passage.rows <= layout_.stretch) longestWhole = std::max(longestWhole, passage.rows);
  }
  return static_cast<int>(1 + std::max(rows / layout_.streams, longestWhole) / layout_.steps);
}

void Windows::rewind() { std::fill(streams_.begin(), streams_.end(), Stream{}); }

Windows::Stream Windows::begin(Random& random) const {
  const size_t ticket = random.below(tickets_.back());
  const auto chosen = std::upper_bound(tickets_.begin(), tickets_.end(), ticket) - tickets_.begin();
  const Stretch& passage = passages_[chosen];
  Stream stream = {.passage = &passage, .stepsLeft = passage.rows};
  if (passage.rows > layout_.stretch) {
    // Stretches may hang over either end, so that every row is as likely as any other. A few
    // more begin at the very start, which is where a user will.
    const auto place =
        random.below(passage.rows + layout_.stretch) - static_cast<ptrdiff_t>(layout_.stretch);
    stream.offset = std::max<ptrdiff_t>(place, 0);
    stream.stepsLeft = place + layout_.stretch + 1 - stream.offset;
  } else if (passage.period > 0) {
    // Going round again, and coming in at any point, makes the cycle attract the state.
    stream.stepsLeft += random.below(2 * passage.period + 4 * layout_.settling);
    if (random.chance(0.25F)) stream.offset = random.below(passage.rows);
  }
  if (passage.period == 0) {
    stream.stepsLeft = std::min(stream.stepsLeft, passage.rows - stream.offset);
  }
  if (stream.offset > 0 || !passage.opensSequence) {
    stream.unscored = static_cast<int>(std::min<size_t>(layout_.settling, passage.rows / 2));
  }
  return stream;
}

void Windows::advance(Random& random, float noise) {
  if (!sequences_.inputs_.numeric()) inputs.clear();
  for (int row = 0; row < inputs.rows();) {
    for (Stream& stream : streams_) {
      starts[row] = stream.stepsLeft == 0;
      if (starts[row]) {
        // Streams that began together would stay in step, so all but one cut their first run short.
        const bool staggers = !stream.passage && &stream != streams_.data();
        stream = begin(random);
        if (staggers) stream.stepsLeft = 1 + random.below(stream.stepsLeft);
      }
      const Stretch& passage = *stream.passage;
      const size_t example = passage.first + stream.offset;
      if (++stream.offset == passage.rows) stream.offset -= passage.period;
      const bool answered = !sequences_.predictsNext_ || stream.offset < passage.rows;
      scored[row] = stream.unscored-- <= 0 && answered;
      --stream.stepsLeft;
      const bool ahead = sequences_.predictsNext_ && answered;
      fillRow(row++, example, ahead ? passage.first + stream.offset : example, random, noise);
    }
  }
}

void Windows::fillRow(int row, size_t example, size_t answer, Random& random, float noise) {
  const float* code = sequences_.codes(example);
  const float reach = noise * std::sqrt(3.0F);
  for (const Encoding::Field& field : sequences_.inputs_.fields()) {
    float* own = inputs[row] + field.unit;
    if (field.categorical()) {
      own[static_cast<int>(*code++)] = 1;
    } else {
      *own = *code++ + (noise > 0 && field.spread > 0 ? random.uniform(-reach, reach) : 0);
    }
  }
  if (sequences_.predictsNext_) code = sequences_.codes(answer);
  size_t at = row;
  for (const Encoding::Field& field : sequences_.targets_.fields()) {
    if (field.categorical()) {
      classes[at] = scored[row] ? static_cast<int>(*code) : -1;
    } else {
      targets[row][field.unit] = *code;
    }
    ++code;
    at += inputs.rows();
  }
}

}  // namespace glia
