// Tables as people save them: the right rows, or a message with the line and the cause.
#include "core/formats/table_file.h"

#include "core/formats/file.h"
#include "core/math/random.h"
#include "tests/support/checks.h"
#include "tests/support/packing.h"
#include "tests/support/tables.h"

using namespace glia;
using namespace glia::test;
using namespace std::string_literals;

namespace {

struct Files {
  std::string put(std::string_view name, std::string_view bytes) const {
    return folder.write(name, bytes).string();
  }
  TableReading read(std::string_view bytes, const TableOptions& options = {}) const {
    return readTable(put("table.csv", bytes), options);
  }
  std::string rows(std::string_view bytes, const TableOptions& options = {}) const {
    return rowsOf(read(bytes, options).table);
  }
  std::string refusal(std::string_view bytes) const {
    return errorOf([&] { read(bytes); });
  }

  ScratchFolder folder;
};

const auto idxImages = "\0\0\x08\x03\0\0\0\x02\0\0\0\x01\0\0\0\x02\x01\x02\xff\x04"s;

}  // namespace

BOOST_FIXTURE_TEST_SUITE(table_files, Files)

BOOST_AUTO_TEST_CASE(every_way_of_saving_gives_the_same_rows) {
  for (const std::string_view text : {
           "a,b,c\n1.5,-2000,x\n3,4,y\n",
           "1.5,-2000,x\n3,4,y",
           "\357\273\277a,b,c\r\n1.5,-2000,x\r\n3,4,y\r\n",
           "a,b,c\r1.5,-2e3,x\r3,4,y\r",
           "a;b;c\n1,5;-2.000;x\n3;4;y\n",
           "1,5;-2000;x;\n3;4;y;\n",
           "a\tb\tc\n1,5\t-2 000\tx\n3\t4\ty\n",
           "sep=;\na;b;c\n1.5;-2000;x\n3;4;y\n",
           "My takes, 2nd of May\n\na,b,c\n\n1.5,-2000,x\n  \n,,\n3,4,y\n\n",
           "Takes,,\nIn,,Out\na,b,c\n1.5,-2000,x\n3,4,y\n",
           "Takes\n1.5,-2000,x\n3,4,y\n",
           "# made by hand\na, b, c,\n1.5, -2000, x,\n+3, 4, y,\n",
           "\"a\",\"b\",\"c\"\n\"1.5\",\"(2,000)\",\"x\"\n\"3\",\"400%\",\"y\"\n",
           ",a,b,c\n0,1.5,\u22122000,x\n1,3,4,y\n",
           ",a,b,c\n,1.5,2000-,x\n,3,4,y\n",
           "1.5  -2000 x\n 3 4 y \n",
           "1.5 -2000\nx;\n3 4 y;\n",
       }) {
    BOOST_TEST_INFO(text);
    const TableReading reading = read(text);
    BOOST_TEST(rowsOf(reading.table) == "1.5 -2000 x; 3 4 y");
    BOOST_TEST(reading.problems.empty());
    BOOST_TEST(reading.table.inputs() == 2);
  }
}

BOOST_AUTO_TEST_CASE(a_bad_line_is_named_and_the_others_load) {
  for (const std::string_view line : {"3,,4", "3,NA,4", "3,4", "3,4,5,6", "3,4x,5", "3,1e99,5"}) {
    const auto reading =
        read(formatted("\xEF\xBB\xBF{}\r\n1,2,3\r\n{}\r\n5,6,7\r\n", "a,b,c", line));
    BOOST_TEST(rowsOf(reading.table) == "1 2 3; 5 6 7");
    BOOST_REQUIRE_EQUAL(reading.problems.size(), 1U);
    BOOST_TEST(contains(reading.problems[0], "table.csv: line 3: "));
  }
}

