// The defaults of backpropagation, and the explanation of a single step.
#include "core/learning/mlp_training.h"

#include <algorithm>

namespace glia {
namespace {

// A step through more links than this tells of its units only.
constexpr size_t mostLinksExplained = 4096;

MlpRecipe defaultsFor(const Mlp& network, int rows) {
  MlpRecipe recipe;
  recipe.plan.epochs = std::max(1, 2000 / ((rows + 31) / 32));
  recipe.plan.restarts = network.links() < 100 && rows <= 256 ? 8 : 0;
  recipe.plan.learnRate = 0.02F;
  return recipe;
}

Event eventOf(const char* tag, std::initializer_list<int> numbers, std::span<const float> values,
              float sign = 1) {
  Event event{tag};
  for (const int number : numbers) event.values.emplace_back(static_cast<double>(number));
  for (const float value : values) event.values.emplace_back(static_cast<double>(sign * value + 0));
  return event;
}

void explainStep(const Mlp& before, const Mlp& after, const Backpropagation& rule,
                 TrainingMonitor& monitor) {
  MlpPass pass(before);
  copy(rule.activations(0), pass.units(0));
  pass.forward(before);
  for (int layer = 0; layer <= before.depth(); ++layer) {
    monitor.tell(eventOf("activations", {layer}, pass.units(layer).row(0)));
  }
  for (int layer = before.depth(); layer >= 1; --layer) {
    monitor.tell(eventOf("deltas", {layer}, rule.deltas(layer).row(0), -1));
  }
  for (int layer = before.depth(); layer >= 1 && before.links() <= mostLinksExplained; --layer) {
    const Dense& old = before.layers[layer - 1];
    const Dense& now = after.layers[layer - 1];
    std::vector<float> changes(now.inputs() + 1);
    for (int unit = 0; unit < now.outputs(); ++unit) {
      for (int input = 0; input < now.inputs(); ++input) {
        changes[input] = now.weights[input][unit] - old.weights[input][unit];
      }
      changes.back() = now.bias[0][unit] - old.bias[0][unit];
      monitor.tell(eventOf("changes", {layer, unit + 1}, changes));
    }
  }
}

// The textbook's update: one example, and unless the user says otherwise, plain gradient descent.
TrainingResult takeStep(Mlp& network, const Table& table, const TrainingSettings& settings,
                        TrainingMonitor& monitor) {
  const size_t row = network.stepsTaken++ % table.rows();
  const Examples example(network, table.withRows({&row, 1}));
  const MlpRecipe textbook{
      .plan = TrainingPlan{.learnRate = 0.1F}.overriddenBy(settings),
      .optimizer = {settings.optimizer.value_or(OptimizerKind::sgd), settings.decay.value_or(0)}};
  const Mlp before = network;
  Backpropagation rule(network, example, textbook);
  const TrainingResult result = runTraining(rule, textbook.plan, monitor);
  if (result.updates == 0 || result.end == TrainingResult::End::diverged) return result;
  monitor.tell({"example", {static_cast<double>(row)}});
  explainStep(before, network, rule, monitor);
  return result;
}

}  // namespace

MlpRecipe recipeFor(const Mlp& network, int rows, const TrainingSettings& settings) {
  MlpRecipe recipe = defaultsFor(network, rows);
  recipe.plan = recipe.plan.overriddenBy(settings);
  recipe.optimizer.kind = settings.optimizer.value_or(recipe.optimizer.kind);
  recipe.optimizer.decay = settings.decay.value_or(recipe.optimizer.decay);
  recipe.batch = settings.batch.value_or(recipe.batch);
  recipe.dropout = settings.dropout.value_or(recipe.dropout);
  recipe.validation = settings.validation.value_or(recipe.validation);
  recipe.seed = settings.seed.value_or(1);
  return recipe;
}

TrainingResult trainMlp(Mlp& network, const Table& table, const TrainingSettings& settings,
                        TrainingMonitor& monitor) {
  const Table split = fitToTable(network, table, settings);
  network.fresh = false;
  if (settings.singleStep) return takeStep(network, split, settings, monitor);
  const Examples examples(network, split);
  const MlpRecipe recipe = recipeFor(network, examples.rows, settings);
  Backpropagation rule(network, examples, recipe);
  return runTraining(rule, recipe.plan, monitor);
}

}  // namespace glia
