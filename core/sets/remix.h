#pragma once

#include <cstdint>

namespace hashcut {

// Another hash of a hash, for one whose bits have been used. It is the end of SplitMix64, and one-to-one.
inline uint64_t remix(uint64_t hash) {
  hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ hash >> 27) * 0x94d049bb133111eb;
  return hash ^ hash >> 31;
}

}  // namespace hashcut
