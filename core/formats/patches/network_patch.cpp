// A network as wired [glia.neuron] boxes, a row for each layer. Subpatches above and below them
// turn the user's values into the units' and back.
#include <algorithm>

#include "core/error.h"
#include "core/formats/patch_file.h"
#include "core/formats/patches/canvas.h"
#include "core/networks/mlp.h"
#include "core/networks/neuron.h"

namespace glia {
namespace {

using Field = Encoding::Field;

constexpr int inputWidth = 18;   // characters
constexpr int neuronWidth = 24;  // at least
constexpr int layerGap = 60;
constexpr int columnGap = 20;

// Gives the value of one input unit for a list.
Canvas encoderOf(const Field& field, int column, int category) {
  Canvas canvas;
  const auto place = [](int row) { return Place{margin, margin + row * boxStep}; };
  const int item =
      canvas.chain({canvas.object(place(0), "inlet"), canvas.columnBox(place(1), column)});
  const int outlet = canvas.object(place(4), "outlet");
  if (field.categorical()) {
    const int select = canvas.matchBox(place(2), valueOf(field.categories[category]));
    canvas.addChoice(place(3), canvas.chain({item, select}), "1", "0", outlet, 0);
  } else {
    const float gain = field.spread > 0 ? 1 / field.spread : 0;
    canvas.chain({item, canvas.object(place(2), "- " + textOf(field.centre)),
                  canvas.object(place(3), "* " + textOf(gain)), outlet});
  }
  return canvas;
}

// Has an inlet for a bang, and then one for each of the column's units.
Canvas decoderOf(const Field& field, int column, bool hold) {
  Canvas canvas;
  const auto place = [](int row, int x = 0) { return Place{margin + x, margin + row * boxStep}; };
  const int units = field.units();
  const int bang = canvas.object(place(0), "inlet");
  const int store = canvas.object(
      place(1), field.categorical() ? "pack" + repeated(" 0", units + 1) : "f", 9 * units + 4);
  canvas.connect(bang, 0, store);
  for (int at = 1; at <= units; ++at) {
    canvas.connect(canvas.object(place(0, at * 9 * characterWidth), "inlet"), 0, store, at);
  }
  const int outlet = canvas.object(place(field.categorical() ? 9 : 5), "outlet");
  if (!field.categorical()) {
    int value = canvas.chain({store, canvas.object(place(2), "* " + textOf(field.spread)),
                              canvas.object(place(3), "+ " + textOf(field.centre))});
    if (hold && field.high < Field().high) {
      const std::string clip = formatted("clip {} {}", textOf(field.low), textOf(field.high));
      value = canvas.chain({value, canvas.object(place(4), clip)});
    }
    canvas.connect(value, 0, outlet);
    return canvas;
  }
  // The label of the strongest unit.
  const std::string scores = formatted("$0-scores-{}", column + 1);
  canvas.object(place(4, 250), formatted("array define {} {}", scores, units));
  const int split = canvas.chain({store, canvas.object(place(2), "list split 1")});
  const int order = canvas.object(place(3), "t b l");
  const int strongest = canvas.chain({order, canvas.object(place(4), "array max " + scores)});
  canvas.connect(split, 1, order);
  canvas.connect(order, 1, canvas.object(place(3, 250), "array set " + scores));
  std::string numbers = "sel";
  for (int at = 0; at < units; ++at) numbers += formatted(" {}", at);
  const int select = canvas.object(place(5), numbers, static_cast<int>(numbers.size()));
  canvas.connect(strongest, 1, select);
  for (int at = 0, x = 0; at < units; ++at) {
    const int label = canvas.valueBox(place(7, x), valueOf(field.categories[at]));
    canvas.connect(select, at, label);
    canvas.connect(label, 0, outlet);
    x += (static_cast<int>(field.categories[at].size()) + 10) * characterWidth;
  }
  return canvas;
}

class NetworkPatch {
 public:
  explicit NetworkPatch(const Mlp& network) : network_(network) {}

  std::string write(bool hold) {
    canvas_.object({300, margin}, "declare -path glia -lib glia");
    canvas_.comment({300, margin + boxStep}, "Send a list of the inputs to get the answer.", 60);
    const int order = canvas_.chain({canvas_.object({margin, margin}, "inlet"),
                                     canvas_.object({margin, margin + boxStep}, "list"),
                                     canvas_.object({margin, margin + 2 * boxStep}, "t b l")});
    top_ = margin + 4 * boxStep;
    addInputs(order);
    for (int layer = 0; layer < network_.depth(); ++layer) addLayer(layer);
    addOutputs(order, hold);
    return canvas_.file("#X declare -path glia -lib glia;\n");
  }

 private:
  static constexpr int left = 70;  // leaves room for the cord that asks for the answer

  bool isUsed(int input) const {
    const Dense& first = network_.layers[0];
    for (int unit = 0; unit < first.outputs(); ++unit) {
      if (!first.isPruned(input, unit)) return true;
    }
    return input + 1 == first.inputs() && below_.empty();  // something has to make them fire
  }

