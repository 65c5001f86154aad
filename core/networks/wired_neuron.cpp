// When the neurons of a patch fire.
#include "core/networks/wired_neuron.h"

#include <algorithm>
#include <atomic>

namespace glia {
namespace {

// The innermost neuron whose outlets are sending. It belongs to a call stack, and so to a thread.
thread_local WiredNeuron* sending = nullptr;

constexpr double timeTolerance = 1e-6;  // ms

}  // namespace

WiredNeuron::WiredNeuron(Box& box, int inputs) : box_(&box), inlets_(inputs) {
  for (Inlet& inlet : inlets_) inlet.signals.reserve(1);
}

void WiredNeuron::detach() {
  reset();
  box_ = nullptr;
}

void WiredNeuron::reset() {
  for (Inlet& inlet : inlets_) inlet.signals.clear();
  delayed_.clear();
  delayEnds_ = -1;
  cause_.reset();
  due_ = upToDate_ = false;
}

void WiredNeuron::receive(int inlet, float value) {
  if (int& echoes = inlets_[inlet].echoes; echoes > 0 && sending && sending->output_ == value) {
    --echoes;
  } else if (accept({nullptr, inlet, value}, isCauseOfFiring())) {
    inlet == 0 ? startWave(true) : awaitTurn();
  }
}

void WiredNeuron::receive(std::span<const float> values) {
  const bool aroundLoop = isCauseOfFiring();
  for (int inlet = 0; inlet < std::ssize(values); ++inlet) {
    accept({nullptr, inlet, values[inlet]}, aroundLoop);
  }
  if (!aroundLoop) startWave(true);
}

void WiredNeuron::bang() {
  endDelay();
  if (isCauseOfFiring()) {
    upToDate_ = false;
    hold();
  } else {
    becomeDue();
    startWave(true);
  }
}

bool WiredNeuron::isCauseOfFiring() const {
  const WiredNeuron* cause = sending;
  while (cause && cause != this) cause = cause->cause_.get();
  return cause || firing_;
}

// Returns whether the signal counts at once.
bool WiredNeuron::accept(Signal signal, bool aroundLoop) {
  endDelay();  // whose clock may be only just behind
  if (!aroundLoop) {
    store(std::move(signal));
    becomeDue();
    return true;
  }
  std::erase_if(delayed_, [&](const Signal& earlier) {
    return earlier.inlet == signal.inlet && earlier.sender == signal.sender;
  });
  delayed_.push_back(std::move(signal));
  hold();
  return false;
}

// Returns whether it is news.
bool WiredNeuron::store(Signal signal) {
  auto& signals = inlets_[signal.inlet].signals;
  for (Signal& earlier : signals) {
    if (earlier.sender == signal.sender) {
      return std::exchange(earlier.value, signal.value) != signal.value;
    }
  }
  if (!signal.sender || (!signals.empty() && !signals[0].sender)) signals.clear();
  signals.push_back(std::move(signal));
  return true;
}

void WiredNeuron::hold() {
  if (delayEnds_ < 0) delayEnds_ = box_->awaitDelay();
}

void WiredNeuron::endDelay() {
  if (delayEnds_ < 0 || box_->now() < delayEnds_ - timeTolerance) return;
  delayEnds_ = -1;
  for (Signal& signal : delayed_) upToDate_ &= !store(std::move(signal));
  delayed_.clear();
  if (upToDate_) return;
  due_ = true;
  cause_.reset();
  awaitTurn();
}

void WiredNeuron::becomeDue() {
  due_ = true;
  cause_ = sending ? sending->shared_from_this() : nullptr;
}

void WiredNeuron::awaitTurn() {
  if (wavesAhead_ == 0) box_->awaitEndOfInstant();
}

void WiredNeuron::endInstant() {
  if (due_) startWave(false);
}

// From this neuron alone, or from all in its patch that are due.
void WiredNeuron::startWave(bool alone) {
  const Pointer self = shared_from_this();
  Wave wave = std::move(wave_);
  wave.found.clear();
  if (alone) {
    wave.found.push_back(this);
  } else {
    box_->findNeighbours(wave.found);
    std::erase_if(wave.found, [](const WiredNeuron* neuron) { return !neuron->due_; });
  }
  plan(wave, alone ? this : nullptr);
  for (const Pointer& neuron : wave.order) {
    --neuron->wavesAhead_;
    if (neuron->due_ && !neuron->firing_) neuron->fire();
  }
  wave.order.clear();
  wave_ = std::move(wave);
}

// Pd gives no notice when a cord is drawn or cut, so each wave follows them afresh.
void WiredNeuron::plan(Wave& wave, const WiredNeuron* first) {
  static std::atomic<uint64_t> plans = 0;
  const uint64_t base = ++plans << 24;
  auto& found = wave.found;
  Graph& graph = wave.graph;
  graph.clear();
  for (size_t place = 0; place < found.size(); ++place) found[place]->place_ = base + place;
  for (size_t place = 0; place < found.size(); ++place) {
    graph.addNode();
    wave.targets.clear();
    found[place]->box_->findTargets(wave.targets);
    for (const Target& target : wave.targets) {
      if (target.neuron->place_ < base) {
        target.neuron->place_ = base + found.size();
        found.push_back(target.neuron);
      }
      graph.addEdge(static_cast<int>(target.neuron->place_ - base));
    }
  }
  graph.analyse();
  const auto rank = [&](const WiredNeuron* neuron) {
    const auto [x, y] = neuron->box_->position();
    return std::tuple(neuron != first, graph.depth(neuron->place_ - base), -x, y);
  };
  std::sort(found.begin(), found.end(), [&](auto* a, auto* b) { return rank(a) < rank(b); });
  for (WiredNeuron* neuron : found) {
    neuron->loop_ = base + graph.group(neuron->place_ - base);
    ++neuron->wavesAhead_;
    wave.order.push_back(neuron->shared_from_this());
  }
}

float WiredNeuron::input(int inlet) {
  auto& signals = inlets_[inlet].signals;
  if (signals.size() > 1) {
    std::erase_if(signals, [&](const Signal& signal) {  // of cords that have since been cut
      targets_.clear();
      if (signal.sender->box_) signal.sender->box_->findTargets(targets_);
      return std::none_of(targets_.begin(), targets_.end(), [&](const Target& target) {
        return target.neuron == this && target.inlet == inlet;
      });
    });
  }
  double sum = 0;
  for (const Signal& signal : signals) sum += signal.value;
  return Neuron::bounded(sum);
}

// The neurons at the ends of its cords get the output first, so that none fires halfway through
// Pd's own delivery, which they then ignore as an echo.
void WiredNeuron::fire() {
  endDelay();
  const Neuron& neuron = box_->neuron();
  const float net = neuron.net([this](int inlet) { return input(inlet); });
  output_ = neuron.output(net);
  due_ = false;
  upToDate_ = firing_ = true;
  WiredNeuron* const outer = std::exchange(sending, this);
  targets_.clear();
  box_->findTargets(targets_);
  for (const auto& [target, inlet] : targets_) {
    const bool aroundLoop = target->loop_ == loop_ || target->isCauseOfFiring();
    if (target->accept({shared_from_this(), inlet, output_}, aroundLoop)) target->awaitTurn();
    echoing_.push_back({target->shared_from_this(), inlet, target->inlets_[inlet].echoes++});
  }
  box_->emit(net, output_);
  // An echo that never came must not swallow a later value.
  for (; !echoing_.empty(); echoing_.pop_back()) {
    const auto& [target, inlet, before] = echoing_.back();
    target->inlets_[inlet].echoes = before;
  }
  sending = outer;
  firing_ = false;
}

}  // namespace glia
