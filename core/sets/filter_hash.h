#pragma once

#ifndef XXH_INLINE_ALL
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace hashcut {

// The hash by which a Bloom filter knows a key. Filter files depend on it, so it never changes.
inline uint64_t filter_hash(std::string_view key) { return XXH3_64bits(key.data(), key.size()); }

}  // namespace hashcut
