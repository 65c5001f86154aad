// What pruning and growth share: they change a network's shape in rounds, and train and judge
// many candidates on the way. Worker threads.
#pragma once

#include "core/learning/examples.h"
#include "core/learning/mlp_training.h"
#include "core/learning/monitor.h"
#include "core/stopwatch.h"

namespace glia {

// As fitToTable(), but a trained network keeps its scaling, and so its answers, unless the table
// brings other columns or categories.
Table fitGently(Mlp& network, const Table& table, const TrainingSettings& settings);

// Examples to train candidates on, or to judge them by.
class Exercise {
 public:
  // The network is fitted to the table.
  Exercise(const Mlp& network, const Table& table);

  // Of `count` equal parts in an order that `seed` draws: all but one, and that one.
  std::pair<Exercise, Exercise> split(const Mlp& network, int part, int count, uint64_t seed) const;

  // The share of rows that it gets wrong or, for quantities, its root mean square error as a share
  // of the targets' deviation. A handful of 0s and 1s count as quantities, to be met closely.
  float error(const Mlp& network) const;
  // Cross-entropy or squared error, which still tells candidates apart where error() does not.
  float loss(const Mlp& network) const;

  bool hasClasses() const { return classes_; }
  int rows() const { return examples_.rows; }
  const Examples& examples() const { return examples_; }

 private:
  Table table_;
  Examples examples_;
  bool classes_;
  float variance_ = 0;  // of the encoded targets
};

// Stands between the many short trainings and the user, who sees one job. `seconds` limits the
// whole of it, `epochs` each training, and `pace` is the pause after a round.
class Rounds : public TrainingMonitor {
 public:
  Rounds(Mlp& network, const TrainingSettings& settings, TrainingMonitor& monitor);

  TrainingSettings settingsOfEach() const;
  // By backpropagation from the present weights, for the share `effort` of the usual epochs.
  void train(Mlp& candidate, const Exercise& exercise, float effort);
  // Makes it the user's network.
  void show(const Mlp& candidate);
  void advanceTo(float share) { share_ = std::max(share_, share); }
  // What follows counts as cancelled once this share of `seconds` is over.
  void allowTime(float share) { allowed_ = share; }
  // Sends the last report.
  void finish(float loss);
  Random& random() { return random_; }

  bool cancelled() override;
  bool due() override { return monitor_.due(); }
  void report(const Progress& progress) override { monitor_.report({share_, progress.loss}); }
  void tell(const Event& event) override { monitor_.tell(event); }
  void warn(const std::string& line) override;

 private:
  Mlp& network_;
  TrainingSettings settings_;
  TrainingMonitor& monitor_;
  Random random_;
  Stopwatch stopwatch_;
  float allowed_ = 1;
  float share_ = 0;
  bool warned_ = false;
};

}  // namespace glia
