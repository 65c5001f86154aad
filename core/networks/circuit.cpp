// Neurons joined in any shape without a loop.
#include "core/networks/circuit.h"

#include <algorithm>

#include "core/error.h"

namespace glia {
namespace {

constexpr int maxInputs = maxCircuitUnits * maxNeuronInputs;

// Anything that is not a node or a link becomes -1, which check() refuses.
int toIndex(double stored) { return stored >= 0 && stored < 2.0 * maxInputs ? stored : -1; }

}  // namespace

Circuit::Circuit(int inputs, std::vector<Unit> units, std::vector<int> outputs)
    : inputs_(inputs), units_(std::move(units)), outputs_(std::move(outputs)) {
  check();
}

Circuit::Circuit(const Record& record) : inputs_(record.integer("inputs", 0, maxInputs)) {
  for (const Record& stored : record.records("units")) {
    Unit unit{.neuron = Neuron(stored), .fixed = stored.integer("fixed", 0, 1) == 1};
    const auto& cords = stored.numbers("cords");
    for (size_t at = 0; at + 1 < cords.size(); at += 2) {
      unit.cords.push_back({toIndex(cords[at]), toIndex(cords[at + 1])});
    }
    units_.push_back(std::move(unit));
  }
  for (const double node : record.numbers("outputs")) outputs_.push_back(toIndex(node));
  check();
}

void Circuit::check() const {
  if (units_.size() > maxCircuitUnits) {
    throw Error("{} neurons: the limit is {}", units_.size(), maxCircuitUnits);
  }
  bool sound = true;
  int node = inputs_;
  int cords = 0;
  for (const Unit& unit : units_) {
    int link = -1;
    for (const Cord& cord : unit.cords) {
      sound &= cord.from >= 0 && cord.from < node && cord.link >= 0;
      sound &= cord.link == link || cord.link == link + 1;
      link = cord.link;
      ++cords;
    }
    sound &= link + 1 == unit.neuron.inputs();
    ++node;
  }
  for (const int output : outputs_) sound &= output >= inputs_ && output < nodes();
  if (!sound || inputs_ > cords) throw Error("the circuit's cords are malformed");
}

Record Circuit::store() const {
  Record::Records units;
  for (const Unit& unit : units_) {
    Record::Numbers cords;
    for (const Cord& cord : unit.cords)
      cords.insert(cords.end(), {1.0 * cord.from, 1.0 * cord.link});
    units.push_back(unit.neuron.store());
    units.back().set("cords", std::move(cords)).setNumber("fixed", unit.fixed);
  }
  Record record;
  record.setNumber("inputs", inputs_).set("units", std::move(units));
  record.set("outputs", Record::Numbers(outputs_.begin(), outputs_.end()));
  return record;
}

std::vector<int> Circuit::layerSizes() const {
  std::vector<int> sizes{inputs_};
  std::vector<size_t> depths(inputs_);
  for (const Unit& unit : units_) {
    size_t depth = 0;
    for (const Cord& cord : unit.cords) depth = std::max(depth, depths[cord.from] + !unit.fixed);
    depths.push_back(depth);
    sizes.resize(std::max(sizes.size(), depth + 1));
    sizes[depth] += !unit.fixed;
  }
  return sizes;
}

size_t Circuit::links() const {
  size_t links = 0;
  for (const Unit& unit : units_) links += unit.fixed ? 0 : unit.neuron.inputs() + 1;
  return links;
}

void Circuit::randomize(Random& random) {
  for (Unit& unit : units_) {
    if (unit.fixed) continue;
    unit.neuron.randomize(random);
    unit.blank = false;
  }
}

void Circuit::injure(const Injury& injury) {
  for (size_t place = 0; place < units_.size(); ++place) {
    if (!units_[place].fixed) units_[place].neuron.injure(injury, place);
  }
}

bool Circuit::wiredAs(const Circuit& other) const {
  return inputs_ == other.inputs_ && outputs_ == other.outputs_ &&
         std::equal(units_.begin(), units_.end(), other.units_.begin(), other.units_.end(),
                    [](const Unit& a, const Unit& b) { return a.cords == b.cords; });
}

void Circuit::evaluate(std::span<float> values) const {
  int node = inputs_;
  for (const Unit& unit : units_) {
    auto cord = unit.cords.begin();
    values[node++] = unit.neuron.output(unit.neuron.net([&](int link) {
      double sum = 0;
      for (; cord != unit.cords.end() && cord->link == link; ++cord) sum += values[cord->from];
      return Neuron::bounded(sum);
    }));
  }
}

}  // namespace glia
