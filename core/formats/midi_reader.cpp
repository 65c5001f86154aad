// Reads Standard MIDI Files (MIDI Manufacturers Association, RP-001) and their RIFF wrapper, RMID.
#include <algorithm>
#include <array>
#include <map>

#include "core/error.h"
#include "core/formats/midi_file.h"

namespace glia {
namespace {

class Bytes {
 public:
  explicit Bytes(std::string_view bytes) : rest_(bytes) {}

  size_t size() const { return rest_.size(); }
  uint8_t peek() const { return rest_.empty() ? cut() : rest_.front(); }
  uint8_t byte() { return take(1).front(); }
  std::string_view take(size_t count) {
    if (count > size()) cut();
    return takeUpTo(count);
  }
  std::string_view takeUpTo(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  uint32_t bigEndian(int count) {
    uint32_t value = 0;
    while (count-- > 0) value = value << 8 | byte();
    return value;
  }
  uint32_t littleEndian() {
    uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += 8) value |= uint32_t{byte()} << shift;
    return value;
  }
  uint32_t variableLength() {
    uint32_t value = 0;
    for (int count = 0; count < 4; ++count) {
      const uint8_t next = byte();
      value = value << 7 | (next & 0x7f);
      if (next < 0x80) return value;
    }
    throw Error("a number is longer than four bytes");
  }
  uint8_t data() {
    if (peek() >= 0x80) throw Error("an event lacks its data");
    return byte();
  }

 private:
  [[noreturn]] static uint8_t cut() { throw Error("cut short"); }
  std::string_view rest_;
};

std::string_view withoutRiff(std::string_view file) {
  if (!file.starts_with("RIFF") || file.size() < 12 || file.substr(8, 4) != "RMID") return file;
  for (Bytes bytes(file.substr(12));;) {
    const std::string_view name = bytes.take(4);
    const size_t size = bytes.littleEndian();
    if (name == "data") return bytes.takeUpTo(size);
    bytes.take(size + size % 2);
  }
}

bool admits(const std::vector<int>& list, int value) {
  return list.empty() || std::find(list.begin(), list.end(), value) != list.end();
}

class Reader {
 public:
  explicit Reader(const MidiFilter& filter) : filter_(filter) {
    for (int channel = 0; channel < channelCount; ++channel) {
      const Drums unwanted = channel == drumChannel ? Drums::drop : Drums::only;
      wanted_[channel] = admits(filter.channels, channel) && filter.drums != unwanted;
    }
  }

  DecodedMidi read(Bytes bytes) {
    readHeader(bytes);
    piece_.notes.reserve(bytes.size() / 8);
    for (int track = 0; track < trackCount_; ++track) readTrack(bytes, track);
    if (piece_.notes.empty() && !damage_.empty()) throw Error("{}", damage_);
    piece_.notes.shrink_to_fit();
    piece_.settle();
    chooseMetre();
    return {std::move(piece_), damage_};
  }

 private:
  static constexpr float stillDown = -1;  // in place of a note's length

  // The notes of one channel and pitch in this track, as a list linked through `next_`.
  struct Key {
    int first = -1, last = -1;
    int oldestDown = -1;
  };

  void readHeader(Bytes& bytes) {
    if (bytes.size() == 0) throw Error("the file is empty");
    if (bytes.takeUpTo(4) != "MThd") throw Error("not a MIDI file");
    Bytes header(bytes.take(bytes.bigEndian(4)));
    const uint32_t format = header.bigEndian(2);
    if (format > 2) throw Error("MIDI format {} is unknown", format);
    sequential_ = format == 2;
    trackCount_ = header.bigEndian(2);
    const uint32_t division = header.bigEndian(2);
    ticksPerBeat_ = division;
    smpte_ = division >= 0x8000;
    if (smpte_) {
      const int frames = 256 - static_cast<int>(division >> 8);
      const double ticksPerSecond = (frames == 29 ? 30000.0 / 1001 : frames) * (division & 0xff);
      ticksPerBeat_ = ticksPerSecond * 60 / defaultTempo;
    }
    if (ticksPerBeat_ == 0) throw Error("its time division is zero");
  }

