// The .glia format: "GLIA", a version, one record, and a CRC-32 of all that precedes it.
#include "core/formats/model_file.h"

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/error.h"

namespace glia {
namespace {

static_assert(std::endian::native == std::endian::little, "values are stored as they lie");

constexpr std::string_view magic = "GLIA";
constexpr int maxNesting = 16;
constexpr uint32_t maxFields = 256;

uint32_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

struct Encoder {
  std::string bytes;

  void count(size_t size) {
    const auto stored = static_cast<uint32_t>(size);
    bytes.append(reinterpret_cast<const char*>(&stored), sizeof stored);
  }

  template <typename List>
  void put(const List& list) {
    count(list.size());
    if constexpr (std::is_arithmetic_v<typename List::value_type>) {
      bytes.append(reinterpret_cast<const char*>(list.data()), list.size() * sizeof list[0]);
    } else {
      for (const auto& item : list) put(item);
    }
  }

  void put(const Record& record) {
    count(record.fields().size());
    for (const auto& [name, value] : record.fields()) {
      put(name);
      count(value.index());
      std::visit([this](const auto& list) { put(list); }, value);
    }
  }
};

struct Decoder {
  std::string_view rest;
  int depth = 0;

  std::string_view take(size_t size) {
    if (size > rest.size()) throw Error("the model is malformed");
    const auto taken = rest.substr(0, size);
    rest.remove_prefix(size);
    return taken;
  }

  uint32_t count() {
    uint32_t stored = 0;
    std::memcpy(&stored, take(sizeof stored).data(), sizeof stored);
    return stored;
  }

  template <typename Number>
  std::vector<Number> numbers() {
    const auto bytes = take(count() * uint64_t{sizeof(Number)});
    std::vector<Number> list(bytes.size() / sizeof(Number));
    std::copy(bytes.begin(), bytes.end(), reinterpret_cast<char*>(list.data()));
    if (!std::all_of(list.begin(), list.end(), [](Number x) { return std::isfinite(x); })) {
      throw Error("the model holds a number that is not finite");
    }
    return list;
  }

  // Grows as items arrive, since the stated count may be a lie.
  template <typename Item>
  std::vector<Item> items(Item (Decoder::*next)()) {
    std::vector<Item> list;
    for (uint32_t left = count(); left > 0; --left) list.push_back((this->*next)());
    return list;
  }

  std::string text() { return std::string(take(count())); }

  Record::Value value() {
    switch (count()) {
      case 0:
        return numbers<float>();
      case 1:
        return numbers<double>();
      case 2:
        return items(&Decoder::text);
      case 3:
        return items(&Decoder::record);
      default:
        throw Error("the model is malformed");
    }
  }

  Record record() {
    const uint32_t fields = count();
    if (++depth > maxNesting || fields > maxFields)
      throw Error("the model is malformed: past the limits of {} records deep and {} fields",
                  maxNesting, maxFields);
    Record result;
    for (uint32_t field = 0; field < fields; ++field) {
      const std::string name = text();
      result.set(name, value());
    }
    --depth;
    return result;
  }
};

}  // namespace

std::string encodeRecord(const Record& record) {
  Encoder encoder{std::string(magic)};
  encoder.count(formatVersion);
  encoder.put(record);
  encoder.count(checksum(encoder.bytes));
  return std::move(encoder.bytes);
}

Record decodeRecord(std::string_view bytes) {
  if (bytes.empty()) throw Error("the file is empty");
  if (!bytes.starts_with(magic)) throw Error("not a Glia model");
  constexpr size_t word = sizeof(uint32_t);
  if (bytes.size() < 4 * word) throw Error("the model is cut short");
  const auto checked = bytes.substr(0, bytes.size() - word);
  Decoder decoder{checked.substr(magic.size())};
  if (const uint32_t version = decoder.count(); version > formatVersion) {
    throw Error("the model has format version {}, and this Glia reads up to version {}", version,
                formatVersion);
  }
  if (Decoder{bytes.substr(checked.size())}.count() != checksum(checked)) {
    throw Error("the model is damaged or cut short");
  }
  return decoder.record();
}

Record modelRecord(const Network& network, const TrainingSettings& settings) {
  Record model;
  model.setText("kind", network.kind());
  model.setRecord("network", network.store());
  model.setRecord("settings", settings.store());
  return model;
}

const Record& networkOf(const Record& model, std::string_view kind) {
  if (model.text("kind") != kind) {
    throw Error("the model is for [glia.{}], not [glia.{}]", model.text("kind"), kind);
  }
  return model.record("network");
}

}  // namespace glia
