// A loop made of the last bars.
#include "core/music/loop.h"

#include <cmath>

#include "core/music/beat_clock.h"

namespace glia {
namespace {

DrawnNote moved(DrawnNote note, double beats) {
  note.onset += beats;
  note.note.beat += beats;
  return note;
}

}  // namespace

void Loop::forgetHistory() {
  history_.clear();
  start_ = 0;
}

bool Loop::hold(double end, double length) {
  const double start = end - length;
  // Too little has been played. A short rest at the start does not count as missing.
  if (history_.begin() == 0 && (history_.empty() || history_[0].onset > start + 1)) return false;
  notes_.clear();
  for (size_t number = history_.begin(); number < history_.end(); ++number) {
    const double beat = history_[number].onset + beatTolerance;
    if (beat >= start && beat < end) notes_.push_back(moved(history_[number], -start));
  }
  start_ = start;
  length_ = length;
  return holding();
}

long Loop::placeAt(double beat) const {
  const double pass = std::floor((beat - start_) / length_);
  const double offset = beat - start_ - pass * length_;
  const auto next = std::partition_point(notes_.begin(), notes_.end(), [&](const DrawnNote& note) {
    return note.onset < offset - beatTolerance;
  });
  return static_cast<long>(pass) * std::ssize(notes_) + (next - notes_.begin());
}

long Loop::passOf(long place) const {
  return static_cast<long>(std::floor(static_cast<double>(place) / notes_.size()));
}

DrawnNote Loop::at(long place) const {
  const long pass = passOf(place);
  return moved(notes_[place - pass * std::ssize(notes_)], start_ + pass * length_);
}

void Loop::replace(long place, const DrawnNote& note) {
  const long pass = passOf(place);
  notes_[place - pass * std::ssize(notes_)] = moved(note, -start_ - pass * length_);
}

}  // namespace glia
