// Reads MIDI files and folders of them.
#include "core/formats/midi_folder.h"

#include <algorithm>

#include "core/formats/file.h"

namespace glia {
namespace {

Piece readPiece(const std::string& path, const MidiFilter& filter,
                std::vector<std::string>& problems) {
  const auto decode = [&](std::string_view bytes) { return decodeMidi(bytes, filter); };
  DecodedMidi file = parseFile(path, decode, maxMidiFileBytes);
  if (file.piece.notes.empty()) {
    const bool all =
        filter.tracks.empty() && filter.channels.empty() && filter.drums == Drums::keep;
    throw Error("{}: holds no notes{}", path, all ? "" : " that pass the filters");
  }
  if (!file.damage.empty()) {
    problems.push_back(
        formatted("{}: {}; kept its {} whole notes", path, file.damage, file.piece.notes.size()));
  }
  file.piece.name = path.substr(path.find_last_of('/') + 1);
  return std::move(file.piece);
}

}  // namespace

bool isMidiPath(std::string_view path) {
  constexpr auto extensions = names(".mid", ".midi", ".kar", ".rmi", ".smf");
  return std::find(extensions.begin(), extensions.end(), extensionOf(path)) != extensions.end();
}

MidiReading readMidi(const std::string& path, const MidiFilter& filter,
                     const std::function<bool(float)>& proceed) {
  MidiReading reading;
  if (!isFolder(path)) {
    reading.corpus.add(readPiece(path, filter, reading.problems));
    return reading;
  }
  const std::vector<std::string> files = filesBelow(path);
  std::vector<Piece> pieces;
  size_t done = 0;
  size_t notes = 0;
  for (const std::string& file : files) {
    if (proceed && !proceed(static_cast<float>(done++) / files.size())) return {};
    try {
      // Old collections have MIDI files with no extension. Recordings and scans are not opened.
      if (!isMidiPath(file) && !extensionOf(file).empty()) throw Error("{}: not a MIDI file", file);
      pieces.push_back(readPiece(file, filter, reading.problems));
      notes += pieces.back().notes.size();
    } catch (const Error& error) {
      reading.problems.emplace_back(error.what());
    }
    if (notes > maxReadNotes) {
      throw Error("{}: holds more than the limit of {} notes", path, maxReadNotes);
    }
  }
  if (files.empty()) throw Error("{}: the folder is empty", path);
  if (pieces.empty()) {
    throw Error("{}: none of its {} files can be used ({})", path, files.size(),
                reading.problems.front());
  }
  reading.corpus = Corpus(std::move(pieces));
  return reading;
}

}  // namespace glia
