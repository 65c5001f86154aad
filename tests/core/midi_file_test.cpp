// MIDI files: odd ones made by hand, the public conformance set, and midicsv as an oracle.
#if __has_include(<rapidcheck.h>)  // MinGW lacks it
#include <rapidcheck.h>
#endif

#include <algorithm>
#include <cstdio>
#include <tuple>

#include "core/formats/file.h"
#include "core/formats/midi_folder.h"
#include "tests/support/checks.h"

using namespace glia;
using namespace glia::test;
using boost::test_tools::per_element;
using boost::unit_test::tolerance;

BOOST_AUTO_TEST_SUITE(midi_file)

std::string fromHex(std::string_view text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); at += 3) {
    bytes += static_cast<char>(std::stoi(std::string(text.substr(at, 2)), nullptr, 16));
  }
  return bytes;
}

// At 96 ticks a beat, unless `division` says otherwise.
std::string midiFile(const std::vector<std::string_view>& tracks, int format = 1,
                     std::string_view division = "00 60") {
  std::string file = "MThd" + fromHex(formatted("00 00 00 06 00 {:02x} 00 {:02x} {}", format,
                                                tracks.size(), division));
  for (const auto track : tracks) {
    file += "MTrk" + fromHex(formatted("00 00 00 {:02x} {}", (track.size() + 1) / 3, track));
  }
  return file;
}

Piece pieceOf(std::string_view track) { return decodeMidi(midiFile({track})).piece; }

// "pitch@onset+length", in beats.
std::string listed(const Piece& piece, float Note::* length = &Note::beats) {
  std::string text;
  for (const Note& note : piece.notes) {
    text += formatted("{}{}@{}+{}", text.empty() ? "" : " ", note.pitch, note.beat, note.*length);
  }
  return text;
}

constexpr std::string_view oneNote = "00 90 3C 40 60 80 3C 00 00 FF 2F 00";
constexpr std::string_view slowing = "00 FF 58 04 03 02 18 08 60 FF 51 03 0F 42 40 00 FF 2F 00";
constexpr std::string_view twoNotes = "00 91 3E 40 60 40 50 60 3E 00 00 40 00 00 FF 2F 00";
constexpr std::string_view oneDrum = "00 99 24 7F 30 24 00 00 FF 2F 00";

Piece conformance(const std::string& name) {
  const auto path = sharedData("smf-conformance") / "midi" / ("test-" + name + ".mid");
  return decodeMidi(readFile(path.string())).piece;
}

BOOST_AUTO_TEST_CASE(running_status_outlives_meta_and_system_events) {
  BOOST_TEST(listed(pieceOf("00 90 3C 40 00 FF 01 00 60 3C 00 00 FF 2F 00")) == "60@0+1");
  BOOST_TEST(listed(pieceOf("00 90 3C 40 00 F0 01 F7 00 F8 00 F2 01 02 60 3C 00")) == "60@0+1");
}

BOOST_AUTO_TEST_CASE(overlapping_equal_pitches_end_in_order) {
  BOOST_TEST(listed(pieceOf("00 90 3C 40 60 3C 40 00 3C 00 60 3C 00")) == "60@0+1 60@1+1");
  BOOST_TEST(listed(pieceOf("00 90 3C 40 30 3C 40 30 3C 00 30 3C 00")) == "60@0+1 60@0.5+1");
}

BOOST_AUTO_TEST_CASE(a_missing_note_off_spoils_no_other_note) {
  BOOST_TEST(listed(pieceOf("00 90 3C 40 60 3C 40 30 3C 00 30 3C 40 30 3C 00 60 FF 2F 00")) ==
             "60@0+1 60@1+0.5 60@2+0.5");
  BOOST_TEST(listed(pieceOf("00 80 3C 00 00 90 3C 40 81 40 FF 2F 00")) == "60@0+2");
  BOOST_TEST(listed(pieceOf("00 90 3C 40 60 B0 7B 00 60 FF 2F 00")) == "60@0+1");
}

