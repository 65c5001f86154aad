// The .glia format, which also holds what -k keeps in a patch. docs/formats.md gives the layout.
#pragma once

#include <string>
#include <string_view>

#include "core/data/record.h"
#include "core/formats/file.h"
#include "core/learning/settings.h"
#include "core/networks/network.h"

namespace glia {

constexpr uint32_t formatVersion = 1;

std::string encodeRecord(const Record& record);
// Checks the bytes whole. Throws an Error for foreign, damaged, cut or newer ones.
Record decodeRecord(std::string_view bytes);

// A model is a record with the text "kind", and the records "network" and "settings".
Record modelRecord(const Network& network, const TrainingSettings& settings);
// The "network" of a model. Throws an Error that names both kinds where it is of another.
const Record& networkOf(const Record& model, std::string_view kind);

template <typename Kind>
std::unique_ptr<Kind> networkIn(const Record& model) {
  return std::make_unique<Kind>(networkOf(model, Kind::kindName));
}

// Worker threads.
template <typename Kind>
std::unique_ptr<Kind> readNetwork(const std::string& path) {
  return parseFile(path,
                   [](std::string_view bytes) { return networkIn<Kind>(decodeRecord(bytes)); });
}

}  // namespace glia
