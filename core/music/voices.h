// Every note that the player sounds goes through here, which is why none can hang: a note-on is
// only made along with the entry that will end it. Times are in beats. Only construction allocates.
#pragma once

#include <optional>
#include <vector>

#include "core/music/beat_clock.h"

namespace glia {

struct NoteEvent {
  uint8_t pitch = 0;
  uint8_t velocity = 0;  // 0 ends the note
  uint8_t channel = 0;
};

class Voices {
 public:
  static constexpr size_t capacity = 128;

  Voices();

  // Sounds a note at once. A key that is sounding is let go first.
  void start(NoteEvent note, double end = never);
  // The same, when `startDue` reaches `beat`.
  void schedule(NoteEvent note, double beat, double end);
  void startDue(double beat);
  void endDue(double beat);
  double nextStart() const;
  double nextEnd() const;

  // Moves the end of a note, and tells whether it is sounding.
  bool setEnd(int pitch, int channel, double end);
  void end(int pitch, int channel);
  // Ends the notes of these channels, a bit for each, and drops those scheduled.
  void silence(uint16_t channels = 0xffff);
  void shift(double beats);
  // Beyond so many notes, a new one takes the place of a drum or else of the oldest. 0 is no limit.
  void setPolyphony(size_t notes);

  // What is to be sent, in order.
  std::optional<NoteEvent> nextEvent();

 private:
  struct Voice {
    NoteEvent note;
    double start, end;
  };

  void endWhere(auto&& chosen);
  void thinTo(size_t notes);

  std::vector<Voice> sounding_;  // oldest first
  std::vector<Voice> scheduled_;
  std::vector<NoteEvent> events_;
  size_t sent_ = 0;
  size_t polyphony_ = capacity;
};

}  // namespace glia
