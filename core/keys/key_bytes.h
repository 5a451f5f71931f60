// Integers and addresses as keys. Each has one spelling as bytes, which sort as the values do and which filter files
// and `split` hash, so they must never change:
//
//     integer   | 0 if negative, else 1 | 8 bytes, big-endian two's complement |
//     address   | 4 or 6 | 4 or 16 bytes, in network order | prefix length, for a range that --mask did not make |
//
// Those that fit 32 bits travel as Numbers instead, in the same order.
#pragma once

#include <hashcut/keys/key_options.h>

#include "core/base/bytes.h"
#include "core/base/entries.h"
#include "core/keys/address.h"
#include "core/keys/integer.h"

namespace hashcut {

inline constexpr size_t longest_typed_key = 18;
inline constexpr uint64_t integer_bias = uint64_t{1} << 31;

inline bool is_number(Integer integer) {
  return integer.bits + (integer.negative ? integer_bias : 0) < (integer.negative ? integer_bias : 2 * integer_bias);
}
inline Number number_of(Integer integer) { return integer.bits + integer_bias; }
inline Integer integer_of(Number number) { return {number - integer_bias, number < integer_bias}; }
inline Integer integer_of(Bytes key) { return {load_big_endian(key.data() + 1), key[0] == 0}; }

// These write to padded memory, and return the key.
inline Bytes put_key(char* to, Integer integer) {
  *to = integer.negative ? 0 : 1;
  return between(to, put_big_endian(to + 1, integer.bits, 8));
}

inline Bytes put_key(char* to, Address address) {
  const auto low = static_cast<uint64_t>(address.bits);
  *to = address.is_v4() ? 4 : 6;
  if (address.is_v4()) return between(to, put_big_endian(to + 1, low, 4));
  return between(to, put_big_endian(put_big_endian(to + 1, static_cast<uint64_t>(address.bits >> 64), 8), low, 8));
}

inline Bytes put_key(char* to, Network range) {
  const size_t size = put_key(to, range.first).size();
  to[size] = static_cast<char>(range.prefix);
  return {to, size + 1};
}

inline Bytes put_key(char* to, Number number, KeyType type) {
  return type == KeyType::integer ? put_key(to, integer_of(number))
                                  : put_key(to, Address::from_v4(static_cast<uint32_t>(number)));
}

inline bool is_range(Bytes address_key) { return address_key.size() % 4 == 2; }

inline Address address_of(Bytes key) {
  const uint64_t first = load_big_endian(key.data() + 1);
  if (key[0] == 4) return Address::from_v4(static_cast<uint32_t>(first >> 32));
  return {Uint128{first} << 64 | load_big_endian(key.data() + 9)};
}

inline Network range_of(Bytes key) { return {address_of(key), static_cast<uint8_t>(key.back())}; }

// Spells a batch of Numbers as Bytes, for the stages that know only those.
class NumberSpeller {
 public:
  explicit NumberSpeller(KeyType type) : type_(type) {}

  Entries<Bytes> spell(const Entries<Number>& numbers) {
    for (size_t i = 0; i < numbers.size; ++i) keys_[i] = put_key(text_ + i * stride, numbers.keys[i], type_);
    return {numbers.size, keys_, numbers.counts, numbers.positions};
  }
  static Entries<Bytes> spell(const Entries<Bytes>& keys) { return keys; }

 private:
  static constexpr size_t stride = 9;

  KeyType type_;
  Bytes keys_[batch_capacity];
  char text_[batch_capacity * stride + key_padding];
};

}  // namespace hashcut
