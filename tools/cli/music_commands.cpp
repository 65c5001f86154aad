// train, eval, generate and inspect, for music.
#include "tools/cli/music_commands.h"

#include <algorithm>

#include "core/formats/file.h"
#include "core/formats/midi_folder.h"
#include "core/formats/model_file.h"
#include "core/music/composing.h"
#include "core/music/music_training.h"
#include "tools/cli/progress_bar.h"

namespace glia::cli {
namespace {

MusicModel startingModel(const Options& options) {
  if (!options.model.empty()) return *readNetwork<MusicModel>(options.model);
  if (!options.scratch) {
    try {
      return *readNetwork<MusicModel>(libraryFolder() + "/models/general.glia");
    } catch (const Error& error) {
      warn(formatted("{}; starting from scratch", error.what()));
    }
  }
  return MusicModel(options.settings.seed.value_or(1));
}

}  // namespace

bool holdsMidi(const std::string& path) {
  if (!isFolder(path)) return isMidiPath(path);
  const std::vector<std::string> files = filesBelow(path);
  return std::any_of(files.begin(), files.end(), isMidiPath);
}

Corpus readCorpus(const std::vector<std::string>& paths) {
  Corpus corpus;
  for (const std::string& path : paths) {
    const MidiReading reading = readMidi(path);
    for (const std::string& problem : reading.problems) warn(problem);
    corpus.add(reading.corpus);
  }
  return corpus;
}

void trainOnMidi(const Options& options) {
  MusicModel model = startingModel(options);
  const Corpus corpus = readCorpus(options.data);
  const Corpus validation = readCorpus(options.validation);
  {
    ProgressBar bar;
    trainMusic(model, corpus, options.settings, bar, validation);
  }
  writeModel(options.output, modelRecord(model, options.settings));
}

Report evaluateMusic(const Record& model, const Options& options) {
  const Corpus corpus = readCorpus(options.data);
  const Surprise surprise =
      glia::evaluate(*networkIn<MusicModel>(model), corpus, {.memory = options.memory});
  Report report;
  report.set("notes", static_cast<double>(corpus.noteCount()));
  report.set("nll/time", surprise.time);
  report.set("nll/pitch", surprise.pitch);
  report.set("nll/duration", surprise.duration);
  report.set("nll/velocity", surprise.velocity);
  report.set("nll/part", surprise.part);
  return report;
}

void generate(const Options& options) {
  const Steering steering{.pitchTemperature = options.temperature,
                          .rhythmTemperature = options.temperature,
                          .memory = options.memory};
  const Piece piece = compose(*readNetwork<MusicModel>(options.model), options.notes,
                              options.settings.seed.value_or(1), steering);
  writeFile(options.output, encodeMidi(piece));
}

Report inspectMidi(const std::string& path) {
  const DecodedMidi decoded =
      parseFile(path, [](std::string_view bytes) { return decodeMidi(bytes); }, maxMidiFileBytes);
  if (!decoded.damage.empty()) warn(path + ": " + decoded.damage);
  std::vector<std::vector<double>> notes;
  notes.reserve(decoded.piece.notes.size());
  for (const Note& note : decoded.piece.notes) {
    notes.push_back(
        {note.second, note.seconds, 1.0 * note.pitch, 1.0 * note.velocity, note.channel + 1.0});
  }
  Report report;
  report.set("seconds", decoded.piece.seconds);
  report.set("notes", notes);
  return report;
}

void describeMusicModel(const Record& model, Report& report) {
  const MusicModel music = *networkIn<MusicModel>(model);

  std::vector<double> channels;
  for (int channel = 0; channel < channelCount; ++channel) {
    if ((music.style.parts >> channel & 1) != 0) channels.push_back(channel + 1);
  }
  describeShape(music, report);
  report.set("tempo", music.style.tempo);
  report.set("metre", formatted("{}/{}", music.style.metre.count, music.style.metre.unit));
  report.set("channels", channels);
}

}  // namespace glia::cli
