// The notes that are sounding, and those about to.
#include "core/music/voices.h"

#include <algorithm>

namespace glia {

Voices::Voices() {
  sounding_.reserve(capacity);
  scheduled_.reserve(capacity);
  events_.reserve(8 * capacity);
}

void Voices::endWhere(auto&& chosen) {
  std::erase_if(sounding_, [&](const Voice& voice) {
    if (!chosen(voice)) return false;
    events_.push_back({voice.note.pitch, 0, voice.note.channel});
    return true;
  });
}

void Voices::thinTo(size_t notes) {
  while (sounding_.size() > notes) {
    const auto drum = std::find_if(sounding_.begin(), sounding_.end(), [](const Voice& voice) {
      return voice.note.channel == drumChannel;
    });
    const NoteEvent note = (drum == sounding_.end() ? sounding_.front() : *drum).note;
    end(note.pitch, note.channel);
  }
}

void Voices::start(NoteEvent note, double end) {
  // There must always be room left to end every note.
  if (events_.size() + sounding_.size() + 2 > events_.capacity()) return;
  this->end(note.pitch, note.channel);
  thinTo(polyphony_ - 1);
  sounding_.push_back({note, 0, end});
  events_.push_back(note);
}

void Voices::schedule(NoteEvent note, double beat, double end) {
  if (scheduled_.size() < capacity) scheduled_.push_back({note, beat, end});
}

void Voices::startDue(double beat) {
  std::erase_if(scheduled_, [&](const Voice& voice) {
    if (voice.start > beat) return false;
    start(voice.note, voice.end);
    return true;
  });
}

void Voices::endDue(double beat) {
  endWhere([&](const Voice& voice) { return voice.end <= beat; });
}

double Voices::nextStart() const {
  double next = never;
  for (const Voice& voice : scheduled_) next = std::min(next, voice.start);
  return next;
}

double Voices::nextEnd() const {
  double next = never;
  for (const Voice& voice : sounding_) next = std::min(next, voice.end);
  return next;
}

bool Voices::setEnd(int pitch, int channel, double end) {
  for (Voice& voice : sounding_) {
    if (voice.note.pitch != pitch || voice.note.channel != channel) continue;
    voice.end = end;
    return true;
  }
  return false;
}

void Voices::end(int pitch, int channel) {
  endWhere([&](const Voice& v) { return v.note.pitch == pitch && v.note.channel == channel; });
}

void Voices::silence(uint16_t channels) {
  const auto chosen = [&](const Voice& voice) { return (channels >> voice.note.channel & 1) != 0; };
  std::erase_if(scheduled_, chosen);
  endWhere(chosen);
}

void Voices::shift(double beats) {
  for (auto* voices : {&sounding_, &scheduled_}) {
    for (Voice& voice : *voices) {
      voice.start += beats;
      voice.end += beats;
    }
  }
}

void Voices::setPolyphony(size_t notes) {
  polyphony_ = notes == 0 ? capacity : std::min(notes, capacity);
  thinTo(polyphony_);
}

std::optional<NoteEvent> Voices::nextEvent() {
  if (sent_ < events_.size()) return events_[sent_++];
  events_.clear();
  sent_ = 0;
  return {};
}

}  // namespace glia
