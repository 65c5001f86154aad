// Runs a predictor through whole pieces.
#include "core/music/composing.h"

#include <algorithm>
#include <utility>

namespace glia {
namespace {

// A key that is struck again has to come up first.
void endOverlaps(std::vector<Note>& notes) {
  std::vector<Note*> latest(size_t{channelCount} * pitchCount);
  for (Note& note : notes) {
    Note* before = std::exchange(latest[note.channel * pitchCount + note.pitch], &note);
    if (before == nullptr || before->beat >= note.beat) continue;
    before->beats = std::min(before->beats, static_cast<float>(note.beat - before->beat));
    before->sustainedBeats = before->beats;
  }
}

}  // namespace

Piece compose(const MusicModel& model, size_t notes, uint64_t seed, const Steering& steering) {
  Piece piece{.tempos = {{0, model.style.tempo}}, .metre = model.style.metre};
  Predictor predictor;
  predictor.setModels(&model);
  predictor.setBar(piece.metre.beatsPerBar());
  Random random(seed);
  piece.notes.reserve(notes);
  while (piece.notes.size() < notes) {
    const DrawnNote drawn = predictor.draw(steering, random);
    predictor.observe(drawn);
    piece.notes.push_back(drawn.note);
  }
  endOverlaps(piece.notes);
  piece.settle();
  return piece;
}

Surprise evaluate(const MusicModel& model, const Corpus& corpus, const Steering& steering) {
  Surprise total;
  Predictor predictor;
  predictor.setModels(&model);
  for (const Piece* piece : corpus.pieces()) {
    predictor.reset();
    predictor.setBar(piece->metre.beatsPerBar());
    for (const Token& token : tokenize(*piece)) total += predictor.score(token, steering);
  }
  return total;
}

}  // namespace glia
