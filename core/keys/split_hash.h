#pragma once

#include "core/keys/key_bytes.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace hashcut {

// The part of `split` that a key goes to. Users keep parts, so this never changes. The seed keeps it apart from the
// hash of filter files, or the filter of one part would use only a few of its blocks.
inline unsigned part_of(Bytes key, unsigned parts) {
  return static_cast<unsigned>(Uint128{XXH3_64bits_withSeed(key.data(), key.size(), 1)} * parts >> 64);
}

}  // namespace hashcut
