// Whole files and folders, by UTF-8 path. Worker threads only. Each Error starts with the path.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace glia {

constexpr size_t maxFileBytes = size_t{1} << 30;
constexpr size_t maxFolderFiles = 1'000'000;

// What a compressed file may unpack to, so that a small one cannot ask for much memory.
constexpr size_t maxUnpackedBytes(size_t packed) {
  return std::min(maxFileBytes, (size_t{32} << 20) + 100 * packed);
}

std::string readFile(const std::string& path, size_t maxBytes = maxFileBytes);
// Writes under a temporary name and renames, so that any failure leaves an earlier file whole.
void writeFile(const std::string& path, std::string_view bytes);

bool isFile(const std::string& path);
bool isFolder(const std::string& path);
// Every file below `folder`, sorted, without hidden ones (.DS_Store, ._tune.mid, .git/).
std::vector<std::string> filesBelow(const std::string& folder);
// In lower case, with its dot: ".mid".
std::string extensionOf(std::string_view path);

// Gives a file's bytes to `parse`, and puts the path in front of any Error that it throws.
auto parseFile(const std::string& path, auto&& parse, size_t maxBytes = maxFileBytes) {
  const std::string bytes = readFile(path, maxBytes);
  try {
    return parse(std::string_view(bytes));
  } catch (const Error& error) {
    throw Error("{}: {}", path, error.what());
  }
}

}  // namespace glia
