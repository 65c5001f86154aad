// Distinct patterns, contradictions, and the way between ±1 and a network's own values.
#include "core/learning/growth/prototypes.h"

#include <algorithm>
#include <map>

#include "core/error.h"

namespace glia {
namespace {

constexpr int mostContradictionsTold = 100;

std::vector<bool> answerOf(const Examples& examples, int row) {
  const bool classes = examples.targets.empty();
  std::vector<bool> answer(classes && examples.targetUnits == 2 ? 1 : examples.targetUnits);
  for (int unit = 0; unit < std::ssize(answer); ++unit) {
    const float target = classes ? examples.classes[row] == unit : examples.target(row)[unit];
    if (target != 0 && target != 1) {
      throw Error("tiling learns labels, or 0 and 1, not {}: use method units, or task classify",
                  target);
    }
    answer[unit] = target == 1;
  }
  return answer;
}

// The rows of each distinct input.
std::vector<std::vector<int>> groupsOf(const Examples& examples) {
  const auto before = [&](int a, int b) {
    return std::ranges::lexicographical_compare(examples.input(a).row(0), examples.input(b).row(0));
  };
  std::map<int, size_t, decltype(before)> places(before);
  std::vector<std::vector<int>> groups;
  for (int row = 0; row < examples.rows; ++row) {
    const auto [place, added] = places.try_emplace(row, groups.size());
    if (added) groups.emplace_back();
    groups[place->second].push_back(row);
  }
  return groups;
}

int commonestOf(const Examples& examples, const std::vector<int>& rows) {
  std::map<std::vector<bool>, int> votes;
  int winner = rows.front();
  int most = 0;
  for (const int row : rows) {
    const int count = ++votes[answerOf(examples, row)];
    if (count > most) winner = row;
    most = std::max(most, count);
  }
  return winner;
}

}  // namespace

Prototypes::Prototypes(const Mlp& network, const Table& table, TrainingMonitor& monitor) {
  const Examples examples(network, table);
  for (int unit = 0; unit < examples.inputUnits; ++unit) {
    float low = examples.input(0)[0][unit];
    float high = low;
    for (int row = 1; row < examples.rows; ++row) {
      low = std::min(low, examples.input(row)[0][unit]);
      high = std::max(high, examples.input(row)[0][unit]);
    }
    middles_.push_back(low / 2 + high / 2);
    gains_.push_back(high - low > 1e-20F ? 2 / (high - low) : 0);
  }
  const auto groups = groupsOf(examples);
  inputs = Matrix(static_cast<int>(groups.size()), examples.inputUnits + 1);
  int outvoted = 0;
  std::string first;
  for (const std::vector<int>& rows : groups) {
    const int winner = commonestOf(examples, rows);
    float* input = inputs[static_cast<int>(answers.size())];
    for (int unit = 0; unit < width(); ++unit) {
      input[unit] = (examples.input(winner)[0][unit] - middles_[unit]) * gains_[unit];
    }
    input[width()] = 1;
    answers.push_back(answerOf(examples, winner));
    counts.push_back(static_cast<int>(rows.size()));
    for (const int row : rows) {
      if (answerOf(examples, row) == answers.back() || ++outvoted > mostContradictionsTold)
        continue;
      if (outvoted == 1)
        first = formatted("{} and {}", std::min(row, winner), std::max(row, winner));
      monitor.tell({"contradiction", {static_cast<double>(row), static_cast<double>(winner)}});
    }
  }
  if (outvoted == 0) return;
  monitor.warn(
      formatted("rows {} (from 0) contradict each other, with the same inputs but other "
                "targets: the commoner target is learned, and {} left out in all",
                first, outvoted));
}

void Prototypes::recode(const std::vector<std::vector<bool>>& codes) {
  std::map<std::vector<bool>, std::pair<std::vector<bool>, int>> merged;
  for (int at = 0; at < size(); ++at) {
    merged.try_emplace(codes[at], answers[at], 0).first->second.second += counts[at];
  }
  const auto units = static_cast<int>(codes.front().size());
  inputs = Matrix(static_cast<int>(merged.size()), units + 1);
  fill(inputs, 1);
  answers.clear();
  counts.clear();
  for (const auto& [code, examples] : merged) {
    float* input = inputs[static_cast<int>(answers.size())];
    for (int unit = 0; unit < units; ++unit) input[unit] = code[unit] ? 1 : -1;
    answers.push_back(examples.first);
    counts.push_back(examples.second);
  }
  middles_.assign(units, 0.5F);
  gains_.assign(units, 2);
}

Dense Prototypes::layerOf(std::span<const std::vector<float>> units) const {
  Dense layer(width(), static_cast<int>(units.size()), Activation::step);
  for (int unit = 0; unit < layer.outputs(); ++unit) {
    double bias = units[unit].back();
    for (int input = 0; input < width(); ++input) {
      layer.weights[input][unit] = units[unit][input] * gains_[input];
      bias -= static_cast<double>(layer.weights[input][unit]) * middles_[input];
    }
    layer.bias[0][unit] = static_cast<float>(bias);
  }
  return layer;
}

}  // namespace glia
