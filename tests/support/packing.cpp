// Compressed files, by zlib.
#include "tests/support/packing.h"

#include <zlib.h>

#include <cstdint>

namespace glia::test {

namespace {

std::string deflated(std::string bytes, int windowBits) {
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, windowBits, MAX_MEM_LEVEL,
               Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string fourBytes(uint32_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16),
          static_cast<char>(number >> 8), static_cast<char>(number)};
}

std::string pngChunk(const char* type, const std::string& data) {
  const std::string body = type + data;
  return fourBytes(data.size()) + body +
         fourBytes(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

}  // namespace

std::string gzipped(std::string_view bytes) { return deflated(std::string(bytes), MAX_WBITS + 16); }

std::string blackPng(int width, int height, std::string_view rows) {
  return "\x89PNG\r\n\x1A\n" +
         pngChunk("IHDR", fourBytes(width) + fourBytes(height) + std::string("\1\0\0\0\0", 5)) +
         pngChunk("IDAT", deflated(std::string(rows), MAX_WBITS)) + pngChunk("IEND", "");
}

}  // namespace glia::test
