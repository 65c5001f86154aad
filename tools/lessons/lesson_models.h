// The examples behind the networks that lessons 14 and 18 ship with.
#pragma once

#include <string>
#include <vector>

#include "core/data/table.h"

namespace glia {

// A word with a sound for each letter: a phoneme, several joined by slashes, or "-" for none.
struct AlignedWord {
  std::string letters;
  std::vector<std::string> sounds;
};

// Reads the CMU Pronouncing Dictionary and works out which letter makes which phonemes.
std::vector<AlignedWord> alignCmudict(std::string_view dictionary);
// Reads the NETtalk corpus, which comes aligned.
std::vector<AlignedWord> parseNettalk(std::string_view corpus);
// One of some two hundred that are frequent in speech.
bool isCommonWord(std::string_view word);
// A row for each letter: it and its neighbours, then its sound.
Table letterWindows(const std::vector<AlignedWord>& words);

// Each of the 8 by 8 `scans` as pen strokes, distorted in `copies` ways and redrawn as lesson 14
// redraws the mouse's strokes. With `copies` 0, once and undistorted.
Table redrawnDigits(const Table& scans, int copies);

}  // namespace glia
