// The .glia format and the files that carry it.
#include "core/formats/model_file.h"

#include <cmath>

#include "core/formats/file.h"
#include "tests/support/checks.h"

using namespace glia;
using namespace glia::test;

namespace {

Record sampleRecord() {
  Record inner;
  inner.set("weights", Record::Floats{0.12345679F, -0.0F, 1e-40F});
  Record outer;
  outer.setNumber("rate", 0.1).setText("label", "a; b, $1").setRecord("layer", inner);
  return outer;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(model_file)

BOOST_AUTO_TEST_CASE(a_record_comes_back_exactly) {
  const std::string bytes = encodeRecord(sampleRecord());
  const Record back = decodeRecord(bytes);
  BOOST_TEST(back.record("layer").floats("weights", 3)[0] == 0.12345679F);
  BOOST_TEST(back.text("label") == "a; b, $1");
  BOOST_TEST(encodeRecord(back) == bytes);
}

BOOST_AUTO_TEST_CASE(every_cut_and_every_changed_byte_is_refused) {
  const std::string bytes = encodeRecord(sampleRecord());
  for (size_t at = 0; at < bytes.size(); ++at) {
    BOOST_CHECK_THROW(decodeRecord(bytes.substr(0, at)), Error);
    std::string changed = bytes;
    changed[at] ^= 0x10;
    BOOST_CHECK_THROW(decodeRecord(changed), Error);
  }
}

BOOST_AUTO_TEST_CASE(a_newer_version_is_refused_by_name) {
  std::string bytes = encodeRecord(sampleRecord());
  bytes[4] = 99;
  BOOST_TEST(contains(errorOf([&] { decodeRecord(bytes); }), "version 99"));
}

BOOST_AUTO_TEST_CASE(numbers_that_are_not_finite_and_deep_nesting_are_refused) {
  BOOST_CHECK_THROW(decodeRecord(encodeRecord(Record().setNumber("x", NAN))), Error);
  Record deep;
  for (int level = 0; level < 100; ++level) deep = Record().setRecord("inner", deep);
  BOOST_CHECK_THROW(decodeRecord(encodeRecord(deep)), Error);
}

BOOST_AUTO_TEST_CASE(settings_come_back_and_absent_ones_stay_absent) {
  const TrainingSettings given{.epochs = 7, .optimizer = OptimizerKind::rmsprop, .scaling = false};
  const auto back = TrainingSettings::restore(given.store());
  BOOST_TEST((back.epochs == 7 && back.optimizer == OptimizerKind::rmsprop));
  BOOST_TEST((back.scaling == false && !back.seconds));
}

BOOST_AUTO_TEST_CASE(writing_replaces_a_file_and_leaves_nothing_else) {
  const ScratchFolder folder;
  const std::string path = folder.write("m.glia", "old").string();
  writeFile(path, "new");
  BOOST_TEST(readFile(path) == "new");
  BOOST_TEST(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
  BOOST_TEST(contains(errorOf([&] { writeFile((folder / "missing/m.glia").string(), ""); }),
                      "missing/m.glia"));
}

BOOST_AUTO_TEST_SUITE_END()
