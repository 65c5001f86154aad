// Walks each stream's context through its passage, and writes down the questions and answers.
#include "core/music/note_batch.h"

#include <algorithm>
#include <memory>

namespace glia {
namespace {

// A note just ahead of a bar line belongs to the bar after it.
Tick barLineOf(const Passage& passage, size_t index) {
  const Tick onset = passage.piece[index].onset + (index > 0 ? maxLag : 0);
  return onset - wrap(onset, passage.barTicks);
}

size_t startOfBar(const Passage& passage, size_t index) {
  const Tick line = barLineOf(passage, index);
  const size_t earliest = index - std::min(index, Passage::lead);
  while (index > earliest && barLineOf(passage, index - 1) == line) --index;
  return index;
}

void spread(const auto& symbols, auto& columns, int row) {
  for (int slot = 0; slot < symbols.rows.size(); ++slot) columns[slot][row] = symbols.rows[slot];
}

}  // namespace

NoteBatch::NoteBatch(int streamCount, int stepCount)
    : streams(streamCount), steps(stepCount), starts(rows()) {
  for (auto& column : inputs) column.resize(rows(), unknown);
  const auto context = std::make_unique<Context>();
  for (const Field field : allFields) {
    Column& column = fields[indexOf(field)];
    Question blank;
    context->ask(field, {}, true, blank);
    column.questions.resize(rows(), blank);
    column.clues.resize(blank.clues.rows.size(), std::vector<int>(rows(), unknown));
    column.answers.resize(rows(), unknown);
  }
}

NoteFeeder::NoteFeeder(std::vector<Passage> passages, int streams)
    : passages_(std::move(passages)), streams_(streams) {}

NoteFeeder::NoteFeeder(std::vector<Passage> passages, int streams, uint64_t seed)
    : passages_(std::move(passages)),
      streams_(streams),
      next_(passages_.size()),
      endless_(true),
      random_(seed) {}

void NoteFeeder::rewind() {
  next_ = 0;
  for (Stream& stream : streams_) stream.rest = {};
}

NoteFeeder::Variation NoteFeeder::vary(const Passage& passage) {
  Variation variation;
  // Half of the readings keep their key, so that the corpus's keys and register stay likeliest.
  if (random_.chance(0.5F)) variation.transposition = random_.below(octave) - 5;
  for (const Token& token : passage.piece.subspan(passage.begin, passage.size())) {
    const int pitch = token[Field::pitch] + variation.transposition;
    if (!token.isDrum() && (pitch < 0 || pitch >= pitchCount)) variation.transposition = 0;
  }
  if (random_.chance(0.15F)) variation.lengthsHidden = random_.uniform(0.2F, 1.6F);
  variation.remembers = !random_.chance(0.04F);
  return variation;
}

// A riff or a fill is mostly read as the sequel to the last passage. A folder may hold more of
// them than of whole pieces, and a model that began as they do would play one endless fill.
bool NoteFeeder::followsOn(const Stream& stream, const Passage& passage) {
  const bool brief = passage.piece.back().onset <= 4 * passage.barTicks + beatTicks;
  return endless_ && brief && passage.barTicks == stream.context.barTicks() &&
         stream.context.noteCount() > 0 && random_.chance(0.9F);
}

bool NoteFeeder::startPassage(Stream& stream) {
  if (next_ == passages_.size()) {
    if (!endless_) return false;
    random_.shuffle(passages_);
    next_ = 0;
  }
  const bool first = stream.rest.piece.empty();
  Passage& passage = stream.rest = passages_[next_++];
  if (followsOn(stream, passage)) {
    const Tick end = stream.context.lastOnset() + 1;
    stream.delay = end + wrap(-end, passage.barTicks);
    return true;
  }
  stream.delay = 0;
  if (endless_) {
    stream.variation = vary(passage);
    // Or the streams would read a small corpus in unison.
    if (first && &stream != streams_.data()) passage.begin += random_.below(passage.size());
  }
  size_t from = passage.begin - std::min(passage.begin, Passage::lead);
  // Long pieces have few openings, and a model has to know how to begin with nothing to remember.
  if (endless_ && random_.chance(0.6F)) from = passage.begin = startOfBar(passage, passage.begin);
  stream.context.reset(barLineOf(passage, from), passage.barTicks);
  for (size_t index = from; index < passage.begin; ++index) stream.context.add(take(stream, index));
  return true;
}

Token NoteFeeder::take(Stream& stream, size_t index) {
  Token token = stream.rest.piece[index];
  const Variation& variation = stream.variation;
  token.onset = std::max(token.onset + stream.delay, stream.context.lastOnset());
  token.set(Field::time, timeClass(stream.context.lastOnset(), token.onset));
  if (!token.isDrum()) {
    const int pitch = token[Field::pitch] + variation.transposition;
    token.set(Field::pitch, std::clamp(pitch, 0, pitchCount - 1));
  }
  if (variation.lengthsHidden > 0 && random_.chance(variation.lengthsHidden)) {
    token.set(Field::duration, unknown);
  }
  return token;
}

void NoteFeeder::fillRow(Stream& stream, NoteBatch& batch, int row) {
  const Token token = take(stream, stream.rest.begin++);
  spread(stream.context.inputs(), batch.inputs, row);
  for (const Field field : allFields) {
    NoteBatch::Column& column = batch.fields[indexOf(field)];
    stream.context.ask(field, token, stream.variation.remembers, column.questions[row]);
    spread(column.questions[row].clues, column.clues, row);
    column.answers[row] = token[field];
  }
  stream.context.add(token);
}

int NoteFeeder::fill(NoteBatch& batch) {
  int notes = 0;
  for (int number = 0; number < batch.streams; ++number) {
    Stream& stream = streams_[number];
    for (int row = number; row < batch.rows(); row += batch.streams) {
      const bool ended = stream.rest.size() == 0;
      if (!ended || startPassage(stream)) {
        batch.starts[row] = ended && stream.delay == 0;
        fillRow(stream, batch, row);
        ++notes;
      } else {
        for (NoteBatch::Column& column : batch.fields) column.answers[row] = unknown;
      }
    }
  }
  return notes;
}

}  // namespace glia
