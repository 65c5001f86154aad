// Recasts pieces in other textures, metres and manners of playing. A model that has learned
// these is ready for music unlike the few pieces that it learned from.
#pragma once

#include <span>

#include "core/data/notes.h"
#include "core/math/random.h"

namespace glia::cli {

// A score, from a score whose melody is alone on the first channel. Any of `beats`, which are
// drum pieces in 4/4, may join it. A band is melody, bass, chords and drums.
Piece rearranged(const Piece& piece, std::span<const Piece* const> beats, bool forBand,
                 Random& random);

// As somebody might play it: to a click or freely, with uneven timing, lengths and loudness.
Piece performed(Piece piece, Random& random);

}  // namespace glia::cli
