// The memory of the present piece: variable-order n-grams over its last 2,048 notes.
//
// Each note is filed under several viewpoints (Conklin and Witten 1995), by what led up to it.
// Earlier notes that were led up to as the next one is are its precedents. Nothing allocates.
#pragma once

#include "core/music/short_list.h"
#include "core/music/tokens.h"

namespace glia {

enum class Viewpoint {
  notes,       // the notes before: their rough rhythm, part and pitch
  intervals,   // the same in any transposition
  lastPlace,   // where in the bar and in its chord the note before was
  place,       // where in the bar and in its chord this note is
  line,        // the pitches before in this voice, whatever the others did
  instrument,  // this note's own part and pitch
};
constexpr int viewpointCount = 6;

class Memory {
 public:
  static constexpr int capacity = 2048;
  static constexpr int longestMatch = 32;

  struct Entry {
    Token token;
    std::array<uint16_t, viewpointCount> keys{};
    uint16_t lineStep = 0;  // notes back to the one before in its voice; 0 if there is none
    int8_t interval = 0;    // from the note before
  };
  struct Precedent {
    uint16_t index;
    uint16_t length;  // of the match, from 1
  };
  using Precedents = ShortList<Precedent, 24>;

  void clear();
  void add(const Entry& entry);
  // The latest first. Of `next` it needs that viewpoint's key, and for a line its lineStep.
  const Precedents& precedents(Viewpoint viewpoint, const Entry& next) const;

  int64_t count() const { return count_; }  // of all notes added, forgotten ones too
  const Entry& operator[](Precedent precedent) const { return entries_[precedent.index]; }
  // 1 is the latest, and no more than `capacity` or count() are kept.
  Entry& back(int notes) { return entries_[(count_ - notes) % capacity]; }
  const Entry& back(int notes) const { return entries_[(count_ - notes) % capacity]; }

 private:
  static constexpr int buckets = 256;

  struct Index {
    std::array<int64_t, buckets> latest{};   // count() just after the bucket's last note was added
    std::array<uint16_t, capacity> steps{};  // notes back to the one before in the bucket, or 0
    // One note's fields ask for the same precedents several times.
    mutable Precedents found;
    mutable int foundKey = -1;
  };

  int matchLength(Viewpoint viewpoint, const Entry& next, int notesBack) const;

  int64_t count_ = 0;
  std::array<Entry, capacity> entries_;
  std::array<Index, viewpointCount> indices_;
};

}  // namespace glia
