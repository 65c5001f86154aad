// How a learning rule talks to whoever started it: Pd's job protocol, the progress bar or a test.
// Called on the training thread. The base class watches nothing.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/networks/network.h"

namespace glia {

// A status message such as `update 0.2 0.4`. Words become Pd symbols, which are never freed, so
// they must come from a bounded set.
struct Event {
  std::string tag;
  std::vector<std::variant<double, std::string>> values;
};

struct Progress {
  float share = 0;  // 0..1
  float loss = 0;
  std::optional<float> validationLoss;
};

class TrainingMonitor {
 public:
  virtual ~TrainingMonitor() = default;

  // Cheap. Once true, the rule returns soon, leaving the best weights so far.
  virtual bool cancelled() { return false; }
  // Cheap. True about 20 times a second: the rule then calls report() and publish().
  virtual bool due() { return false; }
  virtual void report(const Progress& /*progress*/) {}
  // Offers weights to answer with meanwhile. They are copied.
  virtual void publish(const Network& /*network*/) {}
  virtual void tell(const Event& /*event*/) {}
  // Something the user should read although training goes on, as one line.
  virtual void warn(const std::string& /*line*/) {}
  // For `pace`. Returns early when cancelled.
  virtual void pause(float /*milliseconds*/) {}
};

}  // namespace glia
