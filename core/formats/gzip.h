// Unpacking gzip files. Worker threads only.
#pragma once

#include <string>
#include <string_view>

namespace glia {

inline bool isGzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }
// Throws an Error for damaged or cut data, and past maxUnpackedBytes().
std::string gunzip(std::string_view bytes);

}  // namespace glia
