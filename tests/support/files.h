// Where tests and benchmarks find files, and where they put their own.
#pragma once

#include <filesystem>
#include <string_view>

namespace glia::test {

std::filesystem::path sourceFolder();
std::filesystem::path buildFolder();
// What runs the built programs, or nothing where this machine can.
std::string_view emulator();
// A public data set in ../shared/data, which a checkout may lack.
std::filesystem::path sharedData(std::string_view name);

// A new, empty folder that is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
  // Makes any folders that `name` passes through.
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace glia::test
