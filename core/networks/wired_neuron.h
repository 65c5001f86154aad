// When the neurons of a patch fire. Pd alone would pass each value on depth first, in the order in
// which the cords were drawn; these rules make that order count for nothing. Pd's thread only.
//
//  1. A neuron fires at once for a list, a bang or its left inlet, and for any other inlet by the
//     end of the logical instant.
//  2. The neurons that its cords lead to then fire as a wave: once each, the shallowest first, and
//     right to left. Cords from several neurons into one inlet add up.
//  3. A cord that is part of a loop takes time. All of a loop's neurons thus step together, each
//     from what the others gave before, until no input changes. A value that comes back to a
//     neuron through other objects takes that time too.
//
// Memory grows the first time that a wave takes a new way, and is then used again.
#pragma once

#include <memory>

#include "core/math/graph.h"
#include "core/networks/neuron.h"

namespace glia {

class WiredNeuron : public std::enable_shared_from_this<WiredNeuron> {
 public:
  struct Target {
    WiredNeuron* neuron;
    int inlet;
  };

  // The neuron's box in the patch.
  class Box {
   public:
    virtual const Neuron& neuron() const = 0;
    virtual std::pair<int, int> position() const = 0;
    // These two append: the neurons that its cords reach, and all those in its (sub)patch.
    virtual void findTargets(std::vector<Target>& targets) const = 0;
    virtual void findNeighbours(std::vector<WiredNeuron*>& neighbours) const = 0;
    virtual void emit(float net, float output) = 0;

    virtual double now() const = 0;
    // Calls endInstant() later in this logical instant.
    virtual void awaitEndOfInstant() = 0;
    // Calls endDelay() once a loop's cord has taken its time, and returns when that will be.
    virtual double awaitDelay() = 0;

   protected:
    ~Box() = default;
  };

  WiredNeuron(Box& box, int inputs);
  // A wave may outlast a box that is deleted while it passes.
  void detach();
  Box& box() const { return *box_; }

  void receive(int inlet, float value);
  void receive(std::span<const float> values);
  void bang();
  // Zeroes the inputs, and drops what is on its way.
  void reset();
  // The same inputs may now give another output.
  void weightsChanged() { upToDate_ = false; }

  void endInstant();
  void endDelay();

 private:
  using Pointer = std::shared_ptr<WiredNeuron>;

  struct Signal {
    Pointer sender;  // none, unless it came along a cord from a neuron
    int inlet = 0;
    float value = 0;
  };
  struct Inlet {
    std::vector<Signal> signals;  // the latest of each neuron, or else one of anything else
    int echoes = 0;               // values that Pd is about to deliver and that are already here
  };
  struct Echo {
    Pointer target;
    int inlet;
    int before;  // the inlet's count of echoes
  };
  struct Wave {
    Graph graph;
    std::vector<WiredNeuron*> found;
    std::vector<Target> targets;
    std::vector<Pointer> order;
  };

  bool accept(Signal signal, bool aroundLoop);
  bool store(Signal signal);
  void hold();
  bool isCauseOfFiring() const;
  void becomeDue();
  void awaitTurn();
  void startWave(bool alone);
  static void plan(Wave& wave, const WiredNeuron* first);
  float input(int inlet);
  void fire();

  Box* box_;
  std::vector<Inlet> inlets_;
  std::vector<Signal> delayed_;
  double delayEnds_ = -1;  // negative while nothing is delayed
  bool upToDate_ = false;  // it has fired with the weights and inputs that it has
  bool due_ = false;
  bool firing_ = false;
  float output_ = 0;
  Pointer cause_;  // the neuron whose firing made this one due; following these never circles

  Wave wave_;
  int wavesAhead_ = 0;  // that have yet to reach it
  uint64_t place_ = 0;  // in the latest wave's plan; no two plans use the same numbers
  uint64_t loop_ = 0;   // shared by the neurons of one loop
  std::vector<Target> targets_;
  std::vector<Echo> echoing_;
};

}  // namespace glia
