// A step through every layer, and a draw from its probabilities.
#include "core/networks/rnn_state.h"

#include <algorithm>

namespace glia {

RnnState::RnnState(const Rnn& network) : output_(1, network.targets.units()), scores_(output_) {
  for (const Recurrent& layer : network.layers) layers_.emplace_back(layer);
}

bool RnnState::fits(const Rnn& network) const {
  return output_.columns() == network.targets.units() &&
         std::equal(layers_.begin(), layers_.end(), network.layers.begin(), network.layers.end(),
                    [](const auto& state, const auto& layer) { return state.fits(layer); });
}

void RnnState::reset() {
  for (RecurrentState& layer : layers_) layer.reset();
  started_ = false;
}

std::span<const float> RnnState::hidden(const Rnn& network, int layer) const {
  const RecurrentState& state = layers_[layer];
  const Matrix& values = network.cell == Cell::jordan ? state.inputSums : state.output;
  return values.row(0).first(network.layers[layer].units());
}

std::span<float> RnnState::step(const Rnn& network, const float* inputUnits, float gain) {
  ConstView values = asRow({inputUnits, static_cast<size_t>(network.inputs.units())});
  for (size_t at = 0; at < layers_.size(); ++at) {
    values = network.layers[at].step(values, layers_[at], gain);
  }
  if (network.cell == Cell::jordan) {
    copy(values.columnRange(0, output_.columns()), output_);
  } else {
    network.readout.forward(values, output_);
  }
  if (!std::isfinite(kernels().sumOfSquares(output_))) {
    reset();
    output_.clear();
  }
  for (const Encoding::Field& field : network.targets.fields()) {
    if (!field.categorical()) continue;
    const View own = output_.view().columnRange(field.unit, field.units());
    const View scores = scores_.view().columnRange(0, field.units());
    copy(own, scores);
    kernels().softmax(scores);
    copy(scores, own);
  }
  started_ = true;
  return output_.row(0);
}

void RnnState::draw(const Rnn& network, float temperature, Random& random) {
  for (const Encoding::Field& field : network.targets.fields()) {
    if (!field.categorical() || temperature <= 0) continue;
    // The largest of these is a draw from the tempered distribution (the Gumbel-max trick).
    for (float& unit : output_.row(0).subspan(field.unit, field.units())) {
      unit = std::log(unit) - temperature * std::log(-std::log(random.uniform()));
    }
  }
}

}  // namespace glia
