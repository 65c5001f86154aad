// Hash chains through a ring of notes, as a compressor keeps them.
#include "core/music/memory.h"

#include <algorithm>

namespace glia {

void Memory::clear() {
  count_ = 0;
  for (Index& index : indices_) {
    index.latest.fill(0);
    index.foundKey = -1;
  }
}

void Memory::add(const Entry& entry) {
  const int place = count_++ % capacity;
  entries_[place] = entry;
  for (int viewpoint = 0; viewpoint < viewpointCount; ++viewpoint) {
    Index& index = indices_[viewpoint];
    int64_t& latest = index.latest[entry.keys[viewpoint] % buckets];
    index.steps[place] = latest > 0 && count_ - latest < capacity ? count_ - latest : 0;
    latest = count_;
    index.foundKey = -1;
  }
}

int Memory::matchLength(Viewpoint viewpoint, const Entry& next, int notesBack) const {
  const int kept = std::min<int64_t>(count_, capacity);
  const bool alongLine = viewpoint == Viewpoint::line;
  // Places always follow one another alike, so the notes there decide how good a match is.
  const auto key = static_cast<int>(
      alongLine || viewpoint == Viewpoint::intervals ? viewpoint : Viewpoint::notes);
  const Entry* ours = &next;
  const Entry* theirs = &back(notesBack);
  int length = key == static_cast<int>(viewpoint) ? 0 : 1;
  for (int ourBack = 0; length < longestMatch && ours->keys[key] == theirs->keys[key];) {
    ++length;
    if (alongLine && (ours->lineStep == 0 || theirs->lineStep == 0)) break;
    ourBack += alongLine ? ours->lineStep : 1;
    notesBack += alongLine ? theirs->lineStep : 1;
    if (std::max(ourBack, notesBack) > kept) break;
    ours = &back(ourBack);
    theirs = &back(notesBack);
  }
  return length;
}

const Memory::Precedents& Memory::precedents(Viewpoint viewpoint, const Entry& next) const {
  const auto number = static_cast<int>(viewpoint);
  const Index& index = indices_[number];
  const int key = next.keys[number];
  if (index.foundKey == key) return index.found;
  index.foundKey = key;
  index.found.clear();

  const int64_t latest = index.latest[key % buckets];
  if (latest == 0) return index.found;
  int64_t notesBack = count_ - latest + 1;
  for (int tries = viewpoint == Viewpoint::notes ? 24 : 12; tries > 0 && notesBack <= capacity;
       --tries) {
    const auto place = static_cast<uint16_t>((count_ - notesBack) % capacity);
    if (entries_[place].keys[number] == key) {
      index.found.add({place, static_cast<uint16_t>(matchLength(viewpoint, next, notesBack))});
    }
    if (index.steps[place] == 0) break;
    notesBack += index.steps[place];
  }
  return index.found;
}

}  // namespace glia
