// Sounds the harmoniser's chords under the performer's keys.
#include "core/music/harmony.h"

namespace glia {
namespace {

// The soprano, which is the performer's, has the first.
constexpr uint8_t channelOf(size_t voice) { return voice + 1; }

}  // namespace

void Harmony::move(const Voicing& voicing, uint16_t muted, Voices& voices) {
  for (size_t voice = 0; voice < voicing.size(); ++voice) {
    if (voicing[voice] != voicing_[voice]) voices.end(voicing_[voice], channelOf(voice));
  }
  // A little under the melody, which should lead.
  const auto velocity = static_cast<uint8_t>(melody_.velocity - melody_.velocity / 6);
  for (size_t voice = 0; voice < voicing.size(); ++voice) {
    const int pitch = voicing[voice];
    const uint8_t channel = channelOf(voice);
    if (pitch < 0 || (muted >> channel & 1) != 0 || voices.setEnd(pitch, channel, never)) continue;
    voices.start({static_cast<uint8_t>(pitch), velocity, channel});
  }
  voicing_ = voicing;
}

void Harmony::sound(const Voicing& voicing, NoteEvent melody, uint16_t muted, Voices& voices) {
  melody_ = melody;
  held_ = true;
  move(voicing, muted, voices);
}

void Harmony::release(NoteEvent key, Voices& voices) {
  if (!held_ || key.pitch != melody_.pitch || key.channel != melody_.channel) return;
  held_ = false;
  move(silent, 0, voices);
}

void Harmony::close(double end, uint16_t muted, Voices& voices) {
  if (!begun()) return;
  move(harmonizer.close(), muted, voices);
  if (held_) return;
  for (size_t voice = 0; voice < voicing_.size(); ++voice) {
    voices.setEnd(voicing_[voice], channelOf(voice), end);
  }
}

void Harmony::forgetChord() {
  voicing_ = silent;
  melody_ = {};
  held_ = false;
}

std::optional<int> Harmony::heldPitch() const {
  return held_ ? std::optional<int>(melody_.pitch) : std::nullopt;
}

}  // namespace glia
