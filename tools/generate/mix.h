// Integer scrambling, from which the generator takes all its randomness.
#pragma once

#include <cstdint>

namespace hashcut::generator {

inline constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;

// A permutation of the numbers of `Bits` bits: each step, an odd multiplier or a shifted xor, can be undone.
template <unsigned Bits = 64>
constexpr uint64_t mix(uint64_t value) {
  constexpr uint64_t mask = ~uint64_t{0} >> (64 - Bits);
  value = (value + golden_ratio) & mask;
  value = ((value ^ (value >> (Bits / 2 - 2))) * 0xbf58476d1ce4e5b9) & mask;
  value = ((value ^ (value >> (Bits / 2 - 5))) * 0x94d049bb133111eb) & mask;
  return value ^ (value >> (Bits / 2 - 1));
}

// Number `index` of a random stream. It needs no state, so any thread can make any part of the output.
constexpr uint64_t random_at(uint64_t stream, uint64_t index) { return mix(stream + index * golden_ratio); }

// Maps a random number evenly to 0 to bound - 1.
constexpr uint64_t scale(uint64_t random, uint64_t bound) {
  return static_cast<uint64_t>(static_cast<__uint128_t>(random) * bound >> 64);
}

}  // namespace hashcut::generator
