// The boxes, names and files that the examples in the objects' message tables refer to.
#pragma once

#include <algorithm>
#include <array>

#include "externals/objects/catalog.h"
#include "tests/support/pd_host.h"

namespace glia::test {

struct Furniture {
  const char* box;
  const char* setUp;
};

constexpr std::array<Furniture, 12> furniture{{
    {"glia.data -name examples", "builtin xor, write rows.csv"},
    {"glia.midi -name tunes", "read tune.mid"},
    {"glia.train -name teacher -epochs 3", "data examples"},
    {"glia.mlp -name net -epochs 3 2 4 1", "data examples, write model.glia"},
    {"glia.rnn -name followed 1 4 1", "info"},
    {"text define lines", "set 0 1 1"},
    {"array define pair 2", ""},
    {"array define first 9", ""},
    {"array define second 9", ""},
    {"array define third 9", ""},
    {"array define dry 70", ""},
    {"array define wet 70", ""},
}};

inline TestBox& addFurniture(Patch& patch, const Furniture& piece) {
  TestBox& box = patch.add(piece.box);
  box.send(piece.setUp);
  if (std::string_view(piece.box).starts_with("glia.")) box.send("wait");
  return box;
}

inline void copyTuneTo(const std::filesystem::path& folder) {
  std::filesystem::copy(sourceFolder() / "patches/tunes/frere-jacques.mid", folder / "tune.mid");
}

// In the order of `furniture`.
inline std::vector<TestBox*> furnish(Patch& patch) {
  copyTuneTo(patch.folder());
  std::vector<TestBox*> boxes;
  boxes.reserve(furniture.size());
  for (const Furniture& piece : furniture) boxes.push_back(&addFurniture(patch, piece));
  return boxes;
}

inline std::string boxText(const pd::ObjectClass& type, std::string_view flags = "") {
  return formatted("{} {} {}", type.name, flags, type.example);
}

inline std::string exampleOf(const pd::Message& message) {
  return formatted("{} {}", message.name, message.example);
}

inline bool takes(const pd::ObjectClass& type, std::string_view message) {
  return std::ranges::count(type.table.messages, message, &pd::Message::name) > 0;
}

}  // namespace glia::test
