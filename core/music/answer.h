// Shapes a reply to a phrase. Its rhythm, touch and chord sizes are the phrase's own, cut up and
// put together anew, so that it keeps the performer's pace whatever music the model knows. The
// model chooses the pitches, in the phrase's key and register.
// Times are in beats. Nothing here allocates.
#pragma once

#include "core/music/improviser.h"
#include "core/music/listener.h"

namespace glia {

class Answer {
 public:
  // `phrase` is not empty, and has the model's channels.
  Answer(std::span<const Note> phrase, const Manner& manner, double start, double tempo);

  // The user's own limits come first, where the two disagree.
  void steer(Intent& intent) const;
  // Takes note of it, and puts it on the performer's channel.
  Note voiced(Note note);
  // Moves on to the next onset, and tells whether there is one.
  bool advance(const Steering& steering, Random& random);

 private:
  struct Onset {
    double beat;  // in the phrase
    double gap;   // to the next
    Figure figure;
  };

  bool closing() const { return beat_ + onsets_[index_].gap > lastBeat_; }

  // How often one pitch has just come in a row.
  struct Run {
    int pitch = -1;
    int length = 0;
    void add(int next) { *this = {next, next == pitch ? length + 1 : 1}; }
  };

  Manner manner_;
  Run run_;
  int longestRun_ = 2;  // in the phrase
  uint16_t parts_ = 0;
  std::array<Onset, Listener::phraseNotes> onsets_{};
  size_t count_ = 0;
  size_t index_ = 0;
  double beat_;
  double lastBeat_;
};

}  // namespace glia
