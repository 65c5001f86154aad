// Stepping, running free and gliding.
#include "core/networks/rnn_player.h"

#include "core/error.h"

namespace glia {

bool RnnPlayer::play(std::shared_ptr<const Rnn> network) {
  if (network && network->layers.empty()) network = nullptr;
  const bool same = network && network_ && state_.fits(*network) &&
                    std::ssize(units_) == network->inputs.units() &&
                    std::ssize(last_) == network->targets.columns();
  // The last answer's words belong to the network that gave it.
  if (same && answered_ && !replaced_) replaced_ = network_;
  network_ = std::move(network);
  if (same) return false;
  replacedState_ = state_ = network_ ? RnnState(*network_) : RnnState();
  const int columns = network_ ? network_->targets.columns() : 0;
  units_.assign(network_ ? network_->inputs.units() : 0, 0);
  probabilities_.assign(network_ ? network_->targets.units() : 0, 0);
  answer_ = last_ = std::vector<Value>(columns);
  offsets_.resize(columns);
  reset();
  return true;
}

void RnnPlayer::reset() {
  state_.reset();
  answered_ = false;
  std::fill(answer_.begin(), answer_.end(), Value());
  std::fill(offsets_.begin(), offsets_.end(), 0.0F);
  replaced_ = nullptr;
}

const Rnn& RnnPlayer::network() const {
  if (!network_) throw noNetwork();
  return *network_;
}

std::span<const float> RnnPlayer::probabilities() const {
  const bool known = network_ && network_->targets.isLabel() && state_.started();
  return known ? std::span(probabilities_) : std::span<const float>();
}

std::span<const float> RnnPlayer::units(int layer) const {
  if (!state_.started()) return {};
  if (layer == 0) return units_;
  return layer <= std::ssize(network_->layers) ? state_.hidden(*network_, layer - 1)
                                               : probabilities_;
}

std::span<const Value> RnnPlayer::step(std::span<const Value> input, Random& random, double now) {
  const Encoding& inputs = network().inputs;
  if (std::ssize(input) != inputs.columns()) {
    throw Error("{} values for {} inputs", input.size(), inputs.columns());
  }
  if (const int column = inputs.encode(input, units_.data()); column >= 0) {
    throw Error("{}", inputs.misfit(column, input[column]));
  }
  advance(random, now);
  return answer_;
}

std::span<const Value> RnnPlayer::runFree(Random& random, double now) {
  const Rnn& rnn = network();
  if (rnn.inputs.columns() != rnn.targets.columns()) {
    throw Error("{} outputs cannot be fed back to {} inputs", rnn.targets.columns(),
                rnn.inputs.columns());
  }
  if (!answered_ && !rnn.opening.empty()) {
    rnn.targets.decode(rnn.opening.data(), last_, false);
    answered_ = true;
    return answer_ = last_;
  }
  std::fill(units_.begin(), units_.end(), 0.0F);
  // An output that was never an input, such as the last symbol of a sequence, goes in as nothing.
  if (answered_) rnn.inputs.encode(last_, units_.data());
  advance(random, now);
  return answer_;
}

void RnnPlayer::advance(Random& random, double now) {
  const bool eases = replaced_ && glide > 0;
  if (eases) {
    replacedState_ = state_;
    const auto old = replacedState_.step(*replaced_, units_.data(), gain);
    replaced_->targets.decode(old.data(), last_, false);
    ease(now);
  }
  const auto outputs = state_.step(*network_, units_.data(), gain);
  std::copy(outputs.begin(), outputs.end(), probabilities_.begin());
  state_.draw(*network_, temperature, random);
  network_->targets.decode(outputs.data(), last_, false);
  for (size_t at = 0; eases && at < last_.size(); ++at) {
    const bool quantity = !network_->targets.fields()[at].categorical();
    offsets_[at] = quantity ? answer_[at].number - last_[at].number : 0;
    glideStart_ = now;
  }
  ease(now);
  answered_ = true;
  replaced_ = nullptr;
}

void RnnPlayer::ease(double now) {
  const double left = glide > 0 ? std::max(0.0, 1 - (now - glideStart_) / glide) : 0;
  answer_ = last_;
  for (size_t at = 0; left > 0 && at < last_.size(); ++at)
    answer_[at].number += left * offsets_[at];
}

}  // namespace glia
