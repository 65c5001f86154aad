// The note model's weights, and the style of the music that it last learned.
//
//   last note -> summed embeddings -> GRU -> dense -> + clues -> relu -> a head for each field
//
// Each head's hidden layer is the one before it plus the embeddings of its own clues, so it sees
// the fields already drawn. question.h turns a head's outputs into logits.
#pragma once

#include "core/music/tokens.h"
#include "core/networks/embedding.h"
#include "core/networks/recurrent.h"

namespace glia {

struct MusicStyle {
  double tempo = defaultTempo;  // beats a minute
  Metre metre;
  uint16_t parts = 0;  // a bit for each channel heard; 0 before any training
  bool exact = false;  // learned from scores, not performances
  float pace = 4.5F;   // the mean log2 of the gaps between onsets, in ticks
};

class MusicModel : public Network {
 public:
  static constexpr std::string_view kindName = "music";
  // Numbers the tokens, inputs and questions that the weights belong to. Files store it, so a
  // change to any of those needs a new number, with the old one still understood.
  static constexpr int scheme = 1;
  static constexpr int inputWidth = 64;
  static constexpr int units = 128;

  struct Head {
    Embedding clues;
    Dense output;
  };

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

  std::vector<Matrix*> matrices();

  Embedding inputs;
  Recurrent recurrent;
  Dense shared;
  std::array<Head, fieldCount> heads;
  MusicStyle style;
  // Models with the same number are close enough to take over one another's running state.
  uint32_t lineage = 0;

 private:
  void makeLayers();
};

}  // namespace glia
