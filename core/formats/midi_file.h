// Standard MIDI Files, to and from pieces. docs/music.md says how odd files are understood.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/data/notes.h"
#include "core/names.h"

namespace glia {

enum class Drums { keep, drop, only };
constexpr auto namesOf(Drums) { return names("keep", "drop", "only"); }

// Which notes to read. An empty list takes all. Tempo and metre come from every track.
struct MidiFilter {
  std::vector<int> tracks;    // from 0
  std::vector<int> channels;  // from 0
  Drums drums = Drums::keep;
};

struct DecodedMidi {
  Piece piece;         // the tracks of format 2 follow one another; it may have no notes
  std::string damage;  // what cut the reading short, if anything: the notes given are whole
};

// Throws an Error for a foreign file, and for a damaged one without a whole note.
DecodedMidi decodeMidi(std::string_view bytes, const MidiFilter& filter = {});

// Format 1, with a track for tempo and metre and one for each channel. `piece` must be settled.
std::string encodeMidi(const Piece& piece);

}  // namespace glia
