// Tries every voicing within reach, some hundred at most, and gives up on each as soon as it can.
#include "core/music/voice_leading.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "core/music/short_list.h"

namespace glia {
namespace {

constexpr float parallelCost = 12;
constexpr float missingNoteCost = 6;
constexpr float commonToneCost = 1.2F;
constexpr float stepCost = 0.08F;  // for each semitone that an inner voice moves
constexpr float outOfRangeCost = 1.5F;

struct Range {
  int low, high;
};
constexpr std::array<Range, 4> ranges{{{60, 81}, {53, 74}, {48, 69}, {36, 62}}};
// How far below the voice above it each may lie.
constexpr std::array<int, 4> reaches{0, octave, octave, 19};

struct Option {
  int pitch;
  float cost;
};
using Options = ShortList<Option, 20>;

float inversionCost(const VoicingRequest& request, int bass) {
  const int interval = wrap(bass - request.chord.root, octave);
  if (interval == 0) {
    return request.chord.quality == Quality::diminished && !request.rootInBass ? 1 : 0;
  }
  if (request.rootInBass) return 4 * parallelCost;
  return interval <= 4 ? 0.45F : 2.2F;
}

float motionCost(const VoicingRequest& request, int voice, int pitch) {
  const Range range = ranges[voice];
  if (!request.before) return 0.03F * std::abs(2 * pitch - range.low - range.high);
  const int last = (*request.before)[voice];
  const int leap = std::abs(pitch - last);
  if (voice == 3) return 0.5F * stepCost * leap + (leap == 6 || leap > 7 ? 0.6F : 0);
  const bool common = last >= 0 && (request.chord.pitchClasses() & pitchClassBit(last)) != 0;
  return stepCost * leap + (common && leap > 0 ? commonToneCost : 0) + (leap > 5 ? 0.4F : 0);
}

// What a voice could sing, from the top down, and what that costs whatever the others do.
Options optionsFor(const VoicingRequest& request, int voice) {
  const Range range = ranges[voice];
  // Under a melody outside its own range, the voices stay in theirs as far as they can.
  const int top = std::min(request.melody - voice, range.high + 4);
  const int bottom = std::max(std::min(range.low - 4, request.melody - 10 * voice), request.lowest);
  const int notes = request.chord.pitchClasses();
  Options options;
  for (int pitch = top; pitch >= std::max(bottom, 0); --pitch) {
    if ((notes & pitchClassBit(pitch)) == 0) continue;
    const int outside = std::max({range.low - pitch, pitch - range.high, 0});
    const float cost = outOfRangeCost * outside + motionCost(request, voice, pitch);
    options.add({pitch, cost + (voice == 3 ? inversionCost(request, pitch) : 0)});
  }
  return options;
}

float spacingCost(int voice, int above, int pitch) {
  return 0.3F * std::max(above - pitch - reaches[voice], 0);
}

float chordalCost(const VoicingRequest& request, const FourParts& voices) {
  const int leadingNote = (request.key.tonic + 11) % octave;
  unsigned sounding = 0;
  int leadingNotes = 0;
  for (const int pitch : voices) {
    sounding |= pitchClassBit(pitch);
    leadingNotes += pitch % octave == leadingNote ? 1 : 0;
  }
  float cost = missingNoteCost * std::popcount(request.chord.pitchClasses() & ~sounding);
  if (leadingNotes > 1) cost += 1;
  // A muddy sound: close intervals low down.
  if (voices[2] - voices[3] < 5 && voices[3] < 45) cost += 0.8F;
  if (request.before && hasParallels(*request.before, voices)) cost += parallelCost;
  return cost;
}

// Where three voices do not fit, as many of the chord's notes as do.
VoicedChord squeeze(const VoicingRequest& request) {
  VoicedChord found{{request.melody, -1, -1, -1}, 10 * parallelCost};
  int voice = 1;
  for (int pitch = request.melody - 1; pitch >= std::max(request.lowest, 0) && voice < 4; --pitch) {
    if ((request.chord.pitchClasses() & pitchClassBit(pitch)) != 0) found.voices[voice++] = pitch;
  }
  return found;
}

}  // namespace

bool hasParallels(const FourParts& before, const FourParts& after) {
  for (int upper = 0; upper < 3; ++upper) {
    if (before[upper] == after[upper]) continue;
    for (int lower = upper + 1; lower < 4; ++lower) {
      const int interval = wrap(after[upper] - after[lower], octave);
      if ((interval == 0 || interval == 7) && before[lower] >= 0 &&
          interval == wrap(before[upper] - before[lower], octave)) {
        return true;
      }
    }
  }
  return false;
}

VoicedChord leadVoices(const VoicingRequest& request) {
  const Options altos = optionsFor(request, 1);
  const Options tenors = optionsFor(request, 2);
  const Options basses = optionsFor(request, 3);
  VoicedChord best{.cost = std::numeric_limits<float>::infinity()};
  for (const Option alto : altos) {
    const float one = alto.cost + spacingCost(1, request.melody, alto.pitch);
    for (const Option tenor : tenors) {
      const float two = one + tenor.cost + spacingCost(2, alto.pitch, tenor.pitch);
      if (tenor.pitch >= alto.pitch || two >= best.cost) continue;
      for (const Option bass : basses) {
        const float three = two + bass.cost + spacingCost(3, tenor.pitch, bass.pitch);
        if (bass.pitch >= tenor.pitch || three >= best.cost) continue;
        const FourParts voices{request.melody, alto.pitch, tenor.pitch, bass.pitch};
        const float cost = three + chordalCost(request, voices);
        if (cost < best.cost) best = {voices, cost};
      }
    }
  }
  return std::isfinite(best.cost) ? best : squeeze(request);
}

}  // namespace glia
