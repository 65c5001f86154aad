// The commands of the program. Each throws an Error to refuse.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/formats/table_file.h"
#include "core/learning/settings.h"
#include "core/math/activation.h"
#include "core/networks/network.h"
#include "core/networks/recurrent.h"
#include "tools/cli/report.h"

namespace glia::cli {

enum class TableLearner { mlp, rnn };
constexpr auto namesOf(TableLearner) { return names("mlp", "rnn"); }

// Everything that the command line can say. Only main.cpp knows how it is spelled.
struct Options {
  std::vector<std::string> data;
  std::vector<std::string> validation;
  std::string model;
  std::string output;
  TrainingSettings settings;
  TableOptions table;
  std::vector<int> hidden;
  std::optional<Activation> activation;
  std::optional<TableLearner> kind;
  std::optional<Cell> cell;
  Injury injury;
  bool scratch = false;
  bool json = false;
  int notes = 500;
  float temperature = 1;
  float memory = 0.5F;
  int copies = 0;
  bool band = false;
  bool roland = false;
  float performedShare = 0;
  std::vector<std::string> drums;
  std::string patch;
  std::vector<std::string> messages;
  int sampleRate = 48'000;
};

// The folder that holds the external, its models and its patches.
std::string libraryFolder();

bool isModelFile(const std::string& path);
Record readModel(const std::string& path);
void writeModel(const std::string& path, const Record& model);

void describeShape(const Network& network, Report& report);

// Each of these chooses by the kind of data or model.
void train(const Options& options);
Report evaluate(const Options& options);
Report inspect(const Options& options);

void render(const Options& options);

}  // namespace glia::cli