BOOST_AUTO_TEST_CASE(smpte_time_ignores_tempo, *tolerance(1e-6)) {
  const Piece piece = decodeMidi(midiFile({slowing, twoNotes}, 1, "E7 28")).piece;
  BOOST_TEST(piece.notes[1].second == 0.096);
  BOOST_TEST(double{piece.notes[0].seconds} == 0.192);
  BOOST_TEST(decodeMidi(midiFile({oneNote}, 0, "E3 01")).piece.seconds == 96 * 1.001 / 30);
}

BOOST_AUTO_TEST_CASE(a_piece_lasts_to_the_end_of_its_track) {
  BOOST_TEST(pieceOf("00 90 3C 40 82 50 3C 00 30 FF 2F 00").beats == 4);
}

BOOST_AUTO_TEST_CASE(the_tempo_map_spans_tracks) {
  const Piece piece = decodeMidi(midiFile({twoNotes, slowing})).piece;
  BOOST_TEST(piece.notes[0].seconds == 1.5);
  BOOST_TEST(piece.notes[1].second == 0.5);
  BOOST_TEST(piece.tempo() == 80);
  BOOST_TEST(piece.metre.beatsPerBar() == 3);
}

BOOST_AUTO_TEST_CASE(a_pickup_bar_does_not_set_the_metre) {
  const Piece piece = pieceOf("00 FF 58 04 01 03 18 08 30 FF 58 04 06 03 18 08 82 20 FF 2F 00");
  BOOST_TEST((piece.metre == Metre{6, 8}));
}

BOOST_AUTO_TEST_CASE(format_2_tracks_follow_each_other_at_their_own_tempo) {
  const Piece piece = decodeMidi(midiFile({slowing, oneNote, oneNote}, 2)).piece;
  BOOST_TEST(listed(piece) == "60@1+1 60@2+1");
  BOOST_TEST(piece.seconds == 1.5);
}

BOOST_AUTO_TEST_CASE(the_pedal_sustains_until_it_lifts_or_the_key_is_struck_again) {
  const Piece piece = pieceOf(
      "00 90 3B 40 30 3B 00 00 B0 40 7F 00 90 3C 40 00 40 40 30 3C 00 00 40 00 "
      "60 3C 40 30 3C 00 30 B0 40 00 60 FF 2F 00");
  BOOST_TEST(listed(piece) == "59@0+0.5 60@0.5+0.5 64@0.5+0.5 60@2+0.5");
  BOOST_TEST(listed(piece, &Note::sustainedBeats) == "59@0+0.5 60@0.5+1.5 64@0.5+2.5 60@2+1");
  BOOST_TEST(piece.notes[2].sustainedSeconds == 1.25);
}

BOOST_AUTO_TEST_CASE(wrappers_and_stray_bytes_change_nothing) {
  const std::string plain = midiFile({oneNote});
  const std::string unknown = plain.substr(0, 14) + fromHex("58 46 49 48 00 00 00 01 00");
  const std::string riff = "RIFF" + fromHex("00 00 00 00") + "RMIDLIST" +
                           fromHex("01 00 00 00 00 00") + "data" + fromHex("22 00 00 00");
  for (const auto& file : {plain + "\x1a\x1a\n", unknown + plain.substr(14), riff + plain}) {
    const DecodedMidi decoded = decodeMidi(file);
    BOOST_TEST(listed(decoded.piece) == "60@0+1");
    BOOST_TEST(decoded.damage == "");
  }
}

BOOST_AUTO_TEST_CASE(filters_choose_tracks_channels_and_drums) {
  const std::string file = midiFile({slowing, oneNote, twoNotes, oneDrum});
  const auto with = [&](const MidiFilter& filter) { return decodeMidi(file, filter).piece; };
  BOOST_TEST(listed(with({.tracks = {1, 3}})) == "60@0+1 36@0+0.5");
  BOOST_TEST(listed(with({.channels = {1}})) == "62@0+2 64@1+1");
  BOOST_TEST(listed(with({.drums = Drums::only})) == "36@0+0.5");
  BOOST_TEST(with({.drums = Drums::drop}).notes.size() == 3);
  BOOST_TEST(with({.tracks = {2}}).tempo() == 80);
}

