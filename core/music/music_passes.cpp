// Backpropagation through the heads, the shared layer, time and the embeddings.
#include "core/music/music_passes.h"

#include <algorithm>

#include "core/learning/loss.h"

namespace glia {
namespace {

// In many corpora a field never changes. Once its head has learned that, it needs few updates.
constexpr float settledLoss = 1e-4F;
constexpr int restUpdates = 15;

bool isConstant(const std::vector<int>& answers, int constant) {
  return std::all_of(answers.begin(), answers.end(),
                     [=](int answer) { return answer == constant || answer == unknown; });
}

int widestHead(const MusicModel& model) {
  int widest = 0;
  for (const auto& head : model.heads) widest = std::max(widest, head.output.outputs());
  return widest;
}

// The start of a matrix's storage, as a narrower one.
View narrowed(Matrix& matrix, int columns) {
  return {matrix[0], matrix.rows(), columns, padded(columns)};
}

void clearPadding(View view, int row) {
  std::fill(view[row] + view.columns, view[row] + view.stride, 0.0F);
}

}  // namespace

MusicPasses::MusicPasses(const MusicModel& model, const NoteBatch& shape)
    : rows_(shape.rows()),
      unrolled_(model.recurrent, shape.streams, shape.steps),
      embedded_(rows_, MusicModel::inputWidth),
      states_(rows_, MusicModel::units),
      sums_(states_),
      hidden_(states_),
      outputs_(rows_, widestHead(model)),
      logits_(rows_, maxClasses),
      embeddedGradient_(embedded_),
      stateGradient_(states_),
      inputGradient_(model.inputs.symbols(), model.inputs.width()),
      recurrentGradient_(model.recurrent),
      sharedGradient_(model.shared) {
  for (int field = 0; field < fieldCount; ++field) {
    const MusicModel::Head& head = model.heads[field];
    heads_[field] = {states_, Matrix(head.clues.symbols(), head.clues.width()),
                     DenseGradient(head.output)};
  }
}

void MusicPasses::enrol(MusicModel& model, Optimizer& optimizer) const {
  optimizer.add(model.inputs.vectors, inputGradient_);
  optimizer.add(model.recurrent, recurrentGradient_);
  optimizer.add(model.shared, sharedGradient_);
  for (int field = 0; field < fieldCount; ++field) {
    optimizer.add(model.heads[field].clues.vectors, heads_[field].clueGradient);
    optimizer.add(model.heads[field].output, heads_[field].gradient);
  }
}

void MusicPasses::forwardTrunk(const MusicModel& model, const NoteBatch& batch, float dropout,
                               uint64_t seed) {
  embedded_.clear();
  for (const auto& symbols : batch.inputs) model.inputs.addTo(embedded_, symbols.data());
  if (dropout > 0) kernels().dropOut(embedded_, embedded_, dropout / 2, seed);
  const ConstView states = unrolled_.forward(model.recurrent, embedded_, batch.starts.data());
  kernels().dropOut(states, states_, dropout, seed + 1);
  model.shared.forward(states_, sums_);
}

void MusicPasses::addClues(const MusicModel::Head& head, const NoteBatch::Column& column) {
  for (const auto& symbols : column.clues) head.clues.addTo(sums_, symbols.data());
}

// Leaves the deltas of the mean loss in logits_.
float MusicPasses::forwardHead(const MusicModel::Head& head, const NoteBatch::Column& column,
                               float dropout, uint64_t seed) {
  kernels().dropOut(sums_, hidden_, dropout, seed);
  kernels().activate(Activation::relu, hidden_);
  const View outputs = narrowed(outputs_, head.output.outputs());
  head.output.forward(hidden_, outputs);
  const View logits = narrowed(logits_, classesOf(column.questions[0].field()));
  std::array<float, maxLogits> all{};
  for (int row = 0; row < rows_; ++row) {
    if (column.answers[row] == unknown) continue;
    column.questions[row].findLogits(outputs[row], 1, all.data());
    std::copy_n(all.data(), logits.columns, logits[row]);
    clearPadding(logits, row);
  }
  return crossEntropy(logits, column.answers.data(), 1.0F / rows_, logits);
}

void MusicPasses::backwardHead(const MusicModel::Head& head, const NoteBatch::Column& column,
                               HeadPass& pass, float dropout) {
  const View deltas = narrowed(outputs_, head.output.outputs());
  const View logitDeltas = narrowed(logits_, classesOf(column.questions[0].field()));
  std::array<float, maxLogits> all{};
  for (int row = 0; row < rows_; ++row) {
    std::copy_n(logitDeltas[row], logitDeltas.columns, all.data());
    column.questions[row].findGradient(all.data(), deltas[row]);
    clearPadding(deltas, row);
  }
  head.output.findGradient(hidden_, deltas, pass.gradient);
  head.output.backward(deltas, stateGradient_, pass.gradient);
  // What dropout kept, it scaled up. The relu's slope sees to what it dropped.
  kernels().applySlope(Activation::relu, hidden_, stateGradient_);
  kernels().addScaled(stateGradient_, 1 / (1 - dropout), pass.sumGradient);
}

void MusicPasses::backwardTrunk(const MusicModel& model, const NoteBatch& batch, float dropout,
                                uint64_t seed) {
  // A head's clues reach the heads after it too, and the shared layer reaches them all.
  for (int field = fieldCount - 1; field >= 0; --field) {
    HeadPass& pass = heads_[field];
    if (field + 1 < fieldCount) {
      kernels().addScaled(heads_[field + 1].sumGradient, 1, pass.sumGradient);
    }
    pass.clueGradient.clear();
    for (const auto& symbols : batch.fields[field].clues) {
      Embedding::addGradient(pass.sumGradient, symbols.data(), pass.clueGradient);
    }
  }
  model.shared.findGradient(states_, heads_[0].sumGradient, sharedGradient_);
  model.shared.backward(heads_[0].sumGradient, stateGradient_, sharedGradient_);
  kernels().dropOut(stateGradient_, stateGradient_, dropout, seed + 1);
  unrolled_.backward(model.recurrent, stateGradient_, recurrentGradient_, embeddedGradient_);
  kernels().dropOut(embeddedGradient_, embeddedGradient_, dropout / 2, seed);
  inputGradient_.clear();
  for (const auto& symbols : batch.inputs) {
    Embedding::addGradient(embeddedGradient_, symbols.data(), inputGradient_);
  }
}

double MusicPasses::findLoss(const MusicModel& model, const NoteBatch& batch) {
  forwardTrunk(model, batch, 0, 0);
  double loss = 0;
  for (int field = 0; field < fieldCount; ++field) {
    addClues(model.heads[field], batch.fields[field]);
    if (field == indexOf(Field::chord)) continue;
    loss += forwardHead(model.heads[field], batch.fields[field], 0, 0);
  }
  return loss;
}

double MusicPasses::findGradient(const MusicModel& model, const NoteBatch& batch, float dropout,
                                 Random& random) {
  const uint64_t seed = random.bits();
  forwardTrunk(model, batch, dropout, seed);
  const float headDropout = dropout / 2;
  double loss = 0;
  for (int field = 0; field < fieldCount; ++field) {
    const MusicModel::Head& head = model.heads[field];
    const NoteBatch::Column& column = batch.fields[field];
    HeadPass& pass = heads_[field];
    addClues(head, column);
    pass.sumGradient.clear();
    if (pass.rests > 0 && isConstant(column.answers, pass.constant)) {
      --pass.rests;
      pass.gradient.weights.clear();
      pass.gradient.bias.clear();
      continue;
    }
    const float headLoss = forwardHead(head, column, headDropout, random.bits());
    backwardHead(head, column, pass, headDropout);
    pass.rests = headLoss < settledLoss * rows_ ? restUpdates : 0;
    pass.constant = *std::max_element(column.answers.begin(), column.answers.end());
    if (field != indexOf(Field::chord)) loss += headLoss;
  }
  backwardTrunk(model, batch, dropout, seed);
  return loss;
}

}  // namespace glia
