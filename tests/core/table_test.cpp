// Tables, their snapshots, and the encoding of their values.
#include "core/data/table.h"

#include "core/data/builtin_sets.h"
#include "core/data/column_choice.h"
#include "core/data/encoding.h"
#include "core/math/random.h"
#include "tests/support/checks.h"
#include "tests/support/tables.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(tables)

BOOST_AUTO_TEST_CASE(edits_match_a_plain_list_and_never_reach_a_snapshot) {
  constexpr int width = 3000;  // a chunk holds only a few such rows
  Random random;
  Table table(width, 1);
  std::vector<int> plain;
  std::vector<std::pair<Table, std::vector<int>>> snapshots;
  std::vector<Value> values(width + 1);
  for (int turn = 0; turn < 400; ++turn) {
    const std::string word = formatted("w{}", turn);
    values[0] = static_cast<float>(turn);
    values[width] = std::string_view(word);
    const int index = random.below(plain.size());
    const int action = plain.empty() ? 9 : random.below(20);
    if (action < 2) {
      table.set(index, values), plain[index] = turn;
    } else if (action < 5) {
      table.remove(index), plain.erase(plain.begin() + index);
    } else if (action == 5 && plain.size() > 40) {
      table.truncate(index), plain.resize(index);
    } else if (action == 6 && !snapshots.empty() && plain.size() < 100) {
      const auto& [other, numbers] = snapshots[random.below(snapshots.size())];
      table.append(other), plain.insert(plain.end(), numbers.begin(), numbers.end());
    } else {
      table.add(values), plain.push_back(turn);
    }
    if (turn % 10 == 0) snapshots.emplace_back(table, plain);
  }
  for (const auto& [snapshot, numbers] : snapshots) {
    BOOST_REQUIRE_EQUAL(snapshot.rows(), numbers.size());
    for (size_t row = 0; row < numbers.size(); ++row) {
      BOOST_REQUIRE_EQUAL(snapshot.row(row)[0].number, numbers[row]);
      BOOST_REQUIRE_EQUAL(snapshot.row(row)[width].word, formatted("w{}", numbers[row]));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_bad_row_is_refused_and_the_others_survive) {
  Table table = tableOf(3, "1 2 3 a; 4 5 6 b");
  BOOST_TEST(contains(errorOf([&] { table.add(valuesOf("1 2 3")); }), "3 values for 4 columns"));
  BOOST_TEST(contains(errorOf([&] { table.add(valuesOf("a 2 3 1")); }), "'a' is a word"));
  BOOST_TEST(contains(errorOf([&] { table.add(std::array{1.F, NAN, 3.F, 4.F}); }), "finite"));
  BOOST_TEST(contains(errorOf([&] { table.remove(2); }), "no row 2"));
  BOOST_TEST(contains(errorOf([&] { table.append(tableOf(1, "1 2")); }), "2 columns"));
  BOOST_TEST(rowsOf(table) == "1 2 3 a; 4 5 6 b");
}

BOOST_AUTO_TEST_CASE(sequences_survive_removal_and_storing) {
  Table table = tableOf(2, "0.12345679 a; 2 7");
  table.append(tableOf(2, "3 007; 4 b"));
  table.add(valuesOf("5 a"));
  table.remove(2);
  const Table restored(table.store());
  BOOST_TEST(rowsOf(restored) == "0.12345679 a; 2 7; 4 b; 5 a");
  BOOST_TEST(restored.sequenceStarts() == (std::vector<size_t>{0, 2, 3}));
}

BOOST_AUTO_TEST_CASE(columns_are_chosen_by_name) {
  const Table table = tableOf(2, "1 2 a");
  BOOST_TEST(rowsOf(withChoice(table, {.targets = {"X1"}})) == "2 a 1");
  BOOST_TEST(rowsOf(withChoice(table, {.inputs = {"x2"}})) == "2 a");
  BOOST_TEST(contains(errorOf([&] { withChoice(table, {.inputs = {"z"}}); }), "x1 x2 y1"));
}

BOOST_AUTO_TEST_CASE(built_in_sets_are_the_textbook_ones) {
  BOOST_TEST(rowsOf(builtinSet(BuiltinSet::logicAnd)) == "0 0 0; 0 1 0; 1 0 0; 1 1 1");
  BOOST_TEST(rowsOf(builtinSet(BuiltinSet::logicOr)) == "0 0 0; 0 1 1; 1 0 1; 1 1 1");
  BOOST_TEST(rowsOf(builtinSet(BuiltinSet::logicXor)) == "0 0 0; 0 1 1; 1 0 1; 1 1 0");
  BOOST_TEST(builtinSet(BuiltinSet::parity, 8).rows() == 256U);
  BOOST_TEST(contains(errorOf([] { builtinSet(BuiltinSet::parity, 40); }), "1 to 12"));
}

BOOST_AUTO_TEST_CASE(an_encoding_gives_back_what_it_took) {
  const Table table = tableOf(4, "440 red 7 0.5; 880 blue 7 0.5; 660 3 7 0.5000001");
  const Encoding encoding(Encoding(table, 0, 4, {}).store());
  BOOST_TEST(encoding.units() == 6);
  std::vector<float> units(6);
  std::vector<Value> back(4);
  BOOST_TEST(encoding.encode(valuesOf("1000 3 9 0.6"), units.data()) == -1);
  BOOST_TEST(units[5] == 0, "a column that only differs by rounding is ignored");
  encoding.decode(units.data(), back, true);
  BOOST_TEST(back[0].number == 880);
  BOOST_TEST((!back[1].isWord() && back[1].number == 3));
  BOOST_TEST(back[2].number == 7);
  encoding.decode(units.data(), back, false);
  BOOST_TEST(back[0].number == 1000, boost::test_tools::tolerance(1e-5F));
  BOOST_TEST(encoding.encode(valuesOf("1 green 1 1"), units.data()) == 1);
  BOOST_TEST(contains(encoding.misfit(1, valueOf("green")), "only red blue 3"));
}

BOOST_AUTO_TEST_CASE(a_later_encoding_knows_where_its_units_were) {
  const Encoding first(tableOf(2, "0 a; 1 b; 2 c"), 0, 2, {});
  const Encoding second(tableOf(2, "0 d; 1 c; 2.1 a"), 0, 2, {}, &first);
  BOOST_TEST(second.originsIn(first) == (std::vector{0, 1, 3, -1}));
  BOOST_TEST(second.fields()[0].centre == first.fields()[0].centre);
  BOOST_TEST(second.fields()[0].high == 2.1F);
}

BOOST_AUTO_TEST_SUITE_END()
