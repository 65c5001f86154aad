// Pruning, growth, rules and written patches from the command line.
#include "tools/cli/shape_commands.h"

#include <cstdio>

#include "core/formats/file.h"
#include "core/formats/model_file.h"
#include "core/formats/patch_file.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/table_commands.h"

namespace glia::cli {
namespace {

// Keeps the numbers of what a procedure tells.
class Chronicle : public ProgressBar {
 public:
  void tell(const Event& event) override { events_.push_back(event); }

  std::vector<std::vector<double>> numbersOf(std::string_view tag) const {
    std::vector<std::vector<double>> rows;
    for (const Event& event : events_) {
      if (event.tag != tag) continue;
      std::vector<double>& row = rows.emplace_back();
      for (const auto& value : event.values) {
        if (const auto* number = std::get_if<double>(&value)) row.push_back(*number);
      }
    }
    return rows;
  }

 private:
  std::vector<Event> events_;
};

// `tag` is the event whose numbers the report lists, in the plural.
Report reshape(const Options& options, const std::string& tag, auto&& procedure) {
  std::vector<std::string> files = options.data;
  std::unique_ptr<Mlp> network;
  Record model;
  TrainingSettings stored;
  if (isModelFile(files.front())) {
    if (files.size() < 2) throw Error("{}: a table must follow the model", files.front());
    if (!options.hidden.empty() || options.activation) {
      throw Error("{}: a model has its layers already", files.front());
    }
    model = readModel(files.front());
    network = feedForwardOf(model);
    stored = TrainingSettings::restore(model.record("settings"));
    files.erase(files.begin());
  }
  const Table table = readTables(files, options.table, network.get());
  if (!network) network = std::make_unique<Mlp>(newMlp(table, options));
  const TrainingSettings settings = stored.overriddenBy(options.settings);
  Chronicle chronicle;
  procedure(*network, table, settings, chronicle);

  Record result = modelRecord(*network, settings);
  if (model.has("options")) result.setRecord("options", model.record("options"));
  writeModel(options.output, result);
  Report report = reportOf(glia::evaluate(*network, table));
  describeFeedForward(result, report);
  if (options.json) report.set(tag + "s", chronicle.numbersOf(tag));
  return report;
}

std::vector<std::string> linesOf(const RuleSet& rules) {
  std::vector<std::string> lines;
  lines.reserve(rules.rules.size());
  for (const Rule& rule : rules.rules) lines.push_back(rules.lineOf(rule));
  return lines;
}

Table readLike(const Encoding& inputs, const Encoding& targets, const Options& options) {
  TableOptions reading = options.table;
  reading.arrangeLike(inputs, targets);
  return readTables(options.data, reading);
}

}  // namespace

Report pruneModel(const Options& options, const PruningOptions& pruning) {
  return reshape(options, "round",
                 [&](Mlp& network, const Table& table, auto& settings, auto& monitor) {
                   prune(network, table, pruning, settings, monitor);
                 });
}

Report growModel(const Options& options, const GrowthOptions& growth) {
  return reshape(options, "unit",
                 [&](Mlp& network, const Table& table, auto& settings, auto& monitor) {
                   grow(network, table, growth, settings, monitor);
                 });
}

void findRules(const Options& options, const RuleOptions& limits) {
  const auto network = feedForwardOf(readModel(options.model));
  RuleSet rules;
  const Table table = readLike(network->inputs, {}, options);
  {
    ProgressBar bar;
    rules = extractRules(*network, table, limits, bar);
  }
  if (!options.output.empty()) writeRules(options.output, rules);
  Report report;
  if (options.json) {
    report.set("rules", linesOf(rules));
  } else {
    for (const std::string& line : linesOf(rules)) std::puts(line.c_str());
  }
  report.set("fidelity", rules.fidelity);
  report.print(options.json);
}

Report evaluateRules(const Record& model, const Options& options) {
  if (options.injury.any()) throw Error("{}: rules have no links to damage", options.model);
  const RuleSet rules(networkOf(model, RuleSet::kindName));
  return reportOf(glia::evaluate(rules, readLike(rules.inputs, rules.targets, options)));
}

void describeRules(const Record& model, Report& report) {
  const RuleSet rules(networkOf(model, RuleSet::kindName));
  report.set("rules", linesOf(rules));
  report.set("fidelity", rules.fidelity);
}

void writePatch(const Options& options) {
  const Record model = readModel(options.model);
  if (model.text("kind") == RuleSet::kindName) {
    return writeFile(options.output, patchOf(RuleSet(networkOf(model, RuleSet::kindName))));
  }
  const Record playing = model.has("options") ? model.record("options") : Record();
  writeFile(options.output, patchOf(*feedForwardOf(model), playing));
}

}  // namespace glia::cli
