// The forward pass of music_passes.cpp, for a single stream.
#include "core/music/model_runner.h"

#include <algorithm>

namespace glia {

ModelRunner::ModelRunner()
    : state_(Recurrent(Cell::gru, MusicModel::inputWidth, MusicModel::units)),
      stateBefore_(1, MusicModel::units),
      embedded_(1, MusicModel::inputWidth),
      sums_(stateBefore_),
      hidden_(stateBefore_),
      outputs_(1, maxOutputs),
      logits_(1, maxLogits) {}

bool ModelRunner::follow(const MusicModel* model) {
  const bool strange = model != nullptr && (model_ == nullptr || model->lineage != lineage_);
  model_ = model;
  if (model != nullptr) lineage_ = model->lineage;
  return strange;
}

void ModelRunner::reset() { state_.reset(); }

void ModelRunner::hear(const Inputs& inputs) {
  if (model_ == nullptr) return;
  stateBefore_ = state_.output;
  embedded_.clear();
  for (const int& symbol : inputs.rows) model_->inputs.addTo(embedded_, &symbol);
  model_->recurrent.step(embedded_, state_);
}

void ModelRunner::hearInstead(const Inputs& inputs) {
  state_.output = stateBefore_;
  hear(inputs);
}

void ModelRunner::beginNote() { model_->shared.forward(state_.output, sums_); }

void ModelRunner::skip(const Question& question) {
  const Embedding& clues = model_->heads[indexOf(question.field())].clues;
  for (const int& symbol : question.clues.rows) clues.addTo(sums_, &symbol);
}

void ModelRunner::answer(const Question& question, float trust, Distribution& probabilities) {
  skip(question);
  hidden_ = sums_;
  kernels().activate(Activation::relu, hidden_);
  const Dense& output = model_->heads[indexOf(question.field())].output;
  output.forward(hidden_, outputs_.view().columnRange(0, output.outputs()));
  question.findLogits(outputs_[0], trust, logits_[0]);
  const int classes = classesOf(question.field());
  std::fill(logits_[0] + classes, logits_[0] + padded(classes), 0.0F);
  kernels().softmax(logits_.view().columnRange(0, classes));
  std::copy_n(logits_[0], classes, probabilities.begin());
}

}  // namespace glia
