// Reads the three kinds of amplifier file. Every size is checked against the numbers that are
// really there before anything is made of it.
#include "core/formats/amplifier_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"

namespace glia {
namespace {

using Json = nlohmann::json;
using Numbers = std::span<const float>;

constexpr int maxDepth = 32;

// A first pass, since a tree has no limit of its own. The parser's callback would do, but takes
// time in the square of the number of objects.
struct DepthCheck : Json::json_sax_t {
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(int64_t) override { return true; }
  bool number_unsigned(uint64_t) override { return true; }
  bool number_float(double, const std::string&) override { return true; }
  bool string(std::string&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool key(std::string&) override { return true; }
  bool start_object(size_t size) override { return start_array(size); }
  bool end_object() override { return end_array(); }
  bool start_array(size_t) override {
    if (++depth > maxDepth) throw Error("the JSON is nested past the limit of {} deep", maxDepth);
    return true;
  }
  bool end_array() override { return --depth >= 0; }
  bool parse_error(size_t, const std::string&, const Json::exception&) override { return false; }

  int depth = 0;
};

const Json& member(const Json& object, std::string_view name) {
  if (!object.contains(name)) throw Error("the model has no '{}'", name);
  return object[name];
}

// Files leave such settings out, or write null or true for them.
double numberOr(const Json& object, const char* name, double fallback) {
  if (!object.contains(name) || object[name].is_null()) return fallback;
  return object[name].is_boolean() ? object[name].get<bool>() : object[name].get<double>();
}

int countOf(const Json& value) {
  const auto count = value.get<double>();
  if (count < 1 || count > maxLayerUnits) throw Error("the model has a size of {}", count);
  return static_cast<int>(count);
}

void flatten(const Json& value, std::vector<float>& numbers) {
  if (value.is_array()) {
    for (const Json& part : value) flatten(part, numbers);
  } else if (!value.is_number() || !std::isfinite(numbers.emplace_back(value.get<float>()))) {
    throw Error("the model has a weight that is not a finite number");
  }
}

// Hands out the numbers of a tensor, or of several laid end to end.
class Weights {
 public:
  explicit Weights(const Json& tensors) { flatten(tensors, numbers_); }

  size_t left() const { return numbers_.size() - taken_; }
  Numbers take(size_t count) {
    if (count > left()) throw Error("the model has fewer weights than its sizes call for");
    return Numbers(numbers_).subspan(std::exchange(taken_, taken_ + count), count);
  }
  Matrix take(int rows, int columns) {
    return {rows, columns, take(static_cast<size_t>(rows) * columns)};
  }
  // PyTorch keeps a row for each output.
  Matrix takeTransposed(int inputs, int outputs) {
    const Matrix stored = take(outputs, inputs);
    Matrix turned(inputs, outputs);
    kernels().transpose(stored, turned);
    return turned;
  }
  void finish() const {
    if (left() > 0) throw Error("the model has more weights than its sizes call for");
  }