  void addInputs(int order) {
    struct Input {
      int unit, encoder, x;
    };
    std::vector<Input> inputs;
    int height = 0;
    int x = left;
    for (int column = 0; column < network_.inputs.columns(); ++column) {
      const Field& field = network_.inputs.fields()[column];
      for (int at = 0; at < field.units(); ++at) {
        if (!isUsed(field.unit + at)) continue;
        const int encoder = canvas_.subpatch({x, top_}, "input", encoderOf(field, column, at));
        std::string name = network_.inputs.nameOf(column, 'x');
        if (field.categorical()) name += " is " + field.categories[at];
        height = std::max(height, canvas_.comment({x + 10, top_ + 26}, name, inputWidth - 1));
        canvas_.connect(order, 1, encoder);
        inputs.push_back({field.unit + at, encoder, x});
        below_.resize(network_.inputs.units(), -1);
        x += inputWidth * characterWidth + columnGap;
      }
    }
    top_ += boxStep + height + 5;
    for (const Input& input : inputs) {
      below_[input.unit] =
          canvas_.chain({input.encoder, canvas_.object({input.x, top_},
                                                       "glia.neuron -activation linear -weights 1",
                                                       inputWidth + 1)});
    }
    top_ += 3 * lineHeight + layerGap;
  }

  // The boxes that feed a unit, and its own text.
  std::pair<std::vector<int>, std::string> neuronOf(int layer, int unit) const {
    const Dense& links = network_.layers[layer];
    const bool scores = network_.classifies() && layer + 1 == network_.depth();
    std::string text = formatted("glia.neuron -activation {} -threshold {} -weights",
                                 nameOf(scores ? Activation::linear : links.activation),
                                 textOf(0 - links.bias[0][unit]));
    std::vector<int> sources;
    for (int input = 0; input < links.inputs(); ++input) {
      if (links.isPruned(input, unit)) continue;
      sources.push_back(below_[input]);
      text += " " + textOf(links.weights[input][unit]);
    }
    // A unit with nothing but a bias must still be made to fire.
    if (sources.empty()) return {{*std::ranges::max_element(below_)}, text + " 0"};
    return {sources, text};
  }

  void addLayer(int layer) {
    const Dense& links = network_.layers[layer];
    std::vector<int> boxes;
    int lines = 0;
    int x = left;
    for (int unit = 0; unit < links.outputs(); ++unit) {
      const auto [sources, text] = neuronOf(layer, unit);
      const int width = std::max(neuronWidth, static_cast<int>(sources.size()) * 2);
      boxes.push_back(canvas_.object({x, top_}, text, width));
      for (int inlet = 0; inlet < std::ssize(sources); ++inlet) {
        canvas_.connect(sources[inlet], 0, boxes.back(), inlet);
      }
      lines = std::max(lines, linesOf(text, width));
      x += width * characterWidth + columnGap;
    }
    below_ = std::move(boxes);
    top_ += lines * lineHeight + layerGap;
  }

  void addOutputs(int order, bool hold) {
    constexpr int spacing = neuronWidth * characterWidth + columnGap;
    const auto& fields = network_.targets.fields();
    const int columns = network_.targets.columns();
    const int ask =
        canvas_.object({margin, top_ - boxStep}, "t" + repeated(" b", columns), 2 * columns + 1);
    canvas_.connect(order, 0, ask);
    std::vector<int> values;
    for (int column = 0; column < columns; ++column) {
      const Field& field = fields[column];
      values.push_back(canvas_.subpatch({left + column * spacing, top_}, "output",
                                        decoderOf(field, column, hold)));
      canvas_.connect(ask, column, values.back());
      for (int at = 0; at < field.units(); ++at) {
        canvas_.connect(below_[field.unit + at], 0, values.back(), at + 1);
      }
    }
    canvas_.chain({canvas_.join({left, top_ + boxStep}, values, spacing),
                   canvas_.object({left, top_ + 2 * boxStep}, "outlet")});
  }

  const Mlp& network_;
  Canvas canvas_;
  std::vector<int> below_;  // the box of each unit of the last row, or -1
  int top_ = 0;
};

}  // namespace

std::string patchOf(const Network& network, const Record& options) {
  const auto* mlp = dynamic_cast<const Mlp*>(&network);
  if (!mlp) throw Error("only an mlp or a perceptron can be a patch, not a {}", network.kind());
  const std::vector<int> sizes = mlp->layerSizes();
  if (mlp->links() > maxPatchLinks || std::ranges::max(sizes) > maxNeuronInputs) {
    throw Error(
        "the network is past the limits of a patch, {} links and {} units in a layer: "
        "prune it first",
        maxPatchLinks, maxNeuronInputs);
  }
  return NetworkPatch(*mlp).write(!options.has("hold") || options.number("hold") != 0);
}

}  // namespace glia
