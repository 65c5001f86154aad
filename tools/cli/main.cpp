// The program `glia`: how its commands and options are spelled. CLI11 is slow to compile, so
// this is the only file that includes it.
#include <CLI/CLI.hpp>

#include <filesystem>

#include "tools/cli/commands.h"
#include "tools/cli/music_commands.h"
#include "tools/cli/shape_commands.h"
#include "tools/cli/table_commands.h"

namespace glia::cli {
namespace {

CLI::Range atLeast(int low) { return {low, std::numeric_limits<int>::max()}; }

const CLI::Range positive(1e-9, 1e9);

template <typename Enum>
void addChoice(CLI::App& command, const std::string& flag, std::optional<Enum>& choice,
               const std::string& help) {
  command.add_option_function<std::string>(
      flag, [&](const std::string& word) { choice = fromName<Enum>(word); }, help);
}

// Checked at once, or a slip in the path would cost all the training.
void addModelOutput(CLI::App& command, Options& options) {
  const auto problemWith = [](const std::string& path) {
    const bool found = std::filesystem::is_directory(std::filesystem::absolute(path).parent_path());
    return found ? "" : path + ": there is no such folder";
  };
  command.add_option("-o,--output", options.output, "The .glia file to write")
      ->required()
      ->check(problemWith);
}

void addSeed(CLI::App& command, Options& options) {
  command.add_option("--seed", options.settings.seed, "Fix the random numbers")->check(atLeast(0));
}

void addSettings(CLI::App& command, Options& options) {
  TrainingSettings& settings = options.settings;
  const CLI::Range share(0.0, 0.99);
  addSeed(command, options);
  command.add_option("--seconds", settings.seconds, "Stop after this long")->check(positive);
  command.add_option("--epochs", settings.epochs, "Stop after this many passes")->check(atLeast(1));
  command.add_option("--learnrate", settings.learnRate, "The size of each update")->check(positive);
  command.add_option("--batch", settings.batch, "Examples in each update")->check(atLeast(1));
  addChoice(command, "--optimizer", settings.optimizer, "sgd, momentum, rmsprop or adam");
  command.add_option("--decay", settings.decay, "Pull weights towards zero")
      ->check(CLI::Range(0.0, 100.0));
  command.add_option("--dropout", settings.dropout, "Share of hidden units to silence")
      ->check(share);
  command.add_option("--validation", settings.validation, "Share of examples to hold back")
      ->check(share);
  command.add_option("--patience", settings.patience, "Epochs to go on without gain, 0 for all")
      ->check(atLeast(0));
  command.add_option("--restarts", settings.restarts, "Tries from new weights when stuck")
      ->check(atLeast(0));
  command.add_option("--scaling", settings.scaling, "0 leaves the columns unscaled");
  addChoice(command, "--task", settings.task, "auto, classify or regress");
}

void addTableOptions(CLI::App& command, TableOptions& table) {
  auto& group = *command.add_option_group("Tables");
  const auto addNames = [&](const char* flag, std::vector<std::string>& names, const char* help) {
    group.add_option(flag, names, help)->delimiter(',')->allow_extra_args(false);
  };
  addNames("--inputs", table.choice.inputs, "The columns to take as inputs, as a,b,c");
  addNames("--targets", table.choice.targets, "The columns to take as targets (the last)");
  addNames("--categories", table.categories, "Columns of classes, even if they hold numbers");
  group.add_option("--header", table.header, "1 if there is a row of names, 0 if not");
  group.add_option_function<std::string>(
      "--decimal", [&](const std::string& word) { table.decimal = fromName<Decimal>(word); },
      "What marks a fraction: point or comma");
  group
      .add_option_function<std::vector<int>>(
          "--size",
          [&](const std::vector<int>& size) {
            table.imageWidth = size[0], table.imageHeight = size[1];
          },
          "The width and height to bring images to")
      ->expected(2)
      ->check(CLI::Range(1, 1000));
}

void addPredict(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("predict", "Answer each row of a table, as CSV");
  command.add_option("model", options.model, "A .glia file")->required();
  command.add_option("data", options.data, "The table")->required()->expected(1);
  command.add_option("-o,--output", options.output, "The file to write (standard output)");
  addTableOptions(command, options.table);
  command.callback([&] { predict(options); });
}

void addLayers(CLI::App& command, Options& options) {
  command.add_option("--hidden", options.hidden, "The sizes of the hidden layers, as 32,32")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(atLeast(0));
  addChoice(command, "--activation", options.activation, "tanh, sigmoid, relu, linear or step");
}

void addTrain(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("train", "Train a music model on MIDI, or an MLP on a table");
  command.add_option("data", options.data, "Files or folders")->required();
  addModelOutput(command, options);
  command.add_option("--valid", options.validation, "Data that judges when to stop");
  auto* scratch = command.add_flag("--scratch", options.scratch, "Ignore the shipped weights");
  command.add_option("--from", options.model, "A music model to go on from")->excludes(scratch);
  addSettings(command, options);
  addChoice(command, "--kind", options.kind, "What learns a table: mlp, or rnn for rows in order");
  addChoice(command, "--cell", options.cell, "Of an rnn: elman, jordan, gru or lstm");
  addLayers(command, options);
  addTableOptions(command, options.table);
  command.callback([&] { train(options); });
}

void addMemory(CLI::App& command, Options& options) {
  command.add_option("--memory", options.memory, "Music: trust in the piece so far (0.5)")
      ->check(CLI::Range(0.0, 1.0));
}

void addEval(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("eval", "Score a model on data");
  command.add_option("model", options.model, "A .glia file")->required();
  command.add_option("data", options.data, "Files or folders")->required();
  command.add_flag("--json", options.json, "Print JSON");
  addMemory(command, options);
  command
      .add_option("--damage", options.injury.damage, "Tables: cut this share of the links first")
      ->check(CLI::Range(0.0, 1.0));
  command.add_option("--noise", options.injury.noise, "Tables: disturb every weight first")
      ->check(CLI::Range(0.0, 1000.0));
  addSeed(command, options);
  addTableOptions(command, options.table);
  command.callback([&] { evaluate(options).print(options.json); });
}

void addGenerate(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("generate", "Write a new piece with a music model");
  command.add_option("model", options.model, "A .glia file")->required();
  command.add_option("-o,--output", options.output, "The MIDI file to write")->required();
  command.add_option("--notes", options.notes, "Its length (500)")->check(CLI::Range(1, 5'000'000));
  command.add_option("--temperature", options.temperature, "Lower is tamer (1)")
      ->check(CLI::Range(0.0, 10.0));
  addMemory(command, options);
  addSeed(command, options);
  command.callback([&] { generate(options); });
}

void addArrange(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("arrange", "Recast scores in other textures, to train on");
  command.add_option("data", options.data, "MIDI files or folders")->required();
  command.add_option("-o,--output", options.output, "A new folder to fill")->required();
  command.add_option("--copies", options.copies, "Arrangements of each piece (0)")
      ->check(CLI::Range(0, 1000));
  command.add_option("--performed", options.performedShare, "Share of them with human timing (0)")
      ->check(CLI::Range(0.0, 1.0));
  command.add_flag("--band", options.band, "Only as melody, bass, chords and drums");
  command.add_flag("--roland", options.roland, "Move a Roland kit's own notes to General MIDI");
  command.add_option("--drums", options.drums, "Drum pieces that may join them");
  addSeed(command, options);
  command.callback([&] { arrange(options); });
}

void addInspect(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("inspect", "Describe a MIDI file, a table or a model");
  command.add_option("file", options.data, "The file")->required()->expected(1);
  command.add_flag("--json", options.json, "Print JSON");
  addTableOptions(command, options.table);
  command.callback([&] { inspect(options).print(options.json); });
}

CLI::App& addReshaping(CLI::App& app, const char* name, const char* help, Options& options) {
  auto& command = *app.add_subcommand(name, help);
  command.add_option("files", options.data, "A .glia file to start from, if any, and tables")
      ->required();
  addModelOutput(command, options);
  command.add_flag("--json", options.json, "Print JSON");
  addSettings(command, options);
  addLayers(command, options);
  addTableOptions(command, options.table);
  return command;
}

void addPrune(CLI::App& app, Options& options, PruningOptions& pruning) {
  auto& command =
      addReshaping(app, "prune", "Shrink an MLP, as far as its accuracy holds", options);
  command.add_option_function<std::string>(
      "--method", [&](const std::string& word) { pruning.method = fromName<PruningMethod>(word); },
      "obd, obs or magnitude");
  auto* links =
      command.add_option("--links", pruning.links, "Prune to this size")->check(atLeast(1));
  auto* keep = command.add_option("--keep", pruning.keep, "Prune to this share of the links")
                   ->check(CLI::Range(1e-9, 1.0))
                   ->excludes(links);
  command.add_option("--tolerance", pruning.tolerance, "Prune until the error has risen by this")
      ->check(CLI::Range(0.0, 1.0))
      ->excludes(links, keep);
  command.add_option("--retrain", pruning.retrains, "0 does not train again after each cut");
  command.callback([&] { pruneModel(options, pruning).print(options.json); });
}

void addGrow(CLI::App& app, Options& options, GrowthOptions& growth) {
  auto& command = addReshaping(app, "grow", "Grow an MLP to the size that a table needs", options);
  command.add_option_function<std::string>(
      "--method", [&](const std::string& word) { growth.method = fromName<GrowthMethod>(word); },
      "auto, tiling or units");
  command.add_option("--limit", growth.limit, "Stop at this many units")
      ->check(CLI::Range(1, maxGrownUnits));
  command.callback([&] { growModel(options, growth).print(options.json); });
}

void addRules(CLI::App& app, Options& options, RuleOptions& rules) {
  auto& command = *app.add_subcommand("rules", "Describe an MLP or a perceptron by rules");
  command.add_option("model", options.model, "A .glia file")->required();
  command.add_option("data", options.data, "Tables of typical inputs")->required();
  command.add_option("-o,--output", options.output, "Also write them, as .pd, .txt or .glia");
  command.add_option("--limit", rules.limit, "No more rules than this (32)")
      ->check(CLI::Range(1, maxRules));
  command.add_option("--seed", rules.seed, "Fix the random numbers")->check(atLeast(0));
  command.add_flag("--json", options.json, "Print JSON");
  addTableOptions(command, options.table);
  command.callback([&] { findRules(options, rules); });
}

void addPatch(CLI::App& app, Options& options) {
  auto& command =
      *app.add_subcommand("patch", "Write a small network, or rules, as an abstraction");
  command.add_option("model", options.model, "A .glia file")->required();
  command.add_option("-o,--output", options.output, "The .pd file to write")->required();
  command.callback([&] { writePatch(options); });
}

void addRender(CLI::App& app, Options& options) {
  auto& command = *app.add_subcommand("render", "Run a patch through libpd, faster than real time");
  command.add_option("patch", options.patch, "A .pd file")->required();
  command.add_option("-o,--output", options.output, "The WAV file to write")->required();
  command.add_option("--seconds", options.settings.seconds, "Its length (10)")->check(positive);
  command.add_option("--rate", options.sampleRate, "Its sample rate (48000)")
      ->check(CLI::Range(8'000, 384'000));
  command.add_option("--send", options.messages, "A receiver and a message for it, sent first")
      ->allow_extra_args(false);
  command.callback([&] { render(options); });
}

int run(int count, char** words) {
  CLI::App app("Neural networks for Pure Data, from the command line", "glia");
  app.set_version_flag("--version", GLIA_VERSION);
  app.require_subcommand(1);
  Options options;
  addTrain(app, options);
  addEval(app, options);
  addGenerate(app, options);
  addPredict(app, options);
  addArrange(app, options);
  PruningOptions pruning;
  addPrune(app, options, pruning);
  GrowthOptions growth;
  addGrow(app, options, growth);
  RuleOptions rules;
  addRules(app, options, rules);
  addPatch(app, options);
  addInspect(app, options);
  addRender(app, options);
  try {
    app.parse(count, words);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& failure) {
    warn(failure.what() + std::string(" (see glia --help)"));
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace glia::cli

int main(int count, char** words) {
  try {
    return glia::cli::run(count, words);
  } catch (const std::exception& failure) {
    glia::cli::warn(failure.what());
    return 1;
  }
}
