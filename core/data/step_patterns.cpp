// Bars of drumming as step patterns.
#include "core/data/step_patterns.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace glia {
namespace {

using Rows = std::array<int, pitchCount>;  // for each pitch, or -1

// The narrow families come first. 22 and 26 are the hi-hat's edge on electronic kits.
constexpr std::array<std::array<int, 8>, 11> families = {{{35, 36},
                                                          {38, 40, 37, 39},
                                                          {42, 22, 44},
                                                          {46, 26},
                                                          {41, 43, 45, 58},
                                                          {47, 48, 50},
                                                          {49, 57, 52, 55},
                                                          {51, 59, 53},
                                                          {41, 43, 45, 58, 47, 48, 50},
                                                          {42, 22, 44, 51, 59, 53},
                                                          {46, 26, 49, 57, 52, 55}}};

Rows rowsOf(const std::vector<int>& kit, bool withFamilies) {
  Rows rows;
  rows.fill(-1);
  for (int row = 0; row < std::ssize(kit); ++row) rows.at(kit[row]) = row;
  if (!withFamilies) return rows;
  for (const auto& family : families) {
    const auto end = std::find(family.begin(), family.end(), 0);
    const auto member = std::find_first_of(family.begin(), end, kit.begin(), kit.end());
    for (auto drum = family.begin(); member != end && drum != end; ++drum) {
      if (rows[*drum] < 0) rows[*drum] = rows[*member];
    }
  }
  return rows;
}

}  // namespace

Table stepPatterns(const Corpus& corpus, const StepGrid& grid) {
  const auto pieces = corpus.pieces();
  const bool drums = std::any_of(pieces.begin(), pieces.end(), [](const Piece* piece) {
    return std::any_of(piece->notes.begin(), piece->notes.end(),
                       [](const Note& note) { return note.isDrum(); });
  });
  const Rows rows = rowsOf(grid.kit, drums);
  std::vector<float> pattern(grid.kit.size() * grid.steps);
  Table table(static_cast<int>(pattern.size()), 0);
  for (const Piece* piece : pieces) {
    table.startSequence();
    int64_t bar = -1;
    const auto endBar = [&] {
      if (bar >= 0) table.add(pattern);
      std::fill(pattern.begin(), pattern.end(), 0.0F);
    };
    for (const Note& note : piece->notes) {
      if (rows[note.pitch] < 0 || note.isDrum() != drums) continue;
      // A stroke just before the bar line is the next bar's first.
      const int64_t step = std::llround(note.beat / piece->metre.beatsPerBar() * grid.steps);
      if (step / grid.steps != bar) endBar();
      bar = step / grid.steps;
      pattern[rows[note.pitch] * grid.steps + step % grid.steps] = 1;
    }
    endBar();
  }
  return table;
}

}  // namespace glia
