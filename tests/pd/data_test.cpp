// [glia.data] in libpd, and the program's commands for tables.
#include "core/formats/file.h"
#include "tests/support/pd_checks.h"
#include "tests/support/program.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(table_sources)

std::string dumped(TestBox& data) {
  data.status.heard.clear();
  data.send("dump, wait");
  std::string text;
  for (const Heard& heard : data.status.heard) text += (text.empty() ? "" : ", ") + heard.text;
  return text;
}

std::string put(const std::filesystem::path& file, std::string_view bytes) {
  writeFile(file.string(), bytes);
  return file.string();
}

BOOST_AUTO_TEST_CASE(rows_are_added_edited_and_kept) {
  Patch patch;
  auto& data = patch.add("glia.data -k 2 1");
  data.send("add 1 2 a, add 3 4 b, sequence, 5 6 c, set 0 0.12345679 2 123, remove 1, get 1");
  BOOST_TEST(data.status.has("row 1 5 6 c"));
  patch.reopen();
  BOOST_TEST(dumped(data) == "add 0.123457 2 123, sequence, add 5 6 c");
  BOOST_TEST(data.status.heard[0].numbers[0] == 0.12345679F);
  data.send("clear, info");
  BOOST_TEST(data.status.has("rows 0"));
  BOOST_TEST(data.status.has("shape 2 1"));
}

BOOST_AUTO_TEST_CASE(a_bad_message_or_file_gives_one_error_and_loses_no_row) {
  Patch patch;
  auto& data = patch.add("glia.data 3 1");
  put(patch.folder() / "empty.csv", "");
  put(patch.folder() / "narrow.csv", "1,2\n");
  data.send("add 1 2 3 4");
  const std::pair<std::string, std::string> cases[] = {
      {"add 1 2 3", "3 values for 4 columns"}, {"set 1 1 2 3 4", "no row 1"},
      {"read empty.csv", "no rows"},           {"read narrow.csv", "2 columns for a table of 4"},
      {"read none.csv", "none.csv"},           {"fromtext none", "no text named 'none'"},
      {"toarrays none", "no array named"},     {"builtin xor", "3 columns"},
      {"columns a b", "2 names for 4"},        {"write missing/t.csv", "cannot write"}};
  for (const auto& [text, cause] : cases) {
    expectOneError(data, text + ", wait", cause);
  }
  BOOST_TEST(data.results.heard.empty());
  BOOST_TEST(dumped(data) == "add 1 2 3 4");
}

BOOST_AUTO_TEST_CASE(messages_act_in_order_around_a_read) {
  Patch patch;
  auto& data = patch.add("glia.data -name set");
  put(patch.folder() / "a.csv", "\xEF\xBB\xBFx,y\r\n1,2\r\n3,\r\n5,6\r\n");
  put(patch.folder() / "b.csv", "y;x\n8,5;7\n");
  data.send("read b.csv, clear, read a.csv, add 0 0, read b.csv, write c.csv, clear, wait");
  BOOST_TEST(readFile((patch.folder() / "c.csv").string()) ==
             "x,y\n1,2\n5,6\n# sequence\n0,0\n# sequence\n7,8.5\n");
  BOOST_TEST(data.results.count("data") == 3);
  BOOST_TEST(data.results.has("data set"));
  const auto errors = takeErrors();
  BOOST_TEST_REQUIRE(errors.size() == 1U);
  BOOST_TEST(contains(errors[0], "a.csv: line 3"));
}

BOOST_AUTO_TEST_CASE(columns_are_chosen_before_or_after_a_read) {
  Patch patch;
  put(patch.folder() / "t.csv", "kind,noise,size\nsmall,7,1\nlarge,7,9\n");
  for (const std::string order :
       {"inputs size, targets kind, read t.csv", "read t.csv, inputs size, targets kind"}) {
    auto& data = patch.add("glia.data");
    auto& mlp = patch.add("glia.mlp");
    data.send(order + ", wait");
    patch.connect(data, 0, mlp);
    data.send("bang");
    mlp.send("wait, 8");
    BOOST_TEST(mlp.results.last().text == "large");
    data.send("read t.csv, wait, info");
    BOOST_TEST(data.status.has("rows 4"));
    BOOST_TEST(data.status.has(order.starts_with("read") ? "columns kind noise size"
                                                         : "columns size kind"));
  }
}

