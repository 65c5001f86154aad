// The commands that choose by the kind of data or model, and what all commands share.
#include "tools/cli/commands.h"

#include <filesystem>
#include <fstream>

#include "core/formats/file.h"
#include "core/formats/midi_folder.h"
#include "core/formats/model_file.h"
#include "core/music/music_model.h"
#include "core/networks/boltzmann.h"
#include "core/networks/circuit.h"
#include "core/networks/hopfield.h"
#include "core/networks/rnn.h"
#include "tools/cli/music_commands.h"
#include "tools/cli/rnn_commands.h"
#include "tools/cli/shape_commands.h"
#include "tools/cli/table_commands.h"

namespace glia::cli {

bool isModelFile(const std::string& path) {
  std::string start(4, ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), 4);
  return extensionOf(path) == ".glia" || (start == "GLIA" && extensionOf(path) != ".csv");
}

std::string libraryFolder() {
  const auto prefix = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  // Where `cmake --install` puts it, for all users and for one.
  for (const char* installed : {"lib/pd-externals/glia", "lib/pd/extra/glia"}) {
    if (std::filesystem::exists(prefix / installed)) return prefix / installed;
  }
  return prefix / "glia";
}

Record readModel(const std::string& path) { return parseFile(path, decodeRecord); }

void writeModel(const std::string& path, const Record& model) {
  writeFile(path, encodeRecord(model));
}

void train(const Options& options) {
  if (options.kind == TableLearner::rnn || options.cell) return trainOnSequences(options);
  if (holdsMidi(options.data.front())) return trainOnMidi(options);
  trainOnTable(options);
}

Report evaluate(const Options& options) {
  const Record model = readModel(options.model);
  if (model.text("kind") == MusicModel::kindName) return evaluateMusic(model, options);
  if (isFeedForward(model)) return evaluateOnTable(model, options);
  if (model.text("kind") == RuleSet::kindName) return evaluateRules(model, options);
  throw Error("{}: a {} model has no score", options.model, model.text("kind"));
}

void describeShape(const Network& network, Report& report) {
  const std::vector<int> sizes = network.layerSizes();
  report.set("layers", std::vector<double>(sizes.begin(), sizes.end()));
  report.set("links", static_cast<double>(network.links()));
}

// The kinds that are made of single units.
static void describeUnits(const Record& model, Report& report) {
  const std::string& kind = model.text("kind");
  if (kind == Circuit::kindName) describeShape(Circuit(model.record("network")), report);
  if (kind == Hopfield::kindName) {
    const Hopfield network(model.record("network"));
    describeShape(network, report);
    report.set("memories", network.memoryCount());
  }
  if (kind == Boltzmann::kindName) {
    const Boltzmann machine(model.record("network"));
    describeShape(machine, report);
    report.set("restricted", machine.restricted());
  }
}

Report inspect(const Options& options) {
  const std::string& path = options.data.front();
  if (isMidiPath(path)) return inspectMidi(path);
  if (!isModelFile(path)) return inspectTable(path, options.table);
  const Record model = readModel(path);
  Report report;
  report.set("kind", model.text("kind"));
  if (model.text("kind") == MusicModel::kindName) describeMusicModel(model, report);
  if (model.text("kind") == Rnn::kindName) describeRnn(model, report);
  if (isFeedForward(model)) describeFeedForward(model, report);
  describeUnits(model, report);
  if (model.text("kind") == RuleSet::kindName) describeRules(model, report);
  return report;
}

}  // namespace glia::cli
