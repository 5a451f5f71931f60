#include <hashcut/base/error.h>
#include <hashcut/sets/bitset.h>

#include <algorithm>

#include "core/sets/set_bits.h"

namespace hashcut {

Bitset::Bitset(uint64_t size) : size_(size), memory_((size / 64 + (size % 64 != 0)) * 8) {}

void Bitset::clear() { std::ranges::fill(words(), 0); }

uint64_t Bitset::count() const { return count_set_bits(words()); }

template <typename Operation>
Bitset& Bitset::combine(const Bitset& other, Operation operation) {
  if (size_ != other.size_) throw Error("bitsets of different sizes cannot be combined");
  std::ranges::transform(words(), other.words(), words().begin(), operation);
  return *this;
}

Bitset& Bitset::operator&=(const Bitset& other) { return combine(other, std::bit_and<>()); }

Bitset& Bitset::operator|=(const Bitset& other) { return combine(other, std::bit_or<>()); }

Bitset& Bitset::operator-=(const Bitset& other) {
  return combine(other, [](uint64_t own, uint64_t taken) { return own & ~taken; });
}

void Bitset::for_each_batch(const IndexBatch& visit) const { list_set_bits(words(), 0, visit); }

}  // namespace hashcut