 private:
  std::vector<float> numbers_;
  size_t taken_ = 0;
};

Dense denseOf(Matrix weights) {
  Dense layer(weights.rows(), weights.columns());
  layer.weights = std::move(weights);
  return layer;
}

Recurrent recurrentOf(Cell cell, Dense fromInput, Dense fromState) {
  Recurrent layer;
  layer.cell = cell;
  layer.fromInput = std::move(fromInput);
  layer.fromState = std::move(fromState);
  return layer;
}

void setEnds(Amplifier& model, int inputs, int outputs, double inputDecibels = 0,
             double outputDecibels = 0) {
  if (model.recurrent.empty()) throw Error("the model has no LSTM or GRU layer");
  if (model.skip < 0 || model.skip > std::min(inputs, outputs)) {
    throw Error("the model's skip connection does not fit its inputs and outputs");
  }
  if (std::abs(inputDecibels) > 200 || std::abs(outputDecibels) > 200) {
    throw Error("the model states a gain of more than 200 dB");
  }
  std::vector<Encoding::Field> in(inputs), out(outputs);
  in[0].spread = static_cast<float>(std::pow(10, -inputDecibels / 20));
  out[0].spread = static_cast<float>(std::pow(10, outputDecibels / 20));
  model.inputs = Encoding(std::move(in));
  model.outputs = Encoding(std::move(out));
}

int skipOf(const Json& object, const char* name) {
  return static_cast<int>(std::clamp(numberOr(object, name, 0), -1.0, 1e6));
}

void checkLayerCount(size_t count) {
  if (count > maxAmplifierLayers)
    throw Error("more than the limit of {} layers", maxAmplifierLayers);
}

Activation kerasActivation(const Json& layer) {
  const std::string name = layer.value("activation", "");
  if (name.empty()) return Activation::linear;
  if (name != "tanh" && name != "sigmoid" && name != "relu" && name != "linear") {
    throw Error("the activation '{}' is not supported", name);
  }
  return fromName<Activation>(name);
}

Recurrent kerasRecurrent(Cell cell, Weights& weights, int inputs, int units) {
  const int sums = gatesOf(cell) * units;
  Dense fromInput = denseOf(weights.take(inputs, sums));
  Dense fromState = denseOf(weights.take(units, sums));
  if (weights.left() > 0) fromInput.bias = weights.take(1, sums);
  if (cell == Cell::lstm) return recurrentOf(cell, std::move(fromInput), std::move(fromState));
  if (weights.left() == 0) throw Error("a GRU without reset_after or biases is not supported");
  fromState.bias = weights.take(1, sums);
  // Keras puts the update gate before the reset gate.
  for (Matrix* part : {&fromInput.weights, &fromInput.bias, &fromState.weights, &fromState.bias}) {
    for (int row = 0; row < part->rows(); ++row) {
      std::swap_ranges((*part)[row], (*part)[row] + units, (*part)[row] + units);
    }
  }
  return recurrentOf(cell, std::move(fromInput), std::move(fromState));
}

Amplifier fromKeras(const Json& file) {
  Amplifier model;
  const auto lastOf = [](const Json& shape) { return countOf(shape.at(shape.size() - 1)); };
  const int inputs = lastOf(member(file, "in_shape"));
  int width = inputs;
  checkLayerCount(file["layers"].size());
  for (const Json& layer : file["layers"]) {
    const auto type = member(layer, "type").get<std::string>();
    std::vector<Dense>& stack = model.recurrent.empty() ? model.front : model.back;
    if (type == "activation" && !stack.empty() && stack.back().activation == Activation::linear) {
      stack.back().activation = kerasActivation(layer);
      continue;
    }
    const bool recurs = type == "lstm" || type == "gru";
    if (!recurs && type != "dense" && type != "time-distributed-dense") {
      throw Error("a '{}' layer is not supported, only lstm, gru and dense", type);
    }
    if (recurs && !model.back.empty()) {
      throw Error("a dense layer between recurrent ones is not supported");
    }
    const int units = lastOf(member(layer, "shape"));
    Weights weights(member(layer, "weights"));
    if (recurs) {
      model.recurrent.push_back(kerasRecurrent(fromName<Cell>(type), weights, width, units));
    } else {
      Dense& dense = stack.emplace_back(denseOf(weights.take(width, units)));
      if (weights.left() > 0) dense.bias = weights.take(1, units);
      dense.activation = kerasActivation(layer);
    }
    weights.finish();
    width = units;
  }
  model.skip = skipOf(file, "in_skip");
  setEnds(model, inputs, width, numberOr(file, "in_gain", 0), numberOr(file, "out_gain", 0));
  return model;
}

Amplifier fromPyTorch(const Json& file) {
  const Json& shape = member(file, "model_data");
  const std::string architecture = shape.value("model", "SimpleRNN");
  const std::string type = shape.value("unit_type", "");
  if (architecture != "SimpleRNN" || (type != "LSTM" && type != "GRU")) {
    throw Error("a {} model is not supported, only SimpleRNN with LSTM or GRU units",
                architecture == "SimpleRNN" ? type : architecture);
  }
  const auto linear = [&](const std::string& weightsName, const std::string& biasName, int inputs,
                          int outputs) {
    const Json& tensors = file["state_dict"];
    Weights weights(member(tensors, weightsName));
    Dense layer = denseOf(weights.takeTransposed(inputs, outputs));
    weights.finish();
    if (tensors.contains(biasName)) layer.bias = Weights(tensors[biasName]).take(1, outputs);
    return layer;
  };
  const Cell cell = type == "LSTM" ? Cell::lstm : Cell::gru;
  const int inputs = countOf(member(shape, "input_size"));
  const int units = countOf(member(shape, "hidden_size"));
  const int outputs = countOf(member(shape, "output_size"));
  const int layers = countOf(shape.value("num_layers", Json(1)));
  checkLayerCount(layers);
  Amplifier model;
  for (int layer = 0; layer < layers; ++layer) {
    const auto part = [&](const char* name, int width) {
      return linear(formatted("rec.weight_{}_l{}", name, layer),
                    formatted("rec.bias_{}_l{}", name, layer), width, gatesOf(cell) * units);
    };
    model.recurrent.push_back(
        recurrentOf(cell, part("ih", layer == 0 ? inputs : units), part("hh", units)));
  }
  model.back.push_back(linear("lin.weight", "lin.bias", units, outputs));
  model.skip = skipOf(shape, "skip");
  setEnds(model, inputs, outputs);
  return model;
}

Amplifier fromNam(const Json& file) {
  const auto architecture = file["architecture"].get<std::string>();
  if (architecture != "LSTM") throw Error("a {} model is not supported, only LSTM", architecture);
  const Json& shape = member(file, "config");
  const int inputs = countOf(member(shape, "input_size"));
  const int units = countOf(member(shape, "hidden_size"));
  const int outputs = countOf(shape.value("out_channels", Json(1)));
  const int layers = countOf(member(shape, "num_layers"));
  checkLayerCount(layers);
  Weights weights(member(file, "weights"));
  Amplifier model;
  for (int layer = 0; layer < layers; ++layer) {
    const int width = layer == 0 ? inputs : units;
    const Matrix both = weights.takeTransposed(width + units, 4 * units);
    Recurrent& added = model.recurrent.emplace_back(Cell::lstm, width, units);
    copy(both.rowRange(0, width), added.fromInput.weights);
    copy(both.rowRange(width, units), added.fromState.weights);
    added.fromInput.bias = weights.take(1, 4 * units);
    model.initialStates.push_back(weights.take(2, units).values());
  }
  model.back.push_back(denseOf(weights.takeTransposed(units, outputs)));
  model.back[0].bias = weights.take(1, outputs);
  weights.finish();
  setEnds(model, inputs, outputs);
  return model;
}

double sampleRateOf(const Json& file) {
  double rate = 0;
  for (const char* name : {"sample_rate", "samplerate"}) {
    rate = numberOr(file, name, rate);
    for (const char* part : {"model_data", "metadata"}) {
      if (file.contains(part)) rate = numberOr(file[part], name, rate);
    }
  }
  rate = std::max(rate, 0.0);  // NAM writes -1 for an unknown one
  checkSampleRate(rate);
  return rate;
}

}  // namespace

SignalModel Amplifier::signalModel() const {
  return {&inputs, &outputs, front, recurrent, back, skip, false, sampleRate};
}

void Amplifier::start(SignalRunner& runner) const {
  for (size_t layer = 0; layer < initialStates.size(); ++layer) {
    const int units = recurrent[layer].units();
    runner.states()[layer].output = Matrix(1, units, initialStates[layer]);
    runner.states()[layer].memory = Matrix(1, units, Numbers(initialStates[layer]).subspan(units));
  }
}

Amplifier decodeAmplifier(std::string_view json) {
  if (json.size() > maxAmplifierBytes) {
    throw Error("not a Glia model, and past the limit of {} MB for JSON", maxAmplifierBytes >> 20);
  }
  try {
    DepthCheck check;
    Json::sax_parse(json, &check);
    const Json file = Json::parse(json);
    const auto decode = file.contains("architecture") ? fromNam
                        : file.contains("state_dict") ? fromPyTorch
                        : file.contains("layers")     ? fromKeras
                                                      : nullptr;
    if (!decode) throw Error("not a model from RTNeural, GuitarML or the Neural Amp Modeler");
    Amplifier model = decode(file);
    model.sampleRate = static_cast<float>(sampleRateOf(file));
    return model;
  } catch (const Json::parse_error& error) {
    throw Error("not a Glia model, nor whole JSON in UTF-8 (at byte {})", error.byte);
  } catch (const Json::exception& error) {
    throw Error("the model is malformed: {}", error.what());
  }
}

}  // namespace glia
