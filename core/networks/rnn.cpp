// Building and storing a recurrent network.
#include "core/networks/rnn.h"

#include <algorithm>

#include "core/error.h"

namespace glia {
namespace {

constexpr int untrainedUnits = 32;
// A Jordan network remembers only its outputs, and one number is too little for a rhythm. So it
// has a few more, with no targets: they learn whatever helps the others later on.
constexpr int spareOutputs = 4;

std::span<const int> hiddenOf(std::span<const int> sizes) {
  return sizes.size() < 2 ? sizes : sizes.subspan(1, sizes.size() - 2);
}

}  // namespace

Rnn::Rnn(Cell kind, std::vector<int> givenSizes, Random random)
    : cell(kind), sizes(std::move(givenSizes)) {
  checkSizes(sizes);
  if (sizes.size() < 2) return;
  inputs = Encoding(sizes.front());
  targets = Encoding(sizes.back());
  build(untrainedUnits, random);
}

Rnn::Rnn(const Record& record)
    : cell(fromName<Cell>(record.text("cell"))),
      inputs(record.record("inputs")),
      targets(record.record("targets")),
      opening(record.floats("opening")),
      sampleRate(static_cast<float>(record.number("samplerate"))),
      fresh(record.integer("fresh", 0, 1) == 1) {
  for (const double size : record.numbers("sizes")) {
    sizes.push_back(static_cast<int>(std::clamp(size, 0.0, 1e9)));
  }
  checkSizes(sizes);
  checkSampleRate(sampleRate);
  int width = inputs.units();
  bool fits = record.records("layers").size() <= maxRnnLayers;
  for (const Record& stored : record.records("layers")) {
    const Recurrent& layer = layers.emplace_back(stored);
    fits = fits && layer.cell == cell && layer.inputs() == width;
    width = layer.outputs();
  }
  if (!layers.empty() && cell != Cell::jordan) {
    readout = Dense(record.record("readout"));
    fits = fits && readout.inputs() == width && readout.activation == Activation::linear;
    fits = fits && readout.outputs() == targets.units();
    width = readout.outputs();
  }
  fits = fits && width >= targets.units() && layers.empty() == (targets.units() == 0);
  if (!fits || (!opening.empty() && std::ssize(opening) != targets.units())) {
    throw Error("the stored layers do not fit together");
  }
}

Record Rnn::store() const {
  Record::Records stored;
  for (const Recurrent& layer : layers) stored.push_back(layer.store());
  Record record;
  record.setText("cell", nameOf(cell)).set("sizes", Record::Numbers(sizes.begin(), sizes.end()));
  record.setRecord("inputs", inputs.store()).setRecord("targets", targets.store());
  record.set("layers", std::move(stored)).set("opening", opening);
  record.setNumber("samplerate", sampleRate).setNumber("fresh", fresh);
  if (!readout.weights.empty()) record.setRecord("readout", readout.store());
  return record;
}

void Rnn::checkSizes(std::span<const int> sizes) {
  if (hiddenOf(sizes).size() > maxRnnLayers) {
    throw Error("more than the limit of {} recurrent layers", maxRnnLayers);
  }
  for (const int size : sizes) {
    if (size < 1 || size > maxRnnUnits) {
      throw Error("a layer has 1 to {} units, not {}", maxRnnUnits, size);
    }
  }
}

void Rnn::build(int defaultUnits, Random& random) {
  const auto hidden = hiddenOf(sizes).empty() ? std::span(&defaultUnits, 1) : hiddenOf(sizes);
  layers.clear();
  int width = inputs.units();
  for (const int units : hidden) {
    const bool last = layers.size() + 1 == hidden.size();
    const int outputs = last ? targets.units() + spareOutputs : units;
    width = layers.emplace_back(cell, width, units, outputs).outputs();
  }
  readout = cell == Cell::jordan ? Dense() : Dense(width, targets.units());
  randomize(random);
}

void Rnn::adopt(Encoding newInputs, Encoding newTargets) {
  const auto keptInputs = newInputs.originsIn(inputs);
  auto keptTargets = newTargets.originsIn(targets);
  Dense& first = layers.front().fromInput;
  first = first.withUnits(keptInputs, allOf(first.outputs()));
  Dense& last = cell == Cell::jordan ? layers.back().toOutput : readout;
  for (int spare = targets.units(); spare < last.outputs(); ++spare) keptTargets.push_back(spare);
  last = last.withUnits(allOf(last.inputs()), keptTargets);
  if (cell == Cell::jordan) {
    Dense& context = layers.back().fromState;
    context = context.withUnits(keptTargets, allOf(context.outputs()));
  }
  inputs = std::move(newInputs);
  targets = std::move(newTargets);
}

SignalModel Rnn::signalModel() const {
  return {.inputs = &inputs,
          .outputs = &targets,
          .recurrent = layers,
          .back = {&readout, readout.weights.empty() ? 0U : 1U},
          .scores = true,
          .sampleRate = sampleRate};
}

std::vector<int> Rnn::layerSizes() const {
  if (layers.empty()) return {};
  std::vector<int> all = {inputs.units()};
  for (const Recurrent& layer : layers) all.push_back(layer.units());
  all.push_back(targets.units());
  return all;
}

size_t Rnn::links() const {
  size_t count = readout.links();
  for (const Recurrent& layer : layers) count += layer.links();
  return count;
}

void Rnn::randomize(Random& random) {
  fresh = true;
  for (Recurrent& layer : layers) {
    layer.randomize(random);
    // Without biases an untrained network would rest at zero, whatever its gain.
    for (float& bias : layer.fromInput.bias.row(0)) bias += random.uniform(-0.05F, 0.05F);
  }
  if (!readout.weights.empty()) readout.randomize(random);
}

void Rnn::injure(const Injury& injury) {
  uint64_t link = 0;
  for (Recurrent& layer : layers) layer.injure(injury, link);
  readout.injure(injury, link);
}

}  // namespace glia
