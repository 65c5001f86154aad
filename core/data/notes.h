// Notes, and the pieces made of them. A beat is a quarter note, whatever the metre.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace glia {

constexpr int pitchCount = 128;
constexpr int channelCount = 16;
constexpr int drumChannel = 9;        // from 0, as everywhere in core/: users call it 10
constexpr double defaultTempo = 120;  // beats a minute

struct Note {
  double beat = 0;    // of the onset
  double second = 0;  // the same, through the tempo map
  float beats = 0;    // how long the key is down
  float seconds = 0;
  float sustainedBeats = 0;  // how long it sounds, with the pedal: never less than the key's
  float sustainedSeconds = 0;
  uint8_t pitch = 60;
  uint8_t velocity = 80;  // 1..127
  uint8_t channel = 0;    // 0..15

  bool isDrum() const { return channel == drumChannel; }
  bool operator==(const Note&) const = default;
};

struct Metre {
  int count = 4;
  int unit = 4;  // 8 for 6/8

  double beatsPerBar() const { return 4.0 * count / unit; }
  bool operator==(const Metre&) const = default;
};

struct TempoChange {
  double beat = 0;
  double tempo = defaultTempo;
  bool operator==(const TempoChange&) const = default;
};

struct PedalChange {
  double beat = 0;
  uint8_t channel = 0;
  bool down = false;
  bool operator==(const PedalChange&) const = default;
};

struct Piece {
  std::string name;
  std::vector<Note> notes;          // by onset; those of one onset in the order given
  std::vector<TempoChange> tempos;  // `defaultTempo` holds before the first
  std::vector<PedalChange> pedals;
  Metre metre;       // the one that holds longest
  double beats = 0;  // the length, closing silence included
  double seconds = 0;

  // The mean, in beats a minute.
  double tempo() const { return seconds > 0 ? 60 * beats / seconds : defaultTempo; }

  // To make a piece, give each note its `beat`, `beats`, pitch, velocity and channel, add any
  // tempos, pedals and length in beats, and call this. It sorts them and works out the rest.
  void settle();
};

}  // namespace glia
