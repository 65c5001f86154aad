// Compressed files, made on the spot.
#pragma once

#include <string>
#include <string_view>

namespace glia::test {

std::string gzipped(std::string_view bytes);
// Of one bit a pixel. Each of the `rows` starts with a byte for its filter.
std::string blackPng(int width, int height, std::string_view rows);

}  // namespace glia::test
