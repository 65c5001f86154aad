// The program's commands for MIDI files and music models.
#pragma once

#include "core/data/corpus.h"
#include "tools/cli/commands.h"

namespace glia::cli {

// A MIDI file, or a folder with one anywhere in it.
bool holdsMidi(const std::string& path);
// Warns of each file that it leaves out.
Corpus readCorpus(const std::vector<std::string>& paths);

void trainOnMidi(const Options& options);
Report evaluateMusic(const Record& model, const Options& options);
void generate(const Options& options);
void arrange(const Options& options);
Report inspectMidi(const std::string& path);
void describeMusicModel(const Record& model, Report& report);

}  // namespace glia::cli
