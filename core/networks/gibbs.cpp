// Gibbs sampling with annealing, and exact sampling where the states can be listed.
#include "core/networks/gibbs.h"

#include <algorithm>
#include <bit>

namespace glia {
namespace {

constexpr int maxListedUnits = 12;
constexpr int maxListedTerms = 1 << maxListedUnits;
constexpr float coldest = 1e-3F;  // stands in for 0 where the temperature divides

// Small machines can afford more.
int sweepsFor(const Boltzmann& machine, const Annealing& annealing) {
  return annealing.sweeps > 0 ? annealing.sweeps : std::clamp(3200 / machine.units(), 24, 64);
}

}  // namespace

Sampler::Sampler(const Boltzmann& machine) : visible_(machine.visible()), state_(machine.units()) {
  probabilities_.reserve(maxListedTerms);
  clamp({});
}

bool Sampler::fits(const Boltzmann& machine) const {
  return visible_ == machine.visible() && state_.units() == machine.units();
}

void Sampler::clamp(std::span<const float> cue) {
  free_.clear();
  for (int unit = 0; unit < state_.units(); ++unit) {
    if (unit >= std::ssize(cue) || cue[unit] == unknownUnit) {
      free_.push_back(unit);
    } else {
      state_.values()[unit] = cue[unit];
    }
  }
}

// Each unit in turn is on with the probability 1 / (1 + exp(-net / temperature)).
void Sampler::update(const Boltzmann& machine, std::span<const int> units, float temperature,
                     Random& random) {
  const auto values = state_.values();
  const auto nets = state_.nets();
  for (const int unit : units) {
    const float value = nets[unit] > temperature * logisticNoise(random);
    if (value != values[unit]) state_.set(machine.weights(), unit, value);
  }
}

void Sampler::sweep(const Boltzmann& machine, float temperature, Random& random) {
  state_.refresh(machine.weights(), machine.bias()[0]);
  update(machine, free_, temperature, random);
}

void Sampler::anneal(const Boltzmann& machine, float temperature, const Annealing& annealing,
                     Random& random) {
  for (const int unit : free_) state_.values()[unit] = random.chance(0.5F);
  state_.refresh(machine.weights(), machine.bias()[0]);
  // It starts no colder than for temperature 1, at which the machine learned, and spends the last
  // quarter of the sweeps at the final temperature.
  const int sweeps = sweepsFor(machine, annealing);
  const int cooling = sweeps * 3 / 4;
  const float hottest = annealing.heat * std::max(temperature, 1.0F);
  const float ratio = std::max(temperature, 0.1F) / hottest;
  for (int done = 0; done < sweeps; ++done) {
    const float now =
        done < cooling ? hottest * std::pow(ratio, 1.0F * done / cooling) : temperature;
    update(machine, free_, now, random);
  }
}

std::span<const int> Sampler::listedUnits(const Boltzmann& machine) const {
  return std::span(free_).first(free_.size() - (machine.restricted() ? machine.hidden() : 0));
}

bool Sampler::canList(const Boltzmann& machine) const {
  const size_t count = listedUnits(machine).size();
  const int termsPerState = machine.restricted() ? std::max(machine.hidden(), 1) : 1;
  return count <= maxListedUnits && termsPerState << count <= maxListedTerms;
}

// -energy / temperature. The hidden units of a restricted machine are off here, and independent,
// so summing over their states multiplies the weight by 1 + exp(net / temperature) for each.
double Sampler::logWeight(const Boltzmann& machine, float temperature) const {
  double sum = -state_.energy() / temperature;
  if (!machine.restricted()) return sum;
  for (const float net : state_.nets().subspan(visible_)) sum += softplus(net / temperature);
  return sum;
}

std::span<const float> Sampler::list(const Boltzmann& machine, float temperature) {
  temperature = std::max(temperature, coldest);
  const auto listed = listedUnits(machine);
  for (const int unit : free_) state_.values()[unit] = 0;
  state_.refresh(machine.weights(), machine.bias()[0]);
  probabilities_.resize(size_t{1} << listed.size());
  // In the order of the Gray code each state differs from the one before in a single unit.
  for (unsigned count = 0; count < probabilities_.size(); ++count) {
    if (count > 0) {
      const int unit = listed[std::countr_zero(count)];
      state_.set(machine.weights(), unit, 1 - state_.values()[unit]);
    }
    probabilities_[count ^ (count >> 1)] = static_cast<float>(logWeight(machine, temperature));
  }
  const float largest = *std::max_element(probabilities_.begin(), probabilities_.end());
  float sum = 0;
  for (float& weight : probabilities_) sum += weight = std::exp(weight - largest);
  for (float& weight : probabilities_) weight /= sum;
  logPartition_ = largest + std::log(sum);
  return probabilities_;
}

void Sampler::writeListed(const Boltzmann& machine, int index, std::span<float> values) const {
  if (values.data() != pattern().data()) std::copy_n(pattern().begin(), visible_, values.begin());
  for (const int unit : listedUnits(machine)) {
    values[unit] = index & 1;
    index >>= 1;
  }
}

void Sampler::sample(const Boltzmann& machine, float temperature, const Annealing& annealing,
                     Random& random) {
  if (annealing.sweeps > 0 || !canList(machine)) {
    anneal(machine, temperature, annealing, random);
    return;
  }
  writeListed(machine, random.choose(list(machine, temperature)), state_.values());
  state_.refresh(machine.weights(), machine.bias()[0]);
  update(machine, std::span(free_).subspan(listedUnits(machine).size()), temperature, random);
}

double Sampler::cost(const Boltzmann& machine, const Annealing& annealing) {
  const double units = machine.units();
  return sweepsFor(machine, annealing) * units * (0.012 + units * 4e-5);
}

}  // namespace glia