  void readTrack(Bytes& file, int track) {
    if (!sequential_) tick_ = 0;
    if (sequential_ && !piece_.tempos.empty()) piece_.tempos.push_back({beat(), defaultTempo});
    trackWanted_ = admits(filter_.tracks, track);
    const size_t start = piece_.notes.size();
    bool found = false;
    try {
      while (file.take(4) != "MTrk") file.take(file.bigEndian(4));
      const size_t size = file.bigEndian(4);
      found = true;
      const bool whole = size <= file.size();
      if (!readEvents(Bytes(file.takeUpTo(size))) && !whole) throw Error("cut short");
      for (const int key : usedKeys_) {
        if (keys_[key].oldestDown >= 0) endForgottenNotes(keys_[key]);
      }
    } catch (const Error& error) {
      if (damage_.empty()) damage_ = formatted("track {}: {}", track + 1, error.what());
      if (!found || file.size() == 0) trackCount_ = 0;
      const auto open = [](const Note& note) { return note.beats == stillDown; };
      auto& notes = piece_.notes;
      notes.erase(std::remove_if(notes.begin() + start, notes.end(), open), notes.end());
    }
    piece_.beats = std::max(piece_.beats, beat());
    for (const int key : usedKeys_) keys_[key] = {};
    usedKeys_.clear();
    next_.resize(piece_.notes.size());
    releases_.resize(piece_.notes.size());
  }

  // True if the track states its end. Running status outlives meta and system events, which the
  // standard forbids and many files rely on.
  bool readEvents(Bytes bytes) {
    uint8_t running = 0;
    while (bytes.size() > 0) {
      tick_ += bytes.variableLength();
      const uint8_t status = bytes.peek() >= 0x80 ? bytes.byte() : running;
      if (status == 0) throw Error("an event lacks its status byte");
      if (status < 0xf0) {
        readChannelEvent(running = status, bytes);
      } else if (status == 0xff) {
        const uint8_t type = bytes.byte();
        if (type == 0x2f) return true;
        readMetaEvent(type, Bytes(bytes.take(bytes.variableLength())));
      } else if (status == 0xf0 || status == 0xf7) {
        bytes.take(bytes.variableLength());
      } else {  // clock and position messages, left by a recorder
        bytes.take(status == 0xf2 ? 2 : status == 0xf1 || status == 0xf3);
      }
    }
    return false;
  }

  void readChannelEvent(uint8_t status, Bytes& bytes) {
    const int type = status & 0xf0;
    const uint8_t channel = status & 0x0f;
    const uint8_t first = bytes.data();
    if (type == 0xc0 || type == 0xd0) return;
    // Some writers overflow a velocity or a controller's value.
    const uint8_t second = std::min<uint8_t>(bytes.byte(), 127);
    if (!wanted_[channel]) return;
    if (type == 0xb0) control(channel, first, second);
    if (type == 0x90 && second > 0 && trackWanted_) press(channel, first, second);
    if (type == 0x80 || (type == 0x90 && second == 0)) release(keys_[channel * pitchCount + first]);
  }

  void readMetaEvent(uint8_t type, Bytes data) {
    if (type == 0x51 && data.size() >= 3 && !smpte_) {
      const uint32_t microseconds = data.bigEndian(3);
      if (microseconds > 0) piece_.tempos.push_back({beat(), 60e6 / microseconds});
    } else if (type == 0x58 && data.size() >= 2) {
      const int count = data.byte();
      const int power = data.byte();
      if (count > 0 && power <= 6) metres_[beat()] = {count, 1 << power};
    }
  }

