// `glia arrange`: makes the training sets of the shipped models.
#include <algorithm>
#include <filesystem>
#include <functional>

#include "core/formats/file.h"
#include "core/formats/midi_folder.h"
#include "tools/cli/arrangements.h"
#include "tools/cli/music_commands.h"

namespace glia::cli {
namespace {

// The arrangements search a piece for each chord.
constexpr size_t maxArrangedNotes = 20'000;

bool isDrumPiece(const Piece& piece) {
  return std::all_of(piece.notes.begin(), piece.notes.end(), std::mem_fn(&Note::isDrum));
}

// Some files keep their voices apart by track alone.
Piece withPartsFromTracks(const std::string& path) {
  Piece piece = *readMidi(path).corpus.pieces().front();
  if (piece.notes.size() > maxArrangedNotes || piece.beats > maxArrangedNotes) {
    throw Error("{}: longer than {} notes or beats", path, maxArrangedNotes);
  }
  const auto onFirst = [](const Note& note) { return note.channel == 0; };
  if (!std::all_of(piece.notes.begin(), piece.notes.end(), onFirst)) return piece;
  const std::string bytes = readFile(path);
  std::vector<Note> notes;
  for (int track = 0, part = 0; track < drumChannel; ++track) {
    const Piece voice = decodeMidi(bytes, {.tracks = {track}}).piece;
    for (Note note : voice.notes) {
      note.channel = part;
      notes.push_back(note);
    }
    part += voice.notes.empty() ? 0 : 1;
  }
  if (notes.size() == piece.notes.size()) piece.notes = std::move(notes);
  piece.settle();
  return piece;
}

// Roland's kits play the edge of the hi-hat and the rim of the floor tom on notes of their own.
void toGeneralMidi(Piece& piece) {
  for (Note& note : piece.notes) {
    if (!note.isDrum()) continue;
    note.pitch = note.pitch == 22 ? 42 : note.pitch == 26 ? 46 : note.pitch == 58 ? 43 : note.pitch;
  }
}

std::vector<Piece> readPieces(const std::vector<std::string>& paths) {
  std::vector<Piece> pieces;
  for (const std::string& path : paths) {
    if (!holdsMidi(path)) throw Error("{}: no MIDI files there", path);
    for (const std::string& file : isFolder(path) ? filesBelow(path) : std::vector{path}) {
      if (isMidiPath(file)) pieces.push_back(withPartsFromTracks(file));
    }
  }
  return pieces;
}

}  // namespace

void arrange(const Options& options) {
  std::vector<Piece> pieces = readPieces(options.data);
  if (options.roland) std::for_each(pieces.begin(), pieces.end(), toGeneralMidi);
  const Corpus drums = readCorpus(options.drums);
  std::vector<const Piece*> beats = drums.pieces();
  std::erase_if(beats, [](const Piece* piece) {
    return !isDrumPiece(*piece) || piece->metre != Metre{} || piece->beats < 32;
  });
  if (!std::filesystem::create_directories(options.output)) {
    throw Error("{}: exists already, and arrange wants a new folder", options.output);
  }

  Random random(options.settings.seed.value_or(1));
  int number = 0;
  const auto write = [&](const Piece& piece) {
    if (piece.notes.empty()) return;
    writeFile(formatted("{}/{:06}.mid", options.output, ++number), encodeMidi(piece));
  };
  for (const Piece& piece : pieces) {
    write(piece);
    for (int copy = 0; copy < options.copies; ++copy) {
      const Piece score = rearranged(piece, beats, options.band, random);
      write(random.chance(options.performedShare) ? performed(score, random) : score);
    }
  }
}

}  // namespace glia::cli
