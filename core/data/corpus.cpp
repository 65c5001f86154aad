// A collection of shared pieces.
#include "core/data/corpus.h"

#include <array>

namespace glia {

Corpus::Corpus(std::vector<Piece> pieces) {
  if (pieces.empty()) return;
  Batch batch{std::move(pieces)};
  for (const Piece& piece : batch.pieces) batch.noteCount += piece.notes.size();
  add(std::make_shared<const Batch>(std::move(batch)));
}

void Corpus::add(std::shared_ptr<const Batch> batch) {
  pieceCount_ += batch->pieces.size();
  noteCount_ += batch->noteCount;
  batches_.push_back(std::move(batch));
}

void Corpus::add(Piece piece) {
  std::vector<Piece> pieces;
  pieces.push_back(std::move(piece));
  add(Corpus(std::move(pieces)));
}

void Corpus::add(const Corpus& other) {
  // By index, since `other` may be this corpus.
  for (size_t index = 0, count = other.batches_.size(); index < count; ++index) {
    add(other.batches_[index]);
  }
}

Corpus Corpus::takeLast() {
  Corpus taken;
  if (batches_.empty()) return taken;
  taken.add(std::move(batches_.back()));
  batches_.pop_back();
  pieceCount_ -= taken.pieceCount_;
  noteCount_ -= taken.noteCount_;
  return taken;
}

std::vector<const Piece*> Corpus::pieces() const {
  std::vector<const Piece*> all;
  all.reserve(pieceCount_);
  for (const auto& batch : batches_) {
    for (const Piece& piece : batch->pieces) all.push_back(&piece);
  }
  return all;
}

const Piece& Corpus::piece(size_t index) const {
  auto batch = batches_.begin();
  for (; index >= (*batch)->pieces.size(); ++batch) index -= (*batch)->pieces.size();
  return (*batch)->pieces[index];
}

Piece Corpus::joined() const {
  Piece whole;
  const auto append = [&](auto& list, const auto& items) {
    for (auto item : items) {
      item.beat += whole.beats;
      list.push_back(item);
    }
  };
  for (const Piece* piece : pieces()) {
    if (whole.notes.empty()) whole.metre = piece->metre;
    const bool statesTempo = !piece->tempos.empty() && piece->tempos[0].beat == 0;
    if (!statesTempo) whole.tempos.push_back({whole.beats, defaultTempo});
    append(whole.notes, piece->notes);
    append(whole.tempos, piece->tempos);
    append(whole.pedals, piece->pedals);
    whole.beats += piece->beats;
    std::array<bool, channelCount> down{};
    for (const PedalChange& change : piece->pedals) down[change.channel] = change.down;
    for (uint8_t channel = 0; channel < channelCount; ++channel) {
      if (down[channel]) whole.pedals.push_back({whole.beats, channel, false});
    }
  }
  whole.settle();
  return whole;
}

}  // namespace glia
