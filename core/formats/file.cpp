// Whole files and folders, by UTF-8 path.
#include "core/formats/file.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#ifdef _WIN32
#include <io.h>
#endif

namespace glia {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

fs::path toPath(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string toText(const fs::path& path) {
  const auto text = path.generic_u8string();
  return {text.begin(), text.end()};
}

#ifdef _WIN32
File open(const fs::path& path, bool write) {
  return File(_wfopen(path.c_str(), write ? L"wb" : L"rb"));
}
bool reachDisk(std::FILE* file) { return std::fflush(file) == 0 && _commit(_fileno(file)) == 0; }
#else
File open(const fs::path& path, bool write) {
  return File(std::fopen(path.c_str(), write ? "wb" : "rb"));
}
bool reachDisk(std::FILE* file) { return std::fflush(file) == 0 && fsync(fileno(file)) == 0; }
#endif

std::error_code lastError() { return {errno, std::generic_category()}; }

std::error_code writeWhole(const fs::path& path, std::string_view bytes) {
  const File file = open(path, true);
  const bool written = file &&
                       std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                       reachDisk(file.get());
  return written ? std::error_code() : lastError();
}

}  // namespace

std::string readFile(const std::string& path, size_t maxBytes) {
  // Asking for the size first also refuses pipes and devices, which might never end.
  std::error_code failure;
  const auto size = fs::file_size(toPath(path), failure);
  if (failure) throw Error("{}: {}", path, failure.message());
  if (size > maxBytes) throw Error("{}: larger than the limit of {} MB", path, maxBytes >> 20);
  const File file = open(toPath(path), false);
  if (!file) throw Error("{}: {}", path, lastError().message());
  std::string bytes(size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, size, file.get()));
  if (std::ferror(file.get())) throw Error("{}: {}", path, lastError().message());
  return bytes;
}

void writeFile(const std::string& path, std::string_view bytes) {
  static std::atomic<unsigned> serial = 0;
  std::error_code failure;
  std::error_code ignored;
  // Through a link, the file that it points to is the one to replace.
  const fs::path target = fs::weakly_canonical(toPath(path), failure);
  const auto earlier = fs::status(target, ignored);
  if (fs::exists(earlier) && !fs::is_regular_file(earlier)) {
    throw Error("{}: cannot write: not a plain file", path);
  }
  // Renaming would pass over the protection.
  if (fs::exists(earlier) && (earlier.permissions() & fs::perms::owner_write) == fs::perms::none) {
    throw Error("{}: cannot write: the file is read-only", path);
  }
  const fs::path temporary = target.parent_path() / formatted(".glia-{}-{}", getpid(), ++serial);
  if (!failure) failure = writeWhole(temporary, bytes);
  if (!failure && fs::exists(earlier)) fs::permissions(temporary, earlier.permissions(), ignored);
  if (!failure) fs::rename(temporary, target, failure);
  if (!failure) return;
  fs::remove(temporary, ignored);
  throw Error("{}: cannot write: {}", path, failure.message());
}

bool isFile(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(toPath(path), ignored);
}

bool isFolder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(toPath(path), ignored);
}

std::vector<std::string> filesBelow(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code failure;
  fs::recursive_directory_iterator entry(toPath(folder),
                                         fs::directory_options::skip_permission_denied, failure);
  for (; !failure && entry != fs::recursive_directory_iterator(); entry.increment(failure)) {
    std::error_code ignored;
    if (toText(entry->path().filename()).starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(ignored)) {
      files.push_back(toText(entry->path()));
    }
    if (files.size() > maxFolderFiles) {
      throw Error("{}: holds more than the limit of {} files", folder, maxFolderFiles);
    }
  }
  if (failure) throw Error("{}: {}", folder, failure.message());
  std::sort(files.begin(), files.end());
  return files;
}

std::string extensionOf(std::string_view path) {
  return lowerCase(toText(toPath(path).extension()));
}

}  // namespace glia
