// Keeps what the performer has lately played, in milliseconds, and makes out its manner: key,
// pulse, register and loudness. Nothing allocates but `piece`, and a copy is a snapshot.
#pragma once

#include <span>

#include "core/music/key.h"
#include "core/music/voices.h"

namespace glia {

// How a phrase was played.
struct Manner {
  Key key;
  uint16_t pitchClasses = 0;
  uint16_t channels = 0;
  int low = 127;
  int high = 0;
  double usualGap = 0;  // ms between onsets: the median, or 0 if there is only one
  double longestGap = 0;
  double span = 0;  // ms from the first onset to the last

  // The pitch classes played, and those of the key that the phrase did not alter.
  uint16_t scale() const;
};

class Listener {
 public:
  static constexpr size_t capacity = 512;
  // Of a longer phrase only the end counts, though its length is the whole.
  static constexpr size_t phraseNotes = 128;

  void press(NoteEvent note, double time);
  // Gives how long the key was down, or nothing if it was not.
  std::optional<double> release(NoteEvent note, double time);
  // The next note begins a phrase.
  void endPhrase() { phraseStart_ = notes_.end(); }
  bool inPhrase() const { return phraseStart_ < notes_.end(); }

  size_t noteCount() const { return notes_.end(); }
  // The latest pitch, while its key is down.
  std::optional<int> heldPitch() const;
  Key key() const { return keyFinder_.key(); }
  Manner manner() const;
  // When the phrase is over, if nothing more is played: `pause` ms after the last key came up, or
  // without that, once the silence is longer than the phrase's own gaps lead one to expect.
  double phraseEnd(std::optional<double> pause) const;

  // The tempo near `usual` at which the phrase's usual gap is a plain note value.
  double tempoNear(double usual) const;
  // Writes the phrase down from beat 0, into a list with room for `phraseNotes`.
  void transcribePhrase(double tempo, std::vector<Note>& notes) const;
  // All the notes that are kept, with the pauses shortened.
  Piece piece(double usualTempo) const;

 private:
  struct Played {
    NoteEvent note;
    double start = 0;
    double end = never;
  };

  size_t phraseBegin() const;
  Manner mannerFrom(size_t first) const;
  void transcribe(size_t first, double tempo, std::vector<Note>& notes) const;

  Ring<Played, capacity> notes_;
  size_t phraseStart_ = 0;
  double phraseTime_ = 0;
  KeyFinder keyFinder_;
};

}  // namespace glia
