// Unpacking gzip files with zlib.
#include "core/formats/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <memory>

#include "core/formats/file.h"

namespace glia {

std::string gunzip(std::string_view bytes) {
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);

  // The size that the file states is not trusted: room is made as data really comes.
  std::string plain;
  const size_t limit = maxUnpackedBytes(bytes.size());
  for (size_t filled = 0;;) {
    if (filled == limit)
      throw Error("unpacks past the limit of {} MB for a file of its size", limit >> 20);
    if (filled == plain.size()) plain.resize(std::min(2 * (filled + bytes.size()), limit));
    stream.next_out = reinterpret_cast<Bytef*>(plain.data() + filled);
    stream.avail_out = static_cast<uInt>(plain.size() - filled);
    const int status = inflate(&stream, Z_NO_FLUSH);
    filled = plain.size() - stream.avail_out;
    if (status == Z_OK) continue;
    if (status != Z_STREAM_END) throw Error("the gzip data is damaged or cut short");
    if (!isGzip(bytes.substr(bytes.size() - stream.avail_in))) {
      plain.resize(filled);
      return plain;
    }
    inflateReset(&stream);  // several files joined
  }
}

}  // namespace glia