BOOST_AUTO_TEST_CASE(every_truncation_gives_an_error_or_whole_notes) {
  const std::string file = midiFile({slowing, oneNote, twoNotes, oneDrum});
  const std::vector<Note> all = decodeMidi(file).piece.notes;
  size_t kept = 0;
  for (size_t size = 0; size < file.size(); ++size) {
    // A buffer of the exact size, so that AddressSanitizer sees any read past it.
    const std::vector<char> cut(file.begin(), file.begin() + size);
    DecodedMidi decoded;
    const std::string error = errorOf([&] { decoded = decodeMidi({cut.data(), size}); });
    BOOST_TEST((!error.empty() || !decoded.damage.empty() || decoded.piece.notes == all));
    for (const Note& note : decoded.piece.notes) {
      BOOST_TEST(std::count(all.begin(), all.end(), note) == 1);
    }
    BOOST_TEST(decoded.piece.notes.size() >= kept);
    kept = decoded.piece.notes.size();
  }
  BOOST_TEST(kept == all.size());
}

BOOST_AUTO_TEST_CASE(any_changed_byte_gives_an_error_or_sound_notes) {
  const std::string file = midiFile({slowing, oneNote, twoNotes, oneDrum});
  for (size_t at = 0; at < file.size(); ++at) {
    for (const int value : {0x00, 0x01, 0x7f, 0x80, 0x90, 0xb0, 0xf0, 0xff}) {
      std::string changed = file;
      changed[at] = static_cast<char>(value);
      Piece piece;
      errorOf([&] { piece = decodeMidi(changed).piece; });
      BOOST_TEST(std::all_of(piece.notes.begin(), piece.notes.end(), [&](const Note& note) {
        return note.pitch < 128 && note.velocity < 128 && note.seconds >= 0 &&
               note.second <= piece.seconds;
      }));
    }
  }
}

#ifdef RC_ASSERT
BOOST_AUTO_TEST_CASE(what_is_written_reads_back) {
  BOOST_TEST(rc::check([](const std::vector<std::tuple<uint8_t, uint8_t, uint8_t>>& draws) {
    Piece piece{.tempos = {{0, 100}, {3, 150}}, .pedals = {{1, 0, true}, {9, 0, false}}};
    piece.metre = {7, 8};
    piece.beats = 10;
    double beat = 0;
    for (const auto& [gap, length, key] : draws) {
      beat += (1 + gap) / 64.0;
      piece.notes.push_back({.beat = beat,
                             .beats = static_cast<float>(key % 5) * 0.75F,
                             .pitch = static_cast<uint8_t>(60 + key % 5),
                             .velocity = static_cast<uint8_t>(1 + length % 127),
                             .channel = static_cast<uint8_t>(key % 16)});
    }
    piece.settle();
    const Piece read = decodeMidi(encodeMidi(piece)).piece;
    RC_ASSERT(read.notes == piece.notes && read.metre == piece.metre && read.beats == piece.beats);
  }));
}
#endif

BOOST_AUTO_TEST_CASE(a_folder_gives_every_usable_file_and_a_reason_for_each_other) {
  const ScratchFolder folder;
  Piece take;
  for (int beat = 0; beat < 2400; ++beat) take.notes.push_back({.beat = 1.0 * beat, .beats = 1});
  take.settle();
  folder.write("a/b/take.MID", encodeMidi(take));
  folder.write("riff", midiFile({twoNotes}));
  folder.write("broken.mid", midiFile({oneNote}).substr(0, 24));
  folder.write("half.mid", midiFile({oneNote, twoNotes}).substr(0, 44));
  folder.write("read me.txt", "words");
  folder.write("silent.mid", midiFile({slowing}));
  const MidiReading reading = readMidi(folder.path().string());
  BOOST_TEST(reading.corpus.pieceCount() == 3);
  BOOST_TEST(reading.corpus.noteCount() == 2403);
  BOOST_REQUIRE(reading.problems.size() == 4);
  BOOST_TEST(contains(reading.problems[0], "broken.mid: track 1: cut short"));
  BOOST_TEST(contains(reading.problems[1], "half.mid: track 2: cut short; kept its 1 whole"));
  BOOST_TEST(contains(reading.problems[2], "read me.txt: not a MIDI file"));
  BOOST_TEST(contains(reading.problems[3], "silent.mid: holds no notes"));
  BOOST_TEST(contains(errorOf([&] { readMidi(folder.path().string(), {.drums = Drums::only}); }),
                      "none of its 6 files"));
}

