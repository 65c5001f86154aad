// Makes, stores and restores the note model.
#include "core/music/music_model.h"

#include "core/error.h"
#include "core/music/context.h"

namespace glia {
namespace {

Record storeStyle(const MusicStyle& style) {
  Record record;
  record.setNumber("tempo", style.tempo).setNumber("parts", style.parts);
  record.setNumber("count", style.metre.count).setNumber("unit", style.metre.unit);
  record.setNumber("exact", style.exact).setNumber("pace", style.pace);
  return record;
}

MusicStyle restoreStyle(const Record& record) {
  const double tempo = record.number("tempo");
  const double pace = record.number("pace");
  if (tempo < 1 || tempo > 10'000 || pace < 0 || pace > 16) throw Error("its style is damaged");
  return {.tempo = tempo,
          .metre = {record.integer("count", 1, 255), record.integer("unit", 1, 64)},
          .parts = static_cast<uint16_t>(record.integer("parts", 0, 0xffff)),
          .exact = record.integer("exact", 0, 1) == 1,
          .pace = static_cast<float>(pace)};
}

std::vector<std::pair<int, int>> shapesOf(MusicModel& model) {
  std::vector<std::pair<int, int>> shapes;
  for (const Matrix* matrix : model.matrices()) {
    shapes.emplace_back(matrix->rows(), matrix->columns());
  }
  return shapes;
}

}  // namespace

// The questions themselves say how many symbols and outputs they need.
void MusicModel::makeLayers() {
  const auto context = std::make_unique<Context>();
  inputs = Embedding(context->inputs().total, inputWidth);
  recurrent = Recurrent(Cell::gru, inputWidth, units);
  shared = Dense(units, units);
  Question question;
  for (const Field field : allFields) {
    context->ask(field, {}, true, question);
    heads[indexOf(field)] = {Embedding(question.clues.total, units),
                             Dense(units, question.outputs())};
  }
}

MusicModel::MusicModel(uint64_t seed) {
  makeLayers();
  Random random(seed);
  MusicModel::randomize(random);
}

MusicModel::MusicModel(const Record& record) {
  if (record.integer("scheme", 1, 1 << 30) != scheme) {
    throw Error("this music model needs a newer Glia");
  }
  makeLayers();
  const auto shapes = shapesOf(*this);
  inputs = Embedding(record.record("inputs"));
  recurrent = Recurrent(record.record("recurrent"));
  shared = Dense(record.record("shared"));
  const Record::Records& stored = record.records("heads");
  if (stored.size() != heads.size()) throw Error("a music model has {} heads", heads.size());
  for (size_t field = 0; field < heads.size(); ++field) {
    heads[field] = {Embedding(stored[field].record("clues")),
                    Dense(stored[field].record("output"))};
  }
  if (recurrent.cell != Cell::gru || shapesOf(*this) != shapes) {
    throw Error("its layers are not those of a music model");
  }
  style = restoreStyle(record.record("style"));
  lineage = record.integer("lineage", 0, INT32_MAX);
}

Record MusicModel::store() const {
  Record::Records stored(heads.size());
  for (size_t field = 0; field < heads.size(); ++field) {
    stored[field].setRecord("clues", heads[field].clues.store());
    stored[field].setRecord("output", heads[field].output.store());
  }
  Record record;
  record.setNumber("scheme", scheme).setNumber("lineage", lineage);
  record.setRecord("style", storeStyle(style)).setRecord("inputs", inputs.store());
  record.setRecord("recurrent", recurrent.store()).setRecord("shared", shared.store());
  record.set("heads", std::move(stored));
  return record;
}

std::unique_ptr<Network> MusicModel::clone() const { return std::make_unique<MusicModel>(*this); }

std::vector<int> MusicModel::layerSizes() const {
  int outputs = 0;
  for (const Head& head : heads) outputs += head.output.outputs();
  return {inputWidth, units, units, outputs};
}

size_t MusicModel::links() const {
  size_t count = inputs.links() + recurrent.links() + shared.links();
  for (const Head& head : heads) count += head.clues.links() + head.output.links();
  return count;
}

std::vector<Matrix*> MusicModel::matrices() {
  std::vector<Matrix*> all{&inputs.vectors};
  const auto add = [&](Dense& layer) { all.insert(all.end(), {&layer.weights, &layer.bias}); };
  add(recurrent.fromInput);
  add(recurrent.fromState);
  add(shared);
  for (Head& head : heads) {
    all.push_back(&head.clues.vectors);
    add(head.output);
  }
  return all;
}

void MusicModel::randomize(Random& random) {
  inputs.randomize(random, 0.2F);
  recurrent.randomize(random);
  shared.randomize(random);
  for (Head& head : heads) {
    head.clues.randomize(random, 0.1F);
    head.output.randomize(random, 0.2F);
  }
  style = {};
  lineage = random.below(INT32_MAX);
}

void MusicModel::injure(const Injury& injury) {
  uint64_t link = 0;
  inputs.injure(injury, link);
  recurrent.injure(injury, link);
  shared.injure(injury, link);
  for (Head& head : heads) {
    head.clues.injure(injury, link);
    head.output.injure(injury, link);
  }
}

}  // namespace glia