BOOST_AUTO_TEST_CASE(texts_and_arrays_take_rows_and_give_them_back) {
  Patch patch;
  patch.add("text define lines");
  patch.add("array define left 1");
  patch.add("array define right 5");
  auto& data = patch.add("glia.data");
  data.send(
      "add 1 2 a, sequence, add 3 4 b, totext lines, toarrays left right, clear, fromtext lines");
  BOOST_TEST(dumped(data) == "add 1 2 a, sequence, add 3 4 b");
  data.send("clear, fromarrays right left");
  BOOST_TEST(dumped(data) == "add 2 1, add 4 3");
  data.send("clear, addarray left odd, addarray right even");
  BOOST_TEST(dumped(data) == "add 1 3 odd, add 2 4 even");
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(large_ones_go_in_slices) {
  Patch patch;
  patch.add("text define lines");
  patch.add("array define copy 1");
  auto& array = patch.add("array define points 30000");
  auto& data = patch.add("glia.data");
  sendTo("points", "29999 7");
  data.send("fromarrays points points");
  BOOST_TEST(!data.status.has("done read"));
  data.send(
      "totext lines, clear, fromtext lines, toarrays copy, clear, fromarrays copy, get 29999, "
      "wait, info");
  BOOST_TEST(data.status.has("rows 30000"));
  BOOST_TEST(data.status.has("row 29999 7"));

  data.send("fromarrays points");
  patch.remove(array);
  data.send("wait, info");
  BOOST_TEST(data.status.has("failed read"));
  BOOST_TEST(data.status.last("rows").text == "rows 30000");
  BOOST_TEST(takeErrors().size() == 1U);
}

BOOST_AUTO_TEST_CASE(the_program_trains_scores_and_predicts) {
  Patch patch;
  const auto table =
      put(patch.folder() / "t.csv", "x,y,side\n0,0,low\n0,1,low\n5,0,high\n5,1,high\n");
  const auto other = put(patch.folder() / "o.csv",
                         "side;note;y;x\nlow;a;0,5;1\nhigh;b;0;4\nnew;c;0;4\nlow;d;1;0\n");
  const auto model = (patch.folder() / "m.glia").string();
  BOOST_TEST(contains(runGlia({"inspect", table, "--json"}).output,
                      R"("rows":4,"inputs":2,"outputs":1,"labels":["low","high"])"));
  BOOST_TEST(runGlia({"train", table, "-o", model, "--hidden", "3", "--valid", other}).status == 0);
  BOOST_TEST(contains(runGlia({"inspect", model, "--json"}).output, R"("layers":[2,3,2])"));
  BOOST_TEST(
      contains(runGlia({"eval", model, other, "--json"}).output, R"("rows":4,"accuracy":0.75)"));
  BOOST_TEST(runGlia({"predict", model, other}).output == "side\nlow\nhigh\nhigh\nlow\n");
  BOOST_TEST(runGlia({"predict", model, put(patch.folder() / "p.csv", "5,1\n")}).output ==
             "side\nhigh\n");
  auto& mlp = patch.add("glia.mlp");
  mlp.send("read m.glia, wait, 5 0");
  BOOST_TEST(mlp.results.last().text == "high");

  const Run refused = runGlia({"eval", model, put(patch.folder() / "q.csv", "1,2,3,4\n")});
  BOOST_TEST(refused.status == 1);
  BOOST_TEST(contains(refused.errors, "4 columns"));
  BOOST_TEST(runGlia({"train", table, "-o", model, "--targets", "x", "--inputs", "side"}).status ==
             0);
  BOOST_TEST(contains(runGlia({"eval", model, table, "--json"}).output, "rmse"));
}

BOOST_AUTO_TEST_SUITE_END()
