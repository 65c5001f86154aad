// Reads a MIDI file, or every one below a folder, into a corpus. Worker threads only.
#pragma once

#include <functional>

#include "core/data/corpus.h"
#include "core/formats/midi_file.h"

namespace glia {

constexpr size_t maxMidiFileBytes = size_t{64} << 20;
constexpr size_t maxReadNotes = 50'000'000;  // in one folder; a note takes 40 bytes

struct MidiReading {
  Corpus corpus;                      // every piece has notes
  std::vector<std::string> problems;  // "path: reason" for each file left out or read in part
};

// By its extension: .mid, .midi, .kar, .rmi or .smf.
bool isMidiPath(std::string_view path);

// Throws an Error where nothing at all can be used. `proceed` is told the share done before each
// file of a folder, and stops the reading by returning false.
MidiReading readMidi(const std::string& path, const MidiFilter& filter = {},
                     const std::function<bool(float)>& proceed = {});

}  // namespace glia
