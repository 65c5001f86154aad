// Masters, ancillary units and faithful layers.
#include "core/learning/growth/tiling.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/learning/growth/pocket.h"
#include "core/learning/growth/prototypes.h"

namespace glia {
namespace {

using Weights = std::vector<float>;
using Group = std::vector<int>;  // prototypes that the layer so far does not tell apart

class Tiling {
 public:
  Tiling(const Mlp& network, const Table& table, bool showsEach, Rounds& rounds)
      : network_(network), seen_(network, table, rounds), rounds_(rounds), showsEach_(showsEach) {}

  bool grow(int mostUnits) {
    for (;;) {
      addMasters();
      const bool full = std::ssize(below_) + 3 >= maxMlpLayers;
      if (errors_ == 0 || full) return errors_ == 0;
      for (Group group; !(group = largestUnfaithfulGroup()).empty();) {
        if (grown_ >= mostUnits || rounds_.cancelled()) return false;
        addAncillary(group);
      }
      if (grown_ >= mostUnits || rounds_.cancelled()) return false;
      below_.push_back(seen_.layerOf(units_));
      seen_.recode(codes_);
    }
  }

  // The network that answers as the latest masters do.
  const Mlp& network() {
    const int questions = seen_.questions();
    network_.layers = below_;
    Dense top = seen_.layerOf(units_);
    if (top.outputs() > questions) {
      network_.layers.push_back(top);
      top = Dense(top.outputs(), questions, Activation::step);
      for (int master = 0; master < questions; ++master) {
        top.weights[master][master] = 2;
        top.bias[0][master] = -1;
      }
    }
    if (questions < network_.targets.units()) top = withOpposite(top);
    network_.layers.push_back(std::move(top));
    return network_;
  }

 private:
  // The second of two classes is the first one's opposite.
  static Dense withOpposite(const Dense& master) {
    Dense both(master.inputs(), 2, Activation::step);
    for (int input = 0; input <= master.inputs(); ++input) {
      float* weights = input < master.inputs() ? both.weights[input] : both.bias[0];
      weights[0] = master.weight(input, 0);
      weights[1] = -weights[0];
    }
    return both;
  }

  void addMasters() {
    units_.clear();
    codes_.assign(seen_.size(), {});
    Group all(seen_.size());
    for (int at = 0; at < seen_.size(); ++at) all[at] = at;
    for (int question = 0; question < seen_.questions(); ++question) {
      add(learn(all, question, betterThanBelow(question)));
    }
    errors_ = 0;
    for (const int at : all) errors_ += codes_[at] == seen_.answers[at] ? 0 : seen_.counts[at];
    if (below_.empty()) firstErrors_ = std::max(errors_, 1);
    rounds_.advanceTo(1 - static_cast<float>(errors_) / static_cast<float>(firstErrors_));
    for (int master = 0; master < seen_.questions(); ++master) announce(master, "master");
  }

  // The paper's proof that growth ends: follow the master below, except at one prototype that it
  // gets wrong, where all the other inputs together just outvote it.
  Weights betterThanBelow(int master) const {
    Weights weights(seen_.width() + 1);
    if (below_.empty()) return weights;
    for (int at = 0; at < seen_.size(); ++at) {
      const float wanted = seen_.answers[at][master] ? 1 : -1;
      if (seen_.inputs[at][master] == wanted) continue;
      for (int input = 0; input <= seen_.width(); ++input) {
        weights[input] = wanted * seen_.inputs[at][input];
      }
      break;
    }
    weights[master] = static_cast<float>(std::max(seen_.width() - 1, 1));
    return weights;
  }

  Group largestUnfaithfulGroup() const {
    std::map<std::vector<bool>, Group> groups;
    for (int at = 0; at < seen_.size(); ++at) groups[codes_[at]].push_back(at);
    Group largest;
    for (const auto& [code, group] : groups) {
      if (group.size() > largest.size() && dissenterIn(group) >= 0) largest = group;
    }
    return largest;
  }

