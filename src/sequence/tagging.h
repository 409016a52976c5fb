#pragma once

#include "novikoff/sequence.h"

namespace novikoff {

// Both throw DataError: unless every token has a tag, and unless the tagger takes such tokens.
void RequireTags(const Sequences& sequences);
void RequireFit(const Tagger& tagger, const Sequences& sequences);

}  // namespace novikoff
