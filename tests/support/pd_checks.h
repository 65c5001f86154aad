// Checks that many tests in Pd make.
#pragma once

#include "tests/support/checks.h"
#include "tests/support/pd_host.h"

namespace glia::test {

// The one error since the last look, or else how many there were.
inline std::string onlyError() {
  const auto errors = takeErrors();
  return errors.size() == 1 ? errors[0] : formatted("{} errors", errors.size());
}

inline void expectOneError(const TestBox& box, const std::string& text, std::string_view cause) {
  box.send(text);
  BOOST_TEST_INFO(text.substr(0, 80));
  BOOST_TEST(contains(onlyError(), cause));
}

inline void expectNoErrors() {
  for (const std::string& error : takeErrors()) BOOST_ERROR(error);
}

// Moves logical time on, and wants something to hear that is well short of clipping.
inline void expectSound(double milliseconds) {
  float peak = 0;
  for (const float sample : render(milliseconds)) peak = std::max(peak, std::abs(sample));
  BOOST_TEST(peak > 0.03F);
  BOOST_TEST(peak < 0.7F);
  expectNoErrors();
}

}  // namespace glia::test