  void control(uint8_t channel, int controller, int value) {
    constexpr int pedal = 64, allSoundOff = 120, resetControllers = 121, allNotesOff = 123;
    if (controller == pedal || controller == resetControllers) {
      // A half-pedal sends its position all the time: keep only the crossings.
      const bool down = controller == pedal && value >= 64;
      const auto& pedals = piece_.pedals;
      const bool repeats = !pedals.empty() && pedals.back().channel == channel &&
                           pedals.back().down == down && pedals.back().beat <= beat();
      if (!repeats) piece_.pedals.push_back({beat(), channel, down});
    } else if (controller == allSoundOff || controller == allNotesOff) {
      for (int pitch = 0; pitch < pitchCount; ++pitch) {
        Key& key = keys_[channel * pitchCount + pitch];
        while (key.oldestDown >= 0) release(key);
      }
    }
  }

  void press(uint8_t channel, uint8_t pitch, uint8_t velocity) {
    const int index = static_cast<int>(piece_.notes.size());
    piece_.notes.push_back({.beat = beat(),
                            .beats = stillDown,
                            .pitch = pitch,
                            .velocity = velocity,
                            .channel = channel});
    next_.push_back(-1);
    releases_.push_back(0);
    Key& key = keys_[channel * pitchCount + pitch];
    if (key.first < 0) usedKeys_.push_back(channel * pitchCount + pitch);
    (key.first < 0 ? key.first : next_[key.last]) = index;
    key.last = index;
    if (key.oldestDown < 0) key.oldestDown = index;
  }

  // First on, first off.
  void release(Key& key) {
    if (key.oldestDown < 0) return;
    Note& note = piece_.notes[key.oldestDown];
    releases_[key.oldestDown] = beat();
    note.beats = static_cast<float>(beat() - note.beat);
    key.oldestDown = next_[key.oldestDown];
  }

  // One missing note-off gives every later note of its key the next one's release. So pair them
  // again: a note with no release before the key's next strike, or the track's end, stops there.
  void endForgottenNotes(const Key& key) {
    int unused = key.first;
    for (int index = key.first; index >= 0; index = next_[index]) {
      Note& note = piece_.notes[index];
      double end = next_[index] >= 0 ? piece_.notes[next_[index]].beat : beat();
      while (unused != key.oldestDown && releases_[unused] < note.beat) unused = next_[unused];
      if (unused != key.oldestDown && releases_[unused] <= end) {
        end = releases_[unused];
        unused = next_[unused];
      }
      note.beats = static_cast<float>(end - note.beat);
    }
  }

  // The longest-lasting, since a pickup bar often has a metre of its own.
  void chooseMetre() {
    std::map<std::pair<int, int>, double> totals;
    double longest = -1;
    for (auto change = metres_.begin(); change != metres_.end(); ++change) {
      const auto next = std::next(change);
      double& total = totals[{change->second.count, change->second.unit}];
      total += (next == metres_.end() ? piece_.beats : next->first) - change->first;
      if (total > longest) piece_.metre = change->second;
      longest = std::max(longest, total);
    }
  }

  double beat() const { return static_cast<double>(tick_) / ticksPerBeat_; }

  const MidiFilter& filter_;
  std::array<bool, channelCount> wanted_{};
  bool trackWanted_ = true;
  bool sequential_ = false;
  bool smpte_ = false;
  int trackCount_ = 0;
  double ticksPerBeat_ = 0;
  int64_t tick_ = 0;

  Piece piece_;
  std::string damage_;
  std::map<double, Metre> metres_{{0.0, Metre()}};
  std::vector<Key> keys_{size_t{channelCount} * pitchCount};
  std::vector<int> usedKeys_;
  std::vector<int> next_;         // for each note
  std::vector<double> releases_;  // for each note, in beats
};

}  // namespace

DecodedMidi decodeMidi(std::string_view bytes, const MidiFilter& filter) {
  return Reader(filter).read(Bytes(withoutRiff(bytes)));
}

}  // namespace glia
