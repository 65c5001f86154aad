// The defaults of backpropagation, and the explanation of a single step.
#include "core/learning/mlp_training.h"

#include <algorithm>
#include <utility>

namespace glia {
namespace {

// A step through more links than this tells of its units only.
constexpr size_t mostLinksExplained = 4096;

// Enough updates for a small table and enough passes for a large one, within a budget of work.
int epochsFor(const Mlp& network, int rows, int batch) {
  const double updates = network.inputs.units() >= manyInputs ? 20'000 : 7'000;
  const double work = static_cast<double>(network.links() + 1) * rows;  // of one epoch
  const double wanted = std::min({updates / std::ceil(1.0 * rows / batch), 1.5e10 / work, 2000.0});
  return static_cast<int>(std::max(wanted, std::clamp(2e11 / work, 2.0, 20.0)));
}

// An update moves a unit's net sum by the rate times the number of its inputs.
float rateFor(const Mlp& network, OptimizerKind optimizer) {
  const std::vector<int> sizes = network.layerSizes();
  const auto widest = static_cast<float>(*std::max_element(sizes.begin(), sizes.end() - 1));
  const float summed = network.classifies() ? 1 : static_cast<float>(sizes.back());
  const float plain = std::min(0.2F, (network.classifies() ? 24 : 2) / widest) / std::sqrt(summed);
  const float adaptive = std::min(sizes[0] >= manyInputs ? 0.005F : 0.015F, 1.2F / widest);
  return optimizer == OptimizerKind::sgd        ? plain
         : optimizer == OptimizerKind::momentum ? plain / 3
         : optimizer == OptimizerKind::rmsprop  ? adaptive / 2
                                                : adaptive;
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
  const bool wide = network.inputs.units() >= manyInputs;
  const bool classes = network.classifies();
  const bool small = network.links() <= 100 && rows <= 256;
  // A network that has had only a few epochs is not stuck, but unfinished.
  const bool patient = !settings.epochs || *settings.epochs >= 500;
  MlpRecipe recipe;
  recipe.batch = settings.batch.value_or(rows > 10'000 ? 64 : 32);
  recipe.optimizer.kind = settings.optimizer.value_or(OptimizerKind::adam);
  recipe.optimizer.beta2 = wide ? 0.999F : 0.99F;
  recipe.plan = TrainingPlan{.epochs = epochsFor(network, rows, recipe.batch),
                             .learnRate = rateFor(network, recipe.optimizer.kind),
                             .restarts = small && patient ? 8 : 0}
                    .overriddenBy(settings);

  // Against learning by heart, unless the user has taken that in hand. A handful of examples is
  // there to be met exactly.
  const bool guarded = rows > handfulOfExamples && !settings.decay && !settings.dropout;
  const bool adam = recipe.optimizer.kind == OptimizerKind::adam;
  recipe.optimizer.decay = settings.decay.value_or(!guarded || !adam ? 0 : classes ? 0.05F : 0.02F);
  recipe.jitterLoss = guarded && classes ? 0.01F : 0;
  recipe.dropout = settings.dropout.value_or(0);
  const bool watched =
      rows > handfulOfExamples && (recipe.plan.patience > 0 || (!classes && rows >= 500));
  recipe.validation = settings.validation.value_or(watched ? 0.1F : 0);
  recipe.seed = settings.seed.value_or(1);
  return recipe;
}

TrainingResult trainMlp(Mlp& network, const Table& table, const TrainingSettings& settings,
                        TrainingMonitor& monitor, const Table& validation) {
  Table split = fitToTable(network, table, settings);
  const bool retraining = !std::exchange(network.fresh, false);
  if (settings.singleStep) return takeStep(network, split, settings, monitor);
  MlpRecipe recipe = recipeFor(network, static_cast<int>(split.rows()), settings);
  recipe.heldOut = static_cast<int>(validation.rows());
  // With fewer images than pixels, a network cannot find out that a nudged face is the same face.
  const bool fewImages =
      network.inputs.numeric() && split.rows() < static_cast<size_t>(split.inputs());
  if (fewImages && recipe.jitterLoss > 0) recipe.imageWidth = split.imageWidth();
  // A mapping that is being played must not lurch through half-trained states.
  recipe.plan.publishes = !retraining || network.classifies() || recipe.plan.pace > 0;
  split.append(validation);
  const Examples examples(network, split);
  Backpropagation rule(network, examples, recipe);
  return runTraining(rule, recipe.plan, monitor);
}

}  // namespace glia
