// The forward and backward passes of a music model over batches of one shape.
#pragma once

#include "core/learning/optimizer.h"
#include "core/music/music_model.h"
#include "core/music/note_batch.h"
#include "core/networks/unrolled.h"

namespace glia {

class MusicPasses {
 public:
  MusicPasses(const MusicModel& model, const NoteBatch& shape);

  // Both return the loss in nats, summed over the notes and the fields that are played. The
  // recurrent state carries over from one batch to the next.
  double findLoss(const MusicModel& model, const NoteBatch& batch);
  // The gradient is that of the mean over the rows, and includes the chord's loss.
  double findGradient(const MusicModel& model, const NoteBatch& batch, float dropout,
                      Random& random);

  // Hands the model's weights to an optimiser, each with its gradient here.
  void enrol(MusicModel& model, Optimizer& optimizer) const;

 private:
  struct HeadPass {
    Matrix sumGradient;  // at its hidden layer's sums
    Matrix clueGradient;
    DenseGradient gradient;
    int rests = 0;  // updates that it may sit out, while every answer is `constant`
    int constant = unknown;
  };

  void forwardTrunk(const MusicModel& model, const NoteBatch& batch, float dropout, uint64_t seed);
  void addClues(const MusicModel::Head& head, const NoteBatch::Column& column);
  float forwardHead(const MusicModel::Head& head, const NoteBatch::Column& column, float dropout,
                    uint64_t seed);
  void backwardHead(const MusicModel::Head& head, const NoteBatch::Column& column, HeadPass& pass,
                    float dropout);
  void backwardTrunk(const MusicModel& model, const NoteBatch& batch, float dropout, uint64_t seed);

  int rows_;
  Unrolled unrolled_;
  Matrix embedded_, states_, sums_, hidden_, outputs_, logits_;
  Matrix embeddedGradient_, stateGradient_, inputGradient_;
  RecurrentGradient recurrentGradient_;
  DenseGradient sharedGradient_;
  std::array<HeadPass, fieldCount> heads_;
};

}  // namespace glia
