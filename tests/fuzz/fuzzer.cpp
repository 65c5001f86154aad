// libFuzzer's way into the parser that GLIA_FUZZ_PARSER names. tools/stress runs it.
#include <cstdlib>

#include "core/formats/file.h"
#include "tests/fuzz/parsers.h"

namespace {

void (*parse)(std::string_view) = nullptr;

}  // namespace

// Puts the parser's samples in the corpus, which is the last argument.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) {
  const std::string corpus = (*words)[*count - 1];
  const char* name = std::getenv("GLIA_FUZZ_PARSER");
  for (const auto& parser : glia::test::parsers()) {
    if (!name || parser.name != name) continue;
    parse = parser.parse;
    for (size_t index = 0; index < parser.samples.size() && glia::isFolder(corpus); ++index) {
      glia::writeFile(glia::formatted("{}/sample-{}", corpus, index), parser.samples[index]);
    }
  }
  if (!parse) throw glia::Error("GLIA_FUZZ_PARSER names no parser");
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  try {
    parse({bytes, size});
  } catch (const glia::Error&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
