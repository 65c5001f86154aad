// A corpus as a record. What `settle` can work out again is not stored.
#include "core/data/corpus.h"
#include "core/error.h"

namespace glia {
namespace {

constexpr double latestBeat = 1e18;

Record storePiece(const Piece& piece) {
  Record::Numbers notes, tempos, pedals;
  for (const Note& note : piece.notes) {
    // Channel, pitch and velocity share a number, as they share the bytes of a note-on.
    const double key = note.channel << 14 | note.pitch << 7 | note.velocity;
    notes.insert(notes.end(), {note.beat, note.beats, key});
  }
  for (const auto& [beat, tempo] : piece.tempos) tempos.insert(tempos.end(), {beat, tempo});
  for (const auto& [beat, channel, down] : piece.pedals) {
    pedals.insert(pedals.end(), {beat, static_cast<double>(channel), down ? 1.0 : 0.0});
  }
  Record record;
  record.setText("name", piece.name).setNumber("beats", piece.beats);
  record.setNumber("count", piece.metre.count).setNumber("unit", piece.metre.unit);
  record.set("notes", std::move(notes)).set("tempos", std::move(tempos));
  record.set("pedals", std::move(pedals));
  return record;
}

double within(double value, double low, double high) {
  if (value < low || value > high) throw Error("a stored piece is damaged");
  return value;
}

// Calls `take` with each row of `width` numbers, the first of which is a beat.
void forEachRow(const Record::Numbers& numbers, size_t width, auto&& take) {
  within(static_cast<double>(numbers.size() % width), 0, 0);
  for (size_t at = 0; at < numbers.size(); at += width) {
    take(within(numbers[at], 0, latestBeat), &numbers[at + 1]);
  }
}

Piece restorePiece(const Record& record) {
  Piece piece{.name = record.text("name"),
              .metre = {record.integer("count", 1, 255), record.integer("unit", 1, 64)},
              .beats = within(record.number("beats"), 0, latestBeat)};
  forEachRow(record.numbers("notes"), 3, [&](double beat, const double* rest) {
    const int key = static_cast<int>(within(rest[1], 0, (channelCount << 14) - 1));
    piece.notes.push_back({.beat = beat,
                           .beats = static_cast<float>(within(rest[0], 0, latestBeat)),
                           .pitch = static_cast<uint8_t>(key >> 7 & 127),
                           .velocity = static_cast<uint8_t>(within(key & 127, 1, 127)),
                           .channel = static_cast<uint8_t>(key >> 14)});
  });
  forEachRow(record.numbers("tempos"), 2, [&](double beat, const double* rest) {
    piece.tempos.push_back({beat, within(rest[0], 1, 60e6)});
  });
  forEachRow(record.numbers("pedals"), 3, [&](double beat, const double* rest) {
    const auto channel = static_cast<uint8_t>(within(rest[0], 0, channelCount - 1));
    piece.pedals.push_back({beat, channel, rest[1] != 0});
  });
  piece.settle();
  return piece;
}

}  // namespace

Record Corpus::store() const {
  Record::Records batches;
  for (const auto& batch : batches_) {
    Record::Records pieces;
    for (const Piece& piece : batch->pieces) pieces.push_back(storePiece(piece));
    batches.emplace_back().set("pieces", std::move(pieces));
  }
  Record record;
  record.set("batches", std::move(batches));
  return record;
}

Corpus::Corpus(const Record& record) {
  for (const Record& batch : record.records("batches")) {
    std::vector<Piece> pieces;
    for (const Record& piece : batch.records("pieces")) pieces.push_back(restorePiece(piece));
    add(Corpus(std::move(pieces)));
  }
}

}  // namespace glia
