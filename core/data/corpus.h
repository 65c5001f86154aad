// A collection of pieces. They are shared and never change, so a copy is a snapshot that another
// thread may read, and costs one pointer for each `add`, however many notes there are.
#pragma once

#include <memory>
#include <vector>

#include "core/data/notes.h"
#include "core/data/record.h"

namespace glia {

class Corpus {
 public:
  Corpus() = default;
  explicit Corpus(std::vector<Piece> pieces);
  explicit Corpus(const Record& record);
  Record store() const;

  void add(Piece piece);
  void add(const Corpus& other);
  // Takes out the pieces that came last, together: a folder, a file or a take.
  Corpus takeLast();

  size_t pieceCount() const { return pieceCount_; }
  size_t noteCount() const { return noteCount_; }
  bool empty() const { return noteCount_ == 0; }
  // In the order added, and valid while this corpus or a copy lives. Not for Pd's thread.
  std::vector<const Piece*> pieces() const;
  // For an index below `pieceCount()`.
  const Piece& piece(size_t index) const;
  // All the pieces as one, end to end, in the metre of the first. Not for Pd's thread.
  Piece joined() const;

 private:
  struct Batch {
    std::vector<Piece> pieces;
    size_t noteCount = 0;
  };
  void add(std::shared_ptr<const Batch> batch);

  std::vector<std::shared_ptr<const Batch>> batches_;
  size_t pieceCount_ = 0;
  size_t noteCount_ = 0;
};

}  // namespace glia