BOOST_AUTO_TEST_CASE(conformance_files_sound_as_they_state, *needsData("smf-conformance")) {
  const std::vector<int> scale = {60, 62, 64, 65, 67, 69, 71, 72};
  for (const char* name : {"c-major-scale", "non-midi-track", "running-status-metaevent",
                           "running-status-sysex", "vlq-2-byte", "vlq-3-byte", "vlq-4-byte"}) {
    std::vector<int> pitches;
    for (const Note& note : conformance(name).notes) pitches.push_back(note.pitch);
    BOOST_TEST(pitches == scale, per_element());
  }
  const Piece together = conformance("2-tracks-type-1");
  BOOST_TEST(conformance("2-tracks-type-2").seconds == 2 * together.seconds);
  BOOST_TEST(conformance("2-tracks-type-0").notes.size() == together.notes.size());
  for (const char* name : {"all-notes-off", "end-of-track", "text-metaevent"}) {
    BOOST_TEST(conformance(std::string("silence-") + name).seconds == 5);
  }
  const Piece damper = conformance("control-40-damper");
  BOOST_TEST(damper.notes[0].sustainedBeats == damper.notes[0].beats);
  BOOST_TEST(damper.notes[4].sustainedBeats > 3 * damper.notes[4].beats);
  BOOST_TEST(conformance("empty").notes.empty());
  BOOST_TEST(errorOf([] { conformance("empty-file"); }) == "the file is empty");
  BOOST_TEST(errorOf([] { conformance("not-a-midi-file"); }) == "not a MIDI file");
}

#ifndef _WIN32                                  // it runs midicsv through a POSIX shell
using Onset = std::tuple<long, int, int, int>;  // tick, channel, pitch, velocity

// Gives the ticks in a beat, or 0 where midicsv refuses the file.
int readWithMidicsv(const std::string& path, std::vector<Onset>& onsets) {
  setenv("GLIA_MIDI_FILE", path.c_str(), 1);
  std::FILE* rows = popen("exec midicsv \"$GLIA_MIDI_FILE\" 2>/dev/null", "r");
  int format = 0, division = 0, channel = 0, pitch = 0, velocity = 0;
  long tick = 0, start = 0;
  char type[32];
  for (char row[4096]; std::fgets(row, sizeof row, rows) != nullptr;) {
    std::sscanf(row, "%*d, %ld, %31[^,\n], %d, %d, %d", &tick, type, &channel, &pitch, &velocity);
    const std::string_view name = type;
    if (name == "Header") std::tie(format, division) = std::tie(channel, velocity);
    if (name == "End_track" && format == 2) start += tick;
    if (name == "Note_on_c" && velocity > 0) {
      onsets.emplace_back(start + tick, channel, pitch, velocity);
    }
  }
  return pclose(rows) == 0 ? division : 0;
}

// The conformance set and every 40th other file; with GLIA_ALL_MIDI set, every file.
BOOST_AUTO_TEST_CASE(note_ons_agree_with_midicsv, *needsData("smf-conformance")) {
  const int stride = std::getenv("GLIA_ALL_MIDI") != nullptr ? 1 : 40;
  int seen = 0, compared = 0;
  size_t notes = 0;
  for (const std::string& path : filesBelow(sharedData("").string())) {
    if (!isMidiPath(path) || (seen++ % stride != 0 && !contains(path, "conformance"))) continue;
    std::vector<Onset> expected, found;
    const int division = readWithMidicsv(path, expected);
    if (division == 0) continue;
    for (const Note& note : decodeMidi(readFile(path)).piece.notes) {
      found.emplace_back(std::lround(note.beat * division), note.channel, note.pitch,
                         note.velocity);
    }
    std::sort(found.begin(), found.end());
    std::sort(expected.begin(), expected.end());
    BOOST_TEST((found == expected), path);
    notes += found.size();
    ++compared;
  }
  BOOST_TEST_MESSAGE("compared " << notes << " notes in " << compared << " of " << seen
                                 << " files");
  BOOST_TEST(compared > 50, "midicsv must be installed");
}
#endif

BOOST_AUTO_TEST_SUITE_END()
