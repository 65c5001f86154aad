// The note model's weights, and the style of the music that it last learned.
#pragma once

#include "core/data/notes.h"
#include "core/networks/network.h"

namespace glia {

struct MusicStyle {
  double tempo = defaultTempo;  // beats a minute
  Metre metre;
  uint16_t parts = 0;  // a bit for each channel heard; 0 before any training
};

class MusicModel : public Network {
 public:
  static constexpr std::string_view kindName = "music";

  // With random weights.
  explicit MusicModel(uint64_t seed = 1);
  explicit MusicModel(const Record& record);

  std::string_view kind() const override { return kindName; }
  std::unique_ptr<Network> clone() const override;
  Record store() const override;
  std::vector<int> layerSizes() const override;
  size_t links() const override;
  void randomize(Random& random) override;
  void injure(const Injury& injury) override;

  MusicStyle style;
};

}  // namespace glia
