// Pronunciation as a table, after Sejnowski and Rosenberg 1987, with letters aligned to phonemes
// by expectation maximisation.
#include <algorithm>
#include <array>
#include <map>
#include <sstream>

#include "core/text.h"
#include "tools/lessons/lesson_models.h"

namespace glia {
namespace {

constexpr int neighbours = 5;  // on each side of a letter
constexpr int mostPhonemesOfLetter = 2;
constexpr int alignmentRounds = 8;
// Rarer sounds belong to abbreviations and foreign names, or are slips of the alignment.
constexpr int fewestUsesOfSound = 120;

constexpr std::string_view commonWords =
    " a about after again against all also always am an and another answer any are as at be "
    "beautiful because been before being both build busy but buy by call can come computer could "
    "country data day did do does done door down each early earth eight enough even ever every "
    "eye father find first five for four friend from get girl give go goes gone good great had "
    "half has have he head hear heard heart hello her here him his hour house how i if in into is "
    "it its key know language laugh learn like listen little look love machine make many me mind "
    "money more most mother move much music my name network neural neuron new nine no none not "
    "nothing now of off often oh old on once one only or other our out over own people piano "
    "please pretty pull pure put rhythm said say says school see seven she should six so some "
    "son sound speak sure talk ten than thank that the their them then there these they thing "
    "think this those though thought three through time to today together too two up us use very "
    "voice walk want was water way we well were what when where which who whole whose why will "
    "with woman women word work world would year yes you young your zero ";

std::istringstream streamOf(std::string_view text) { return std::istringstream{std::string(text)}; }

bool isPlain(const std::string& word) {
  return !word.empty() && word.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
}

// An entry, with every run of phonemes that one letter could make numbered as a sound.
struct Entry {
  std::string letters;
  std::vector<std::string> phonemes;
  std::vector<std::array<int, mostPhonemesOfLetter + 1>> runs;  // [first phoneme][length]
};

std::string soundOf(const Entry& entry, size_t first, size_t length) {
  std::string sound = length == 0 ? "-" : entry.phonemes[first];
  for (size_t at = 1; at < length; ++at) sound += "/" + entry.phonemes[first + at];
  return sound;
}

// Takes the first pronunciation of each plain word. A vowel is stressed (1) or not (0).
std::vector<Entry> parseEntries(std::string_view dictionary, Vocabulary& sounds) {
  std::vector<Entry> entries;
  auto lines = streamOf(dictionary);
  for (std::string line; std::getline(lines, line);) {
    std::replace(line.begin(), line.end(), '2', '1');
    auto words = streamOf(line.substr(0, line.find('#')));
    Entry entry;
    words >> entry.letters;
    for (std::string phoneme; words >> phoneme;) entry.phonemes.push_back(phoneme);
    const size_t count = entry.phonemes.size();
    if (!isPlain(entry.letters) || count > mostPhonemesOfLetter * entry.letters.size()) continue;
    entry.runs.resize(count + 1);
    for (size_t first = 0; first <= count; ++first) {
      for (size_t length = 0; length <= mostPhonemesOfLetter && first + length <= count; ++length) {
        std::string sound = soundOf(entry, first, length);
        std::erase_if(sound, [](char mark) { return mark == '0' || mark == '1'; });
        entry.runs[first][length] = sounds.add(sound);
      }
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

// How often each letter makes each sound.
using SoundCounts = std::array<std::vector<double>, 26>;

// All the ways to share out the phonemes of an entry among its letters.
class Lattice {
 public:
  Lattice(const Entry& entry, const SoundCounts& counts) : entry_(entry) {
    for (size_t letter = 0; letter < entry.letters.size(); ++letter) {
      for (size_t first = 0; first < width(); ++first) {
        for (size_t length = 0; length <= mostPhonemesOfLetter && first + length < width();
             ++length) {
          const double weight = counts[entry.letters[letter] - 'a'][entry.runs[first][length]];
          // Or else every vowel would learn to make the consonant beside it, too.
          steps_.push_back({letter, first, length, length > 1 ? weight / 20 : weight});
        }
      }
    }
  }

  // Adds each step's share of all paths (forward-backward).
  void countInto(SoundCounts& counts) const {
    std::vector<double> before(places());
    std::vector<double> after(places());
    before.front() = after.back() = 1;
    for (const Step& step : steps_) before[to(step)] += before[from(step)] * step.weight;
    if (before.back() == 0) return;
    for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
      const double onward = step->weight * after[to(*step)];
      after[from(*step)] += onward;
      counts[entry_.letters[step->letter] - 'a'][entry_.runs[step->first][step->length]] +=
          before[from(*step)] * onward / before.back();
    }
  }

  // The sounds along the likeliest path (Viterbi), or none if there is no path.
  std::vector<std::string> bestSounds() const {
    std::vector<double> best(places());
    std::vector<const Step*> arrival(places());
    best.front() = 1;
    for (const Step& step : steps_) {
      // In a tie, as between doubled letters, the later letter is the silent one.
      const double weight = best[from(step)] * step.weight;
      if (weight == 0 || weight < best[to(step)] * (1 - 1e-9)) continue;
      best[to(step)] = weight;
      arrival[to(step)] = &step;
    }
    std::vector<std::string> sounds;
    for (const Step* step = arrival.back(); step; step = arrival[from(*step)]) {
      sounds.insert(sounds.begin(), soundOf(entry_, step->first, step->length));
    }
    return sounds;
  }

 private:
  struct Step {
    size_t letter, first, length;
    double weight;
  };

  size_t width() const { return entry_.runs.size(); }
  size_t places() const { return (entry_.letters.size() + 1) * width(); }
  size_t from(const Step& step) const { return step.letter * width() + step.first; }
  size_t to(const Step& step) const { return from(step) + width() + step.length; }

  const Entry& entry_;
  std::vector<Step> steps_;
};

void dropRareSounds(std::vector<AlignedWord>& words) {
  std::map<std::string, int> uses;
  for (const AlignedWord& word : words) {
    for (const std::string& sound : word.sounds) ++uses[sound];
  }
  // The common words may be as odd as they like: "one" and "once" alone begin with W/AH1.
  std::erase_if(words, [&](const AlignedWord& word) {
    const auto isRare = [&](const std::string& sound) { return uses[sound] < fewestUsesOfSound; };
    return !isCommonWord(word.letters) &&
           std::any_of(word.sounds.begin(), word.sounds.end(), isRare);
  });
}

}  // namespace

std::vector<AlignedWord> alignCmudict(std::string_view dictionary) {
  Vocabulary sounds;
  const std::vector<Entry> entries = parseEntries(dictionary, sounds);
  SoundCounts counts;
  counts.fill(std::vector<double>(sounds.size(), 1));
  for (int round = 0; round < alignmentRounds; ++round) {
    SoundCounts next;
    next.fill(std::vector<double>(sounds.size()));
    for (const Entry& entry : entries) Lattice(entry, counts).countInto(next);
    counts = std::move(next);
  }
  std::vector<AlignedWord> words;
  for (const Entry& entry : entries) {
    AlignedWord word{entry.letters, Lattice(entry, counts).bestSounds()};
    if (!word.sounds.empty()) words.push_back(std::move(word));
  }
  dropRareSounds(words);
  return words;
}

std::vector<AlignedWord> parseNettalk(std::string_view corpus) {
  std::vector<AlignedWord> words;
  auto lines = streamOf(corpus);
  for (std::string line; std::getline(lines, line);) {
    AlignedWord word;
    std::string phonemes;
    streamOf(line) >> word.letters >> phonemes;
    if (std::count(line.begin(), line.end(), '\t') < 3 || !isPlain(word.letters)) continue;
    for (const char phoneme : phonemes) word.sounds.emplace_back(1, phoneme);
    if (word.sounds.size() == word.letters.size()) words.push_back(std::move(word));
  }
  return words;
}

bool isCommonWord(std::string_view word) {
  return commonWords.find(formatted(" {} ", word)) != std::string_view::npos;
}

Table letterWindows(const std::vector<AlignedWord>& words) {
  constexpr int window = 2 * neighbours + 1;
  const std::string margin(neighbours, '_');
  Table table(window, 1);
  std::array<Value, window + 1> row;
  for (const AlignedWord& word : words) {
    const std::string padded = formatted("{0}{1}{0}", margin, word.letters);
    for (size_t letter = 0; letter < word.letters.size(); ++letter) {
      for (int at = 0; at < window; ++at) row[at] = std::string_view(padded).substr(letter + at, 1);
      row.back() = std::string_view(word.sounds[letter]);
      table.add(row);
    }
  }
  return table;
}

}  // namespace glia
