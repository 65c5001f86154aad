// Counts the votes of precedents, for the network or as an n-gram model.
#include "core/music/votes.h"

#include <algorithm>

namespace glia {
namespace {

bool agrees(const Token& precedent, const Token& next, Viewpoint viewpoint, Field field) {
  if (field == Field::time || viewpoint == Viewpoint::line) return true;
  if (viewpoint == Viewpoint::instrument) return true;
  if ((precedent[Field::time] == 0) != (next[Field::time] == 0)) return false;
  if (field == Field::part) return true;
  if (precedent[Field::part] != next[Field::part]) return false;
  return field == Field::pitch || precedent[Field::pitch] == next[Field::pitch];
}

// Escapes as often as a new class has come up (method C).
void mixIn(const Tally& counts, std::span<float> probabilities) {
  float total = 0;
  float distinct = 0;
  for (size_t index = 0; index < probabilities.size(); ++index) {
    total += counts[index];
    distinct += counts[index] > 0 ? 1 : 0;
  }
  if (total == 0) return;
  const float scale = 1 / (total + distinct);
  for (size_t index = 0; index < probabilities.size(); ++index) {
    probabilities[index] = (counts[index] + distinct * probabilities[index]) * scale;
  }
}

}  // namespace

int Votes::levelOf(int matchLength) {
  return (matchLength > 1) + (matchLength > 2) + (matchLength > 3) + (matchLength > 5) +
         (matchLength > 8) + (matchLength > 15) + (matchLength > 31);
}

Votes::Votes(const Memory& memory, Viewpoint viewpoint, const Memory::Entry& next, Field field,
             int lastPitch) {
  const bool relative = viewpoint == Viewpoint::intervals && field == Field::pitch;
  for (const Memory::Precedent precedent : memory.precedents(viewpoint, next)) {
    const Memory::Entry& entry = memory[precedent];
    const int choice = relative ? lastPitch + entry.interval : entry.token[field];
    if (choice >= 0 && choice < classesOf(field) &&
        agrees(entry.token, next.token, viewpoint, field)) {
      cast(levelOf(precedent.length), choice);
    }
  }
}

void Votes::cast(int level, int choice) {
  ++totals_[level];
  if (level > bestLevel_) {
    bestLevel_ = level;
    favourite_ = choice;
  }
  for (Vote& vote : votes_) {
    if (vote.level == level && vote.choice == choice) {
      ++vote.count;
      return;
    }
  }
  votes_.add({static_cast<uint8_t>(level), static_cast<uint8_t>(choice), 1});
}

int Votes::confidence() const {
  if (votes_.empty()) return 0;
  const bool disputed = std::any_of(votes_.begin(), votes_.end(), [this](Vote vote) {
    return vote.level == bestLevel_ && vote.choice != favourite_;
  });
  return 2 * bestLevel_ + (disputed ? 1 : 2);
}

void Votes::addTo(Question& question, int blur) const {
  const int exact = question.takeOutputs(levels);
  const int near = question.takeOutputs(blur > 0 ? 2 : 0);
  const int highest = classesOf(question.field()) - 1;
  for (const Vote vote : votes_) {
    const float share = vote.count / (totals_[vote.level] + 0.5F);
    question.addSpan(exact + vote.level, vote.choice, vote.choice, std::sqrt(share));
    if (blur == 0 || vote.choice == 0) continue;
    question.addSpan(near + (vote.level > 1 ? 1 : 0), std::max(vote.choice - blur, 1),
                     std::min(vote.choice + blur, highest), share);
  }
}

void Votes::refine(std::span<float> probabilities) const {
  for (int level = 0; level <= bestLevel_; ++level) {
    Tally counts{};
    for (const Vote vote : votes_) {
      if (vote.level >= level) counts[vote.choice] += vote.count;
    }
    mixIn(counts, probabilities);
  }
}

void refineByTally(const Tally& tally, std::span<float> probabilities) {
  mixIn(tally, probabilities);
}

}  // namespace glia
