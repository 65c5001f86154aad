// Additions to Boost.Test that many suites use.
#pragma once

#include <boost/test/unit_test.hpp>
#include <string>

#include "core/error.h"
#include "tests/support/files.h"

namespace glia::test {

// Skips a test, and says so, where a public data set is absent:
// BOOST_AUTO_TEST_CASE(name, *needsData("tables"))
inline auto needsData(std::string_view name) {
  return boost::unit_test::precondition([path = sharedData(name)](auto) {
    boost::test_tools::assertion_result present = std::filesystem::exists(path);
    present.message() << "no data at " << path.string();
    return present;
  });
}

// Skips a test under an emulator, which is some hundred times slower and ignores caps on memory.
inline auto needsRealMachine() {
  return boost::unit_test::precondition([](auto) {
    boost::test_tools::assertion_result real = emulator().empty();
    real.message() << "emulated";
    return real;
  });
}

// The message of the Error that `action` throws, or nothing.
std::string errorOf(auto&& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

inline boost::test_tools::assertion_result contains(std::string_view text, std::string_view part) {
  boost::test_tools::assertion_result found = text.find(part) != std::string_view::npos;
  found.message() << "no \"" << part << "\" in \"" << text << '"';
  return found;
}

}  // namespace glia::test
