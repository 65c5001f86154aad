// Feeds pieces to training: several streams side by side, a window of notes at a time.
#pragma once

#include "core/math/random.h"
#include "core/music/context.h"

namespace glia {

// Notes to learn. Up to `lead` notes before them are heard first, by the memory alone.
struct Passage {
  static constexpr size_t lead = 512;

  std::span<const Token> piece;
  size_t begin = 0;
  size_t end = 0;
  int barTicks = 4 * beatTicks;

  size_t size() const { return end - begin; }
};

// Every list has the row `step × streams + stream`.
struct NoteBatch {
  NoteBatch(int streamCount, int stepCount);
  int rows() const { return streams * steps; }

  int streams;
  int steps;
  std::vector<uint8_t> starts;  // 1 where a passage begins
  std::array<std::vector<int>, inputsPerNote> inputs;

  struct Column {
    std::vector<Question> questions;
    std::vector<std::vector<int>> clues;  // [clue][row]
    std::vector<int> answers;             // unknown where there is nothing to learn
  };
  std::array<Column, fieldCount> fields;
};

class NoteFeeder {
 public:
  // Once through, in order and unchanged: for validation.
  NoteFeeder(std::vector<Passage> passages, int streams);
  // For ever, shuffled and varied: for training.
  NoteFeeder(std::vector<Passage> passages, int streams, uint64_t seed);

  // Returns the number of notes given, which is 0 after the last.
  int fill(NoteBatch& batch);
  void rewind();

 private:
  // How one reading of a passage differs from the text.
  struct Variation {
    int transposition = 0;
    float lengthsHidden = 0;  // the share: a player's are not known when the note starts
    bool remembers = true;
  };
  struct Stream {
    Context context;
    Passage rest;
    Variation variation;
    Tick delay = 0;  // of a passage that follows on from the last
  };

  bool startPassage(Stream& stream);
  bool followsOn(const Stream& stream, const Passage& passage);
  Variation vary(const Passage& passage);
  Token take(Stream& stream, size_t index);
  void fillRow(Stream& stream, NoteBatch& batch, int row);

  std::vector<Passage> passages_;
  std::vector<Stream> streams_;
  size_t next_ = 0;
  bool endless_ = false;
  Random random_;
};

}  // namespace glia
