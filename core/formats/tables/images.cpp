// Folders of images, with a subfolder for each label.
namespace {

// stb grows its buffers to whatever a PNG's chunks claim or unpack to, whatever its sides.
thread_local size_t largestImageBuffer = 0;

}  // namespace

#define STBI_MALLOC std::malloc
#define STBI_FREE std::free
#define STBI_REALLOC(block, size) \
  ((size) > largestImageBuffer ? nullptr : std::realloc(block, size))
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_ONLY_PNM
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#include <stb/stb_image.h>

#include <algorithm>
#include <cmath>

#include "core/formats/file.h"
#include "core/formats/tables/readers.h"

namespace glia {
namespace {

// No real compression does better, so a small file cannot claim to be a huge image.
constexpr size_t mostPixelsPerByte = 8192;

struct Image {
  int width = 0;
  int height = 0;
  std::vector<float> greys;
};

Image decodeImage(std::string_view bytes) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const int size = static_cast<int>(bytes.size());
  Image image;
  int channels = 0;
  if (!stbi_info_from_memory(data, size, &image.width, &image.height, &channels)) {
    throw Error("not a PNG, JPEG, BMP or binary PGM or PPM image");
  }
  image.height = std::abs(image.height);  // a BMP may be stored top down
  if (std::max(image.width, image.height) > maxImageSide || image.width < 1 || image.height < 1) {
    throw Error("{} by {} pixels, where a side is 1 to {}", image.width, image.height,
                maxImageSide);
  }
  const size_t pixels = size_t{1} * image.width * image.height;
  // Some releases of stb read on past the end of a PGM file, and swap the bytes of a deep one.
  const bool plain = bytes.starts_with('P');
  if (plain && stbi_is_16_bit_from_memory(data, size)) throw Error("has more than 8 bits a pixel");
  if (plain ? pixels * channels >= bytes.size() : pixels > mostPixelsPerByte * bytes.size()) {
    throw Error("the image is cut short");
  }
  if (pixels * sizeof(float) > maxUnpackedBytes(bytes.size())) {
    throw Error("{} by {} pixels are past the limit for a file of its size", image.width,
                image.height);
  }
  // Up to 8 bytes a pixel, in buffers that double.
  largestImageBuffer = 20 * pixels + 2 * bytes.size() + 4096;
  const std::unique_ptr<stbi_uc, void (*)(void*)> loaded(
      stbi_load_from_memory(data, size, &image.width, &image.height, &channels, 2),
      stbi_image_free);
  if (!loaded) throw Error("the image is damaged or cut short");
  image.greys.resize(pixels);
  for (size_t at = 0; at < pixels; ++at) {  // as seen on white
    const stbi_uc* pixel = loaded.get() + 2 * at;
    image.greys[at] = 255 - static_cast<float>((255 - pixel[0]) * pixel[1]) / 255;
  }
  return image;
}

// Each new pixel is the mean of those that it covers.
Image resized(const Image& from, int width, int height) {
  Image to{width, height, {}};
  const auto covered = [](int64_t place, int before, int after) {
    const auto first = static_cast<int>(place * before / after);
    return std::pair(first, std::max(first + 1, static_cast<int>((place + 1) * before / after)));
  };
  for (int y = 0; y < height; ++y) {
    const auto [top, bottom] = covered(y, from.height, height);
    for (int x = 0; x < width; ++x) {
      const auto [left, right] = covered(x, from.width, width);
      double sum = 0;
      for (int row = top; row < bottom; ++row) {
        for (int at = left; at < right; ++at) sum += from.greys[row * from.width + at];
      }
      to.greys.push_back(static_cast<float>(sum / ((bottom - top) * (right - left))));
    }
  }
  return to;
}

// The first folder on the way from `folder` down to `file`, or nothing.
std::string_view labelOf(std::string_view folder, std::string_view file) {
  if (folder.empty()) return {};
  file.remove_prefix(file.find_first_not_of('/', folder.size()));
  const size_t slash = file.find('/');
  return slash == std::string_view::npos ? std::string_view() : file.substr(0, slash);
}

Table tableFor(int width, int height, bool labelled) {
  if (int64_t{width} * height >= maxColumns) {
    throw Error("images of {} by {} pass the limit of {} pixels; choose a smaller 'size'", width,
                height, maxColumns - 1);
  }
  std::vector<Column> columns(width * height);
  if (labelled) columns.push_back({"", true});
  Table table(std::move(columns), width * height);
  table.setImageWidth(width);
  return table;
}

}  // namespace

bool isImagePath(const std::string& path) {
  constexpr auto extensions = names(".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".pnm");
  return std::find(extensions.begin(), extensions.end(), extensionOf(path)) != extensions.end();
}

TableReading readImages(const std::string& folder, const std::vector<std::string>& files,
                        const TableOptions& options) {
  const bool labelled = std::any_of(files.begin(), files.end(), [&](const std::string& file) {
    return isImagePath(file) && !labelOf(folder, file).empty();
  });
  TableReading reading;
  int width = options.imageWidth;
  int height = options.imageHeight;
  for (const auto& file : files) {
    const std::string_view label = labelOf(folder, file);
    if (label.empty() && !isImagePath(file)) continue;  // a read-me or a licence
    Image image;
    try {
      if (labelled && label.empty()) throw Error("{}: is in no label's subfolder", file);
      image = parseFile(file, decodeImage);
    } catch (const Error& error) {
      reading.leaveOut(error.what());
      continue;
    }
    if (width == 0) width = image.width, height = image.height;
    if (reading.table.empty()) reading.table = tableFor(width, height, labelled);
    if (image.width != width || image.height != height) image = resized(image, width, height);
    std::vector<Value> values(image.greys.begin(), image.greys.end());
    if (labelled) values.push_back(valueOf(label));
    reading.table.add(values);
  }
  if (reading.table.empty()) throw Error("{}", reading.problems[0]);
  return reading;
}

}  // namespace glia