BOOST_AUTO_TEST_CASE(what_is_ambiguous_is_refused_until_a_setting_decides) {
  BOOST_TEST(contains(refusal("a;b\n1.234;2\n"), "line 2: '1.234' may be"));
  BOOST_TEST(rows("a;b\n1.234;2\n", {.decimal = Decimal::comma}) == "1234 2");
  BOOST_TEST(contains(refusal("a\tb\n1,234\t2\n"), "'decimal'"));
  BOOST_TEST(contains(refusal("level\n0,5\n1\n-2,25\n"), "line 2: '0,5' may be one number or two"));
  BOOST_TEST(contains(refusal("0,5\n1,05\n"), "line 2: '1,05' may be"));
  BOOST_TEST(rows("level\n0,5\n1\n-2,25\n", {.decimal = Decimal::comma}) == "0.5; 1; -2.25");
  BOOST_TEST(rows("0,5\n1,05\n", {.decimal = Decimal::point}) == "0 5; 1 5");
  BOOST_TEST(contains(refusal("do,re\nmi,fa\n"), "'header'"));
  BOOST_TEST(rows("do,re\nmi,fa\n", {.header = false}) == "do re; mi fa");
  BOOST_TEST(contains(refusal("f,y\n12 Hz,1\n15 Hz,0\n"), "line 2: '12 Hz' is not a number"));
  BOOST_TEST(rows("f,y\n4/4,1\n3/4,0\n", {.categories = {"f"}}) == "4/4 1; 3/4 0");
}

BOOST_AUTO_TEST_CASE(what_is_no_table_is_refused) {
  BOOST_TEST(contains(refusal(""), "no rows"));
  BOOST_TEST(contains(refusal("a,b\n"), "no rows"));
  BOOST_TEST(contains(refusal("a,b,c\n1,2,\n3,4,\n"), "no value in column c"));
  BOOST_TEST(contains(refusal("a,b\n1,\n3,\n"), "no value in column b"));
  BOOST_TEST(contains(refusal("a,b,remark\n1,2,\n3,4,ok\n5,6,\n7,8,\n"), "choose the columns"));
  BOOST_TEST(contains(refusal("1,2\n3,\"x\n4,y\n"), "line 2: a quotation mark"));
  BOOST_TEST(contains(refusal("\xFF\xFE\x31\0,\0\x32\0"s), "UTF-8"));
  BOOST_TEST(contains(refusal("1,a\n2,caf\xE9\n"), "line 2: the text is not UTF-8"));
  BOOST_TEST(contains(refusal("{\"layers\": []}"), "FluCoMa"));
}

BOOST_AUTO_TEST_CASE(words_alone_show_their_header_by_what_recurs) {
  const std::string body = "a,in\nb,out\na,out\nb,in\na,in\n";
  BOOST_TEST(read(body).table.rows() == 5U);
  BOOST_TEST(read("shape,class\n" + body).table.rows() == 5U);
  BOOST_TEST(read("Shapes\nshape,class\n" + body).table.columnName(1) == "class");
}

BOOST_AUTO_TEST_CASE(columns_are_found_by_name) {
  const std::string text = "date,kind,x,y,remark\n2024-01-02,a,1,2,\n2024-01-03,b,3,4,good\n";
  BOOST_TEST(rows(text, {.choice = {{"y", "X"}, {"kind"}}}) == "2 1 a; 4 3 b");
  BOOST_TEST(rows(text, {.like = {{"x"}, {"kind", true}}, .likeInputs = 1}) == "1 a; 3 b");
  BOOST_TEST(contains(errorOf([&] { read(text, {.like = {{"x"}, {"z"}}}); }), "named 'z'"));
}

BOOST_AUTO_TEST_CASE(written_labels_stay_text_and_come_back) {
  Table table(1, 1);
  for (const std::string_view label : {"=1+1", "@x", "-a", "007", "3/4", "a,b;c", "say \"hi\"",
                                       "two\nlines", "'tis", "# no", "S\u00e9t", "NA", "7"}) {
    table.add(std::array{0.12345679F}, std::array{valueOf(label)});
    if (label == "007") table.startSequence();
  }
  for (const char* name : {"out.csv", "out.tsv"}) {
    const std::string path = (folder / name).string();
    writeTable(path, table);
    BOOST_TEST(contains(readFile(path), "'=1+1\n"));
    BOOST_TEST(contains(readFile(path), "'007\n"));
    const Table back = readTable(path).table;
    BOOST_TEST(rowsOf(back) == rowsOf(table));
    BOOST_TEST(back.sequenceStarts() == table.sequenceStarts());
  }
}

