// Writes Standard MIDI Files.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/error.h"
#include "core/formats/midi_file.h"

namespace glia {
namespace {

// A multiple of the usual divisions (96, 120, 384, 480, 960), so that their times stay exact.
constexpr int ticksPerBeat = 1920;
constexpr int64_t longestDelta = (1 << 28) - 1;

// Within a tick, a key comes up before it goes down again, unless its note has no length.
enum class Turn { release, control, press, instantRelease };

struct TrackEvent {
  int64_t tick;
  Turn turn;
  std::string bytes;
};

int64_t tickOf(double beat) { return std::llround(beat * ticksPerBeat); }

std::string bytesOf(auto... values) { return {static_cast<char>(values)...}; }

std::string bigEndian(size_t value, int count) {
  std::string bytes;
  while (count-- > 0) bytes += static_cast<char>(value >> (8 * count));
  return bytes;
}

void appendDelta(std::string& bytes, int64_t ticks) {
  if (ticks > longestDelta) {
    throw Error("a MIDI file cannot hold a gap of over {} beats", longestDelta / ticksPerBeat);
  }
  for (int shift = 21; shift > 0; shift -= 7) {
    if (ticks >> shift != 0) bytes += static_cast<char>(0x80 | ticks >> shift);
  }
  bytes += static_cast<char>(ticks & 0x7f);
}

std::string trackChunk(std::vector<TrackEvent>& events, int64_t end) {
  std::stable_sort(events.begin(), events.end(), [](const TrackEvent& a, const TrackEvent& b) {
    return a.tick != b.tick ? a.tick < b.tick : a.turn < b.turn;
  });
  events.push_back({std::max(end, events.back().tick), Turn::control, bytesOf(0xff, 0x2f, 0)});
  std::string body;
  int64_t tick = 0;
  for (const TrackEvent& event : events) {
    appendDelta(body, event.tick - tick);
    body += event.bytes;
    tick = event.tick;
  }
  return "MTrk" + bigEndian(body.size(), 4) + body;
}

std::vector<TrackEvent> conductorTrack(const Piece& piece) {
  const int power = std::countr_zero(static_cast<unsigned>(piece.metre.unit));
  std::vector<TrackEvent> events{
      {0, Turn::control, bytesOf(0xff, 0x58, 4, piece.metre.count, power, 24, 8)}};
  for (const TempoChange& change : piece.tempos) {
    const auto microseconds = std::clamp(std::llround(60e6 / change.tempo), 1LL, 0xffffffLL);
    events.push_back(
        {tickOf(change.beat), Turn::control, bytesOf(0xff, 0x51, 3) + bigEndian(microseconds, 3)});
  }
  return events;
}

}  // namespace

std::string encodeMidi(const Piece& piece) {
  std::array<std::vector<TrackEvent>, channelCount> tracks;
  for (const Note& note : piece.notes) {
    const int64_t on = tickOf(note.beat);
    const int64_t off = tickOf(note.beat + note.beats);
    auto& track = tracks[note.channel];
    track.push_back({on, Turn::press, bytesOf(0x90 | note.channel, note.pitch, note.velocity)});
    track.push_back({off, off > on ? Turn::release : Turn::instantRelease,
                     bytesOf(0x80 | note.channel, note.pitch, 64)});
  }
  for (const PedalChange& change : piece.pedals) {
    tracks[change.channel].push_back({tickOf(change.beat), Turn::control,
                                      bytesOf(0xb0 | change.channel, 64, change.down ? 127 : 0)});
  }
  auto conductor = conductorTrack(piece);
  std::string chunks = trackChunk(conductor, tickOf(piece.beats));
  int trackCount = 1;
  for (auto& track : tracks) {
    if (track.empty()) continue;
    chunks += trackChunk(track, tickOf(piece.beats));
    ++trackCount;
  }
  return "MThd" + bigEndian(6, 4) + bigEndian(1, 2) + bigEndian(trackCount, 2) +
         bigEndian(ticksPerBeat, 2) + chunks;
}

}  // namespace glia
