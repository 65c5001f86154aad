// The binding, through [glia.train]: flags, argument errors, names, feedback and -k.
#include "core/formats/file.h"
#include "tests/support/pd_checks.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(binding)

BOOST_AUTO_TEST_CASE(a_setting_is_a_flag_and_a_message) {
  Patch patch;
  auto& trainer = patch.add("glia.train -epochs 7 -optimizer sgd");
  trainer.send("batch 4, info");
  BOOST_TEST(trainer.status.has("epochs 7"));
  BOOST_TEST(trainer.status.has("optimizer sgd"));
  BOOST_TEST(trainer.status.has("batch 4"));
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(a_flag_leaves_the_box_its_arguments) {
  Patch patch;
  auto& data = patch.add("glia.data -header 1 4 2");
  data.send("info");
  BOOST_TEST(data.status.has("shape 4 2"));
  patch.add("glia.music -tempo 90 -temperature 0.8 chorale").send("wait");
  patch.add("glia.music -scale 0 2 7 drums").send("wait");
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(a_bad_message_gives_one_error_that_names_the_cause) {
  Patch patch;
  auto& trainer = patch.add("glia.train");
  const std::pair<std::string, std::string> cases[] = {
      {"batch 0", "below the least value, 1 (usage: batch <count>)"},
      {"batch", "missing"},
      {"batch 1 2", "one argument too many"},
      {"batch 1.5", "not a whole number"},
      {"batch x", "'x' is not a number"},
      {"optimizer fast", "not one of sgd, momentum, rmsprop, adam"},
      {"data nothing", "no source named 'nothing'"},
      {"jump", "no method for 'jump'"}};
  for (const auto& [text, cause] : cases) {
    expectOneError(trainer, text, cause);
  }
  trainer.send("info");
  BOOST_TEST(trainer.status.heard.empty());
}

BOOST_AUTO_TEST_CASE(a_bad_flag_or_argument_refuses_the_box) {
  Patch patch;
  BOOST_TEST(contains(errorOf([&] { patch.add("glia.train -speed 3"); }), "no flag -speed"));
  takeErrors();
  BOOST_TEST(contains(errorOf([&] { patch.add("glia.train 3"); }), "one argument too many"));
}

BOOST_AUTO_TEST_CASE(a_named_object_is_reached_and_heard_without_cords) {
  Patch patch;
  auto& first = patch.add("glia.train -name coach");
  const Listener results("glia.coach.results");
  sendTo("glia.coach", "bang");
  BOOST_TEST(results.has("trainer coach"));
  auto& second = patch.add("glia.train -name coach");
  BOOST_TEST(takeErrors().size() == 1U);
  patch.remove(first);
  second.send("name coach, bang");
  BOOST_TEST(second.results.has("trainer coach"));
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(endless_feedback_is_cut_with_one_error) {
  Patch patch;
  auto& trainer = patch.add("glia.train");
  auto& twice = patch.add("t b b");
  patch.connect(trainer, 0, twice);
  patch.connect(twice, 0, trainer);
  patch.connect(twice, 1, trainer);
  trainer.send("bang");
  BOOST_TEST(takeErrors().size() == 1U);
  trainer.send("epochs 2, info");
  BOOST_TEST(trainer.status.has("epochs 2"));
}

BOOST_AUTO_TEST_CASE(a_repeated_error_does_not_flood_the_console) {
  Patch patch;
  auto& trainer = patch.add("glia.train");
  for (int repeat = 0; repeat < 1000; ++repeat) trainer.send("batch 0");
  BOOST_TEST(takeErrors().size() == 10U);
}

BOOST_AUTO_TEST_CASE(kept_state_survives_saving_with_the_same_bits) {
  Patch patch;
  auto& trainer = patch.add("glia.train -k");
  trainer.send("learnrate 0.12345679");
  patch.reopen();
  trainer.send("info");
  BOOST_TEST(trainer.status.last("learnrate").numbers[0] == 0.12345679F);
  BOOST_TEST(takeErrors().empty());
}

BOOST_AUTO_TEST_CASE(state_kept_by_a_newer_version_is_refused_by_name_and_saved_again) {
  const ScratchFolder folder;
  const std::string words = "#A words 19527 16713 99 0 0 0 0 0;";
  Patch patch(folder.write("new.pd",
                           "#N canvas 0 0 99 99 12;\n#X declare -lib glia;\n"
                           "#X obj 0 0 glia.train -k;\n" +
                               words + "\n#A end 0;\n"));
  BOOST_TEST(contains(takeErrors().at(0), "version 99"));
  patch.reopen();
  BOOST_TEST(contains(readFile(patch.file()), words));
}

BOOST_AUTO_TEST_SUITE_END()
