// Where tests and benchmarks find files, and where they put their own.
#include "tests/support/files.h"

#include <random>

#include "core/formats/file.h"

namespace glia::test {

std::filesystem::path sourceFolder() { return GLIA_SOURCE_FOLDER; }

std::filesystem::path buildFolder() { return GLIA_BUILD_FOLDER; }

std::string_view emulator() { return GLIA_EMULATOR; }

std::filesystem::path sharedData(std::string_view name) {
  return sourceFolder().parent_path() / "shared" / "data" / name;
}

ScratchFolder::ScratchFolder()
    : path_(std::filesystem::temp_directory_path() /
            ("glia-test-" + std::to_string(std::random_device()()))) {
  std::filesystem::create_directory(path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(std::string_view name, std::string_view bytes) const {
  auto file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  writeFile(file.string(), bytes);
  return file;
}

}  // namespace glia::test
