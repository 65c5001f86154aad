// Recurrent networks that learn sequences.
#include "core/formats/model_file.h"
#include "core/learning/rnn_training.h"
#include "core/networks/rnn_state.h"
#include "tests/support/checks.h"
#include "tests/support/tables.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(rnn)

namespace {

constexpr Cell cells[] = {Cell::elman, Cell::jordan, Cell::gru, Cell::lstm};

Rnn trained(Rnn network, const Table& examples, const TrainingSettings& settings = {}) {
  TrainingMonitor monitor;
  trainRnn(network, examples, settings, {}, monitor);
  return network;
}

// Plays the cue, and then feeds the outputs back. Numbers are rounded only in the text.
std::string runFree(const Rnn& network, std::string_view cue, int steps) {
  RnnState state(network);
  std::vector<float> units(network.inputs.units());
  std::vector<Value> row(network.targets.columns());
  const auto step = [&](std::span<const Value> input) {
    network.inputs.encode(input, units.data());
    network.targets.decode(state.step(network, units.data()).data(), row, false);
  };
  const auto given = valuesOf(cue);
  for (size_t at = 0; at < given.size(); at += row.size()) step({&given[at], row.size()});
  std::string text;
  for (; steps > 0; --steps, step(row)) {
    for (const Value value : row) {
      text += value.isWord() ? textOf(value) : std::to_string(std::lround(value.number));
    }
  }
  return text;
}

std::string repeated(const std::string& text, int times) {
  return times == 0 ? "" : text + repeated(text, times - 1);
}

}  // namespace

BOOST_AUTO_TEST_CASE(every_cell_runs_a_pattern_free_that_needs_memory) {
  for (const Cell cell : cells) {
    BOOST_TEST_CONTEXT(nameOf(cell)) {
      const Rnn numbers = trained({cell, {}}, tableOf(1, "0; 0; 1; 0; 0; 2"));
      BOOST_TEST(runFree(numbers, "0", 300) == repeated("010020", 50));
      const Rnn words = trained({cell, {1, 16, 1}}, tableOf(1, "a; a; a; b; a; a; a; b; a; a"));
      BOOST_TEST(runFree(Rnn(words.store()), "a a a b", 200) == repeated("aaab", 50));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_stack_learns_several_sequences_of_mixed_columns) {
  Table table = tableOf(1, "do 1; mi 2; mi 1; so 4");
  table.append(tableOf(1, "la 3; mi 2; fa 2"));
  for (const Cell cell : {Cell::jordan, Cell::gru}) {
    const Rnn network = trained({cell, {2, 16, 16, 2}}, table, {.epochs = 1500, .dropout = 0.02F});
    BOOST_TEST(runFree(network, "do 1", 4) == "mi2mi1so4do1");
    BOOST_TEST(runFree(network, "la 3", 3) == "mi2fa2la3");
  }
}

BOOST_AUTO_TEST_CASE(it_learns_the_parity_of_all_that_came_before) {
  Random random(1);
  Table table(1, 1);
  float parity = 0;
  for (int row = 0; row < 1000; ++row) {
    const float bit = random.below(2);
    table.add(std::array{bit, parity = std::abs(parity - bit)});
  }
  const Rnn network = trained({Cell::gru, {1, 8, 1}}, table);
  RnnState state(network);
  float worst = parity = 0;
  for (int step = 0; step < 500; ++step) {
    const float bit = random.below(2);
    const float unit = network.inputs.scale(0, bit);
    const float answer = network.targets.unscale(0, state.step(network, &unit)[0], false);
    worst = std::max(worst, std::abs(answer - (parity = std::abs(parity - bit))));
  }
  BOOST_TEST(worst < 0.2F);
}

BOOST_AUTO_TEST_CASE(training_repeats_exactly_and_goes_on_with_new_symbols) {
  const TrainingSettings settings = {.seed = 3, .epochs = 300};
  const Table first = tableOf(1, "a; b");
  const Rnn once = trained({Cell::jordan, {}}, first, settings);
  BOOST_TEST(encodeRecord(once.store()) ==
             encodeRecord(trained({Cell::jordan, {}}, first, settings).store()));
  const Table more = tableOf(1, "c; a; b");
  BOOST_TEST(runFree(trained(once, more, {.epochs = 0}), "a", 4) == "baba");
  BOOST_TEST(runFree(trained(once, more, settings), "c", 4) == "abca");
}

BOOST_AUTO_TEST_CASE(examples_of_another_shape_are_refused_with_both_counts) {
  const auto train = [] { trained({Cell::gru, {3, 8, 1}}, tableOf(1, "1 2; 3 4")); };
  BOOST_TEST(contains(errorOf(train), "3 inputs and 1 outputs, but the examples have 1 and 1"));
}

BOOST_AUTO_TEST_SUITE_END()
