// Trains the networks that lessons 14 and 18 ship with, and scores them on examples held out.
#include <cstdio>

#include "core/denormals.h"
#include "core/formats/file.h"
#include "core/formats/model_file.h"
#include "core/formats/table_file.h"
#include "core/learning/mlp_training.h"
#include "core/learning/scoring.h"
#include "tools/lessons/lesson_models.h"

namespace glia {
namespace {

constexpr const char* usage =
    "usage: glia_lesson_models digits <digits-train.csv> <digits-test.csv> <out.glia>\n"
    "       glia_lesson_models cmudict <cmudict.dict> <out.glia>\n"
    "       glia_lesson_models nettalk <nettalk.data>";

Mlp trained(const Table& table, std::vector<int> sizes, const TrainingSettings& settings) {
  sizes.insert(sizes.begin(), Encoding(table, 0, table.inputs(), {}).units());
  sizes.push_back(Encoding(table, table.inputs(), 1, {}).units());
  Random random;
  Mlp network(sizes, Activation::relu, random);
  TrainingMonitor unwatched;
  trainMlp(network, table, settings, unwatched);
  return network;
}

void report(const Mlp& network, const Table& heldOut, std::string_view what) {
  const double share = evaluate(network, heldOut).accuracy.value_or(0);
  std::puts(formatted("{:.2f}% of {} held-out {}", 100 * share, heldOut.rows(), what).c_str());
}

void save(const Mlp& network, const std::string& path) {
  writeFile(path, encodeRecord(modelRecord(network, {})));
}

// Holds out every tenth word. A dictionary lists "of" as often as "oaf", but it is the common
// words that break the rules: with `emphasis`, those are always taught, and so many times over.
Mlp learnToPronounce(const std::vector<AlignedWord>& words, TrainingSettings settings,
                     int emphasis = 0) {
  std::vector<AlignedWord> taught;
  std::vector<AlignedWord> heldOut;
  for (size_t at = 0; at < words.size(); ++at) {
    if (emphasis > 0 && isCommonWord(words[at].letters)) {
      taught.insert(taught.end(), emphasis, words[at]);
    } else {
      (at % 10 == 9 ? heldOut : taught).push_back(words[at]);
    }
  }
  settings.learnRate = 0.004F;
  settings.batch = 256;
  Mlp network = trained(letterWindows(taught), {320, 192}, settings);
  report(network, letterWindows(heldOut), "letters");
  return network;
}

void run(const std::vector<std::string>& words) {
  const auto asks = [&](std::string_view command, size_t paths) {
    return words.size() == paths + 1 && words[0] == command;
  };
  if (asks("digits", 3)) {
    const Mlp network = trained(redrawnDigits(readTable(words[1]).table, 30), {128, 64},
                                {.epochs = 12, .decay = 0.05F, .dropout = 0.1F});
    report(network, redrawnDigits(readTable(words[2]).table, 0), "digits");
    save(network, words[3]);
  } else if (asks("cmudict", 2)) {
    const TrainingSettings settings{.epochs = 8, .decay = 0.05F, .dropout = 0.05F};
    save(learnToPronounce(alignCmudict(readFile(words[1])), settings, 40), words[2]);
  } else if (asks("nettalk", 1)) {
    // A sixth as many words want more passes, and more guard against learning by heart.
    learnToPronounce(parseNettalk(readFile(words[1])),
                     {.epochs = 16, .decay = 0.1F, .dropout = 0.2F});
  } else {
    throw Error("{}", usage);
  }
}

}  // namespace
}  // namespace glia

int main(int count, char** words) {
  try {
    const glia::FlushDenormals flush;
    glia::run({words + 1, words + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