  // One that needs another answer than the first, or -1.
  int dissenterIn(const Group& group) const {
    const auto found = std::find_if(group.begin(), group.end(), [&](int at) {
      return seen_.answers[at] != seen_.answers[group.front()];
    });
    return found == group.end() ? -1 : *found;
  }

  void addAncillary(const Group& group) {
    const int one = group.front();
    const int other = dissenterIn(group);
    int question = 0;
    while (seen_.answers[one][question] == seen_.answers[other][question]) ++question;
    Weights weights = learn(group, question, Weights(seen_.width() + 1));
    // The best single unit may be one that gives the whole group its commonest answer.
    if (!divides(weights, group)) weights = between(one, other);
    if (!divides(weights, group)) {
      rounds_.warn("some examples contradict each other, with inputs that differ only by rounding");
      seen_.answers[other] = seen_.answers[one];
      return;
    }
    add(std::move(weights));
    announce(static_cast<int>(units_.size()) - 1, "ancillary");
  }

  Weights learn(const Group& group, int question, Weights start) {
    std::vector<Demand> demands;
    for (const int at : group)
      demands.push_back({at, seen_.answers[at][question], seen_.counts[at]});
    return trainPocket(seen_.inputs, demands, std::move(start), rounds_.random(), rounds_);
  }

  Weights between(int one, int other) const {
    Weights weights(seen_.width() + 1);
    for (int input = 0; input < seen_.width(); ++input) {
      weights[input] = seen_.inputs[one][input] - seen_.inputs[other][input];
    }
    weights.back() = -(netOf(seen_.inputs, one, weights) + netOf(seen_.inputs, other, weights)) / 2;
    return weights;
  }

  // Net sums closer than this may come out in either order, by rounding.
  static float blurOf(const Weights& weights) {
    float sum = 0;
    for (const float weight : weights) sum += std::abs(weight);
    return sum * 1e-6F;
  }

  bool divides(const Weights& weights, const Group& group) const {
    float low = 0;
    float high = 0;
    for (const int at : group) {
      const float net = netOf(seen_.inputs, at, weights);
      low = std::min(low, net);
      high = std::max(high, net);
    }
    return std::min(high, -low) > blurOf(weights);
  }

  // Moves the threshold to the middle of its gap, so that no example lies on the line.
  void add(Weights weights) {
    const float blur = blurOf(weights);
    std::optional<float> under;
    std::optional<float> over;
    for (int at = 0; at < seen_.size(); ++at) {
      const float net = netOf(seen_.inputs, at, weights);
      codes_[at].push_back(net > blur);
      if (net > blur) over = std::min(over.value_or(net), net);
      if (net <= blur) under = std::max(under.value_or(net), net);
    }
    weights.back() -= under && over ? (*under + *over) / 2 : under ? 1 : 0;
    units_.push_back(std::move(weights));
    ++grown_;
  }

  void announce(int unit, const char* role) {
    rounds_.tell({"unit", {below_.size() + 1.0, unit + 1.0, role, static_cast<double>(errors_)}});
    if (!showsEach_ && !rounds_.due()) return;
    rounds_.report({.loss = static_cast<float>(errors_) / static_cast<float>(examples())});
    rounds_.show(network());
  }

  int examples() const { return std::accumulate(seen_.counts.begin(), seen_.counts.end(), 0); }

  Mlp network_;
  Prototypes seen_;  // by the layer that is growing
  Rounds& rounds_;
  bool showsEach_;
  std::vector<Dense> below_;
  std::vector<Weights> units_;            // the masters first
  std::vector<std::vector<bool>> codes_;  // their outputs for each prototype
  int grown_ = 0;
  int errors_ = 0;  // examples that the masters get wrong
  int firstErrors_ = 1;
};

}  // namespace

bool growTiles(Mlp& network, const Table& table, int mostUnits, bool showsEach, Rounds& rounds) {
  Tiling tiling(network, table, showsEach, rounds);
  const bool solved = tiling.grow(mostUnits);
  network = tiling.network();
  return solved;
}

}  // namespace glia
