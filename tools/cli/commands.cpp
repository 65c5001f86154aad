// The commands that choose by the kind of data or model, and what all commands share.
#include "tools/cli/commands.h"

#include <filesystem>

#include "core/formats/file.h"
#include "core/formats/midi_folder.h"
#include "core/formats/model_file.h"
#include "tools/cli/music_commands.h"

namespace glia::cli {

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
  if (holdsMidi(options.data.front())) return trainOnMidi(options);
  throw Error("{}: neither MIDI nor a table", options.data.front());
}

Report evaluate(const Options& options) {
  const Record model = readModel(options.model);
  if (model.text("kind") == "music") return evaluateMusic(model, options);
  throw Error("{}: a {} model has no score", options.model, model.text("kind"));
}

Report inspect(const std::string& path) {
  if (isMidiPath(path)) return inspectMidi(path);
  const Record model = readModel(path);
  Report report;
  report.set("kind", model.text("kind"));
  if (model.text("kind") == "music") describeMusicModel(model, report);
  return report;
}

}  // namespace glia::cli
