// The hashes that cut keys into buckets and place them in tables. Seeds are random, so no input can be made to pile up.
#pragma once

#include <atomic>
#include <cstdint>

#include "core/base/rows.h"

namespace hashcut {

uint64_t random_seed();

// With this seed, a Number is its own hash and Bytes get the hash of filter files. Buckets then follow a filter's
// blocks.
inline constexpr uint64_t filter_seed = 0;

void hash_keys(const Rows<Number>& rows, uint64_t seed, uint64_t* hashes);
void hash_keys(const Rows<WideNumber>& rows, uint64_t seed, uint64_t* hashes);
void hash_keys(const Rows<Bytes>& rows, uint64_t seed, uint64_t* hashes);

// Tests clear bits here to force collisions among hashes with a random seed.
inline std::atomic<uint64_t> hash_mask_for_tests = UINT64_MAX;

}  // namespace hashcut