BOOST_AUTO_TEST_CASE(pd_text_keeps_its_escapes) {
  BOOST_TEST(rows("1 2 a\\ b;\n3 4 c\\;d;\n") == "1 2 a b; 3 4 c;d");
}

BOOST_AUTO_TEST_CASE(flucoma_sets_join_by_identifier) {
  const auto points = put("p.json", R"({"cols":2,"data":{"p10":[3,4.5],"p9":[1,-2]}})");
  const auto labels = put("l.json", R"({"cols":1,"data":{"p9":["low"],"p10":["high"]}})");
  BOOST_TEST(rowsOf(readTable(points, labels).table) == "1 -2 low; 3 4.5 high");
  const auto others = put("o.json", R"({"cols":1,"data":{"a":["low"],"b":["high"]}})");
  BOOST_TEST(contains(errorOf([&] { readTable(points, others); }), "identifiers"));
  BOOST_TEST(contains(refusal(R"({"data":{"a":[1,2],"b":[1]}})"), "point 'b'"));
}

BOOST_AUTO_TEST_CASE(idx_images_find_their_labels) {
  put("a-labels-idx1-ubyte", "\0\0\x08\x01\0\0\0\x02\x07\x03"s);
  const Table table = readTable(put("a-images-idx3-ubyte", idxImages)).table;
  BOOST_TEST(rowsOf(table) == "1 2 7; 255 4 3");
  BOOST_TEST(table.column(2).categorical);
  BOOST_TEST(contains(refusal("\0\0\x08\x02\xff\xff\xff\xff\0\0\xff\xff"s), "promises"));
  BOOST_TEST(rows(gzipped("1,2\n3,4\n")) == "1 2; 3 4");
  BOOST_TEST(contains(refusal(gzipped("1,2\n3,4\n").substr(0, 20)), "cut short"));
}

BOOST_AUTO_TEST_CASE(image_folders_are_labelled_by_subfolder) {
  put("faces/README", "not an image");
  put("faces/ann/1.pgm", "P5\n2 1\n255\n\x10\x20");
  put("faces/bob/1.pgm", "P5\n4 1\n255\n\x02\x04\x10\x20");
  put("faces/bob/cut.pgm", "P5\n400 100\n255\n\x02");
  const auto reading = readTable((folder / "faces").string());
  BOOST_TEST(rowsOf(reading.table) == "16 32 ann; 3 24 bob");
  BOOST_REQUIRE_EQUAL(reading.problems.size(), 1U);
  BOOST_TEST(contains(reading.problems[0], "cut.pgm: the image is cut short"));
}

BOOST_AUTO_TEST_CASE(each_file_of_a_folder_is_a_sequence) {
  put("takes/1.csv", "a,b\n1,2\n3,4\n");
  put("takes/2.csv", "b,a\n6,5\n");
  const Table table = readTable((folder / "takes").string()).table;
  BOOST_TEST(rowsOf(table) == "1 2; 3 4; 5 6");
  BOOST_TEST(table.sequenceStarts() == (std::vector<size_t>{0, 2}));
}

BOOST_AUTO_TEST_CASE(mangled_files_give_rows_or_an_error) {
  Random random;
  const std::string letters = "\",;\t\n\r \\#'0.-a{[]}:";
  for (const std::string& whole :
       {"t\na,b,c\n1.5,\"2\",x\n3,4,y\n"s, "sep=;\n1 2 a;\n"s, idxImages, gzipped("1,2\n3,4\n"),
        R"({"cols":1,"data":{"a":[1],"b":[2]}})"s}) {
    for (int turn = 0; turn < 300; ++turn) {
      std::string bytes = whole.substr(0, turn % 2 ? whole.size() : 1 + random.below(whole.size()));
      for (int count = random.below(5); count > 0; --count) {
        bytes[random.below(bytes.size())] = letters[random.below(letters.size())];
      }
      size_t loaded = 0;
      const std::string error = errorOf([&] { loaded = read(bytes).table.rows(); });
      BOOST_REQUIRE(error.empty() == (loaded > 0));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
