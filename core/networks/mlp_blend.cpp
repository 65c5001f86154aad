// Answers from a blend of multilayer perceptrons.
#include "core/networks/mlp_blend.h"

#include <algorithm>

#include "core/error.h"

namespace glia {

bool canBlend(const Mlp& first, const Mlp& second) {
  const auto& ours = first.targets.fields();
  const auto& theirs = second.targets.fields();
  return first.inputs.columns() == second.inputs.columns() &&
         std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(),
                    [](auto& a, auto& b) { return a.categories.words() == b.categories.words(); });
}

void MlpBlend::follow(Shared network, double now, double glide) {
  constexpr ptrdiff_t mostFading = 4;
  advanceTo(now);
  MlpPass pass;
  for (Voice& voice : voices_) {
    voice.to = 0;
    if (voice.role != Role::followed) continue;
    voice.role = Role::fading;
    if (glide == 0 && network && voice.pass.suits(*network)) pass = std::move(voice.pass);
  }
  const auto fading = [](const Voice& voice) { return voice.role == Role::fading; };
  std::erase_if(voices_, [&](const Voice& voice) {
    return fading(voice) && (voice.share == 0 || glide == 0 || !network);
  });
  // When weights come faster than they fade, the newest of those fading hands its share back.
  if (std::count_if(voices_.begin(), voices_.end(), fading) > mostFading) {
    const auto newest = std::find_if(voices_.rbegin(), voices_.rend(), fading);
    const auto lightest = std::find_if(newest + 1, voices_.rend(), fading);
    newest->share += lightest->share;
    voices_.erase(lightest.base() - 1);
  }
  if (network) {
    if (!pass.suits(*network)) pass = MlpPass(*network);
    voices_.push_back({std::move(network), std::move(pass), Role::followed});
  }
  if (voices_.empty()) return;
  voices_.back().to = 1;
  startGlide(voices_.size() - 1, now, glide);
}

void MlpBlend::setModels(const std::vector<Shared>& models) {
  for (const Shared& model : models) {
    if (!canBlend(*model, *models[0])) throw Error("the models differ in their columns or labels");
  }
  for (Voice& voice : voices_) {
    if (voice.role == Role::model) voice.role = Role::fading;
  }
  const Mlp* const leading = leader();
  std::erase_if(voices_, [&](const Voice& voice) {
    return voice.role == Role::fading && voice.share + voice.to == 0;
  });
  for (const Shared& model : models) voices_.push_back({model, MlpPass(*model), Role::model});
  const auto same = [&](const Voice& voice) { return voice.network.get() == leading; };
  leader_ = leading ? std::find_if(voices_.begin(), voices_.end(), same) - voices_.begin() : 0;
  if (!leading) morph(0, 0, 0);
  outputs_.reserve(models[0]->targets.units());
}

std::vector<MlpBlend::Shared> MlpBlend::models() const {
  std::vector<Shared> all;
  for (const Voice& voice : voices_) {
    if (voice.role == Role::model) all.push_back(voice.network);
  }
  return all;
}

void MlpBlend::morph(std::optional<float> position, double now, double glide) {
  const Role wanted = position ? Role::model : Role::followed;
  const auto count = std::count_if(voices_.begin(), voices_.end(),
                                   [&](const Voice& voice) { return voice.role == wanted; });
  if (count == 0 && position) throw Error("there is nothing to morph between: read models first");
  if (count == 0) return;
  advanceTo(now);
  float distance = std::clamp(position.value_or(0), 0.0F, static_cast<float>(count - 1));
  size_t leader = 0;
  for (size_t at = 0; at < voices_.size(); ++at) {
    voices_[at].to = voices_[at].role == wanted ? std::max(0.0F, 1 - std::abs(distance--)) : 0;
    if (voices_[at].to > voices_[leader].to) leader = at;
  }
  startGlide(leader, now, glide);
}

void MlpBlend::startGlide(size_t leader, double now, double glide) {
  leader_ = leader;
  const Mlp& leading = *voices_[leader].network;
  float total = 0;
  gliding_ = glide > 0;
  for (const Voice& voice : voices_) {
    total += voice.share;
    gliding_ = gliding_ && (voice.share == 0 || canBlend(*voice.network, leading));
  }
  gliding_ = gliding_ && total > 0;
  for (Voice& voice : voices_) voice.from = voice.share = gliding_ ? voice.share / total : voice.to;
  start_ = now;
  length_ = glide;
  outputs_.resize(leading.targets.units());
}

void MlpBlend::advanceTo(double now) {
  if (!gliding_) return;
  gliding_ = now < start_ + length_;
  const auto done = static_cast<float>((now - start_) / length_);
  for (Voice& voice : voices_) {
    voice.share = gliding_ ? voice.from + done * (voice.to - voice.from) : voice.to;
  }
}

void MlpBlend::addAnswer(const Voice& voice, float share, bool hold) {
  const Encoding& targets = voice.network->targets;
  const float* units = voice.pass.output()[0];
  for (int column = 0; column < targets.columns(); ++column) {
    const Encoding::Field& field = targets.fields()[column];
    const int first = field.unit;
    if (!field.categorical())
      outputs_[first] += share * targets.unscale(column, units[first], hold);
    for (int unit = first; unit < first + field.categories.size(); ++unit) {
      outputs_[unit] += share * units[unit];
    }
  }
}

void MlpBlend::ask(std::span<const Value> inputs, bool hold) {
  const Encoding& encoding = leader()->inputs;
  if (std::ssize(inputs) != encoding.columns()) {
    throw Error("{} values for {} inputs", inputs.size(), encoding.columns());
  }
  std::fill(outputs_.begin(), outputs_.end(), 0.0F);
  for (Voice& voice : voices_) {
    const bool leads = &voice == &voices_[leader_];
    if (voice.share == 0 && !leads) continue;
    const int misfit = voice.network->inputs.encode(inputs, voice.pass.units(0)[0]);
    if (misfit >= 0 && leads) throw Error("{}", encoding.misfit(misfit, inputs[misfit]));
    voice.pass.forward(*voice.network);
    addAnswer(voice, voice.share, hold);
  }
}

void MlpBlend::drive(int layer, std::span<const float> activations, bool hold) {
  Voice& voice = voices_[leader_];
  if (layer >= voice.network->depth()) {
    throw Error("there are {} hidden layers, counted from 1", voice.network->depth() - 1);
  }
  const std::span<float> units = voice.pass.units(layer).row(0);
  if (activations.size() != units.size()) {
    throw Error("{} values for the {} units of layer {}", activations.size(), units.size(), layer);
  }
  std::copy(activations.begin(), activations.end(), units.begin());
  voice.pass.forward(*voice.network, 1, layer);
  std::fill(outputs_.begin(), outputs_.end(), 0.0F);
  addAnswer(voice, 1, hold);
}

}  // namespace glia
