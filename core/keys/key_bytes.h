// Integers and addresses as keys. Each has three encodings, all one-to-one and in the order of the values:
//
//     Number       integers from -2^31 to 2^32 - 1, plus 2^31; IPv4 addresses
//     WideNumber   any integer, plus 2^63; any address, IPv4 first
//     Bytes        integer   | 0 if negative, else 1 | 8 bytes, big-endian two's complement |
//                  address   | 4 or 6 | 4 or 16 bytes, in network order | prefix length, for a range |
//
// A scan gives each key in the narrowest that holds it. Filter files and `split` hash the Bytes, so those never change.
// A range that --mask has made has no prefix length here.
#pragma once

#include <hashcut/keys/key_options.h>

#include <functional>

#include "core/base/bytes.h"
#include "core/base/rows.h"
#include "core/keys/address.h"
#include "core/keys/integer.h"

namespace hashcut {

inline constexpr size_t longest_typed_key = 18;
inline constexpr uint64_t integer_bias = uint64_t{1} << 31;

inline bool is_number(Integer integer) {
  const uint64_t negative = integer.negative;  // the signs of hashes cannot be predicted
  return integer.bits + negative * integer_bias < (2 - negative) * integer_bias;
}
inline Number number_of(Integer integer) { return integer.bits + integer_bias; }
inline Integer integer_of(Number number) { return {number - integer_bias, number < integer_bias}; }
inline Integer integer_of(Bytes key) { return {load_big_endian(key.data() + 1), key[0] == 0}; }

// How many bits the WideNumbers of a type have.
inline unsigned wide_bits_of(KeyType type) { return type == KeyType::integer ? 65 : 128; }

inline WideNumber wide_number_of(Integer integer) {
  return WideNumber{(integer.bits >> 63) & !integer.negative} << 64 | (integer.bits ^ uint64_t{1} << 63);
}
inline Integer integer_of(WideNumber number) {
  return {static_cast<uint64_t>(number) ^ uint64_t{1} << 63, number >> 63 == 0};
}

// The IPv4 addresses change places with the IPv6 addresses below their mapped form.
inline WideNumber wide_number_of(Address address) {
  if (address.is_v4()) return static_cast<uint32_t>(address.bits);
  return address.bits < Address::from_v4(0).bits ? address.bits + (uint64_t{1} << 32) : address.bits;
}
inline Address address_of(WideNumber number) {
  if (number <= UINT32_MAX) return Address::from_v4(static_cast<uint32_t>(number));
  return {number <= Address::from_v4(UINT32_MAX).bits ? number - (uint64_t{1} << 32) : number};
}
inline Address address_of(Number number) { return Address::from_v4(static_cast<uint32_t>(number)); }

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

template <typename Key>
  requires is_fixed_width<Key>
inline Bytes put_key(char* to, Key number, KeyType type) {
  return type == KeyType::integer ? put_key(to, integer_of(number)) : put_key(to, address_of(number));
}

inline bool is_range(Bytes address_key) { return address_key.size() % 4 == 2; }

inline Address address_of(Bytes key) {
  const uint64_t first = load_big_endian(key.data() + 1);
  if (key[0] == 4) return Address::from_v4(static_cast<uint32_t>(first >> 32));
  return {Uint128{first} << 64 | load_big_endian(key.data() + 9)};
}

inline Network range_of(Bytes key) { return {address_of(key), static_cast<uint8_t>(key.back())}; }

// The same rows with WideNumbers for keys, which may lie in `room`. No key may be a range.
template <typename Key>
Rows<WideNumber> widen(const Rows<Key>& rows, KeyType type, WideNumber* room) {
  if constexpr (std::is_same_v<Key, WideNumber>) return rows;
  for (size_t i = 0; i < rows.size; ++i) {
    room[i] =
        type == KeyType::integer ? wide_number_of(integer_of(rows.keys[i])) : wide_number_of(address_of(rows.keys[i]));
  }
  return {room, rows};
}

// The reverse of spelling: calls `visit` with the rows of each lane, as a scan would give them.
template <typename Visit>
void for_each_narrowest(const Rows<Bytes>& rows, KeyType type, Visit visit) {
  if (type == KeyType::text) return visit(rows);
  const auto give = [&]<typename Key>(RowBuffer<Key>&& room, auto belongs, auto convert) {
    uint16_t indexes[batch_capacity];
    size_t size = 0;
    for (size_t i = 0; i < rows.size; ++i) {
      if (!belongs(rows.keys[i])) continue;
      room.keys[size] = convert(rows.keys[i]);
      indexes[size++] = static_cast<uint16_t>(i);
    }
    if (size > 0) visit(Rows<Key>(room.keys, room.pick_columns(rows, {indexes, size})));
  };
  const bool is_integer = type == KeyType::integer;
  const auto is_bytes = [=](Bytes key) { return !is_integer && is_range(key); };
  const auto is_narrow = [=](Bytes key) { return is_integer ? is_number(integer_of(key)) : key.size() == 5; };
  const auto wide = [=](Bytes key) {
    return is_integer ? wide_number_of(integer_of(key)) : wide_number_of(address_of(key));
  };
  give(RowBuffer<Number>(), is_narrow,
       [=](Bytes key) { return is_integer ? number_of(integer_of(key)) : static_cast<Number>(wide(key)); });
  give(RowBuffer<WideNumber>(), [=](Bytes key) { return !is_narrow(key) && !is_bytes(key); }, wide);
  give(RowBuffer<Bytes>(), is_bytes, std::identity());
}

// Gives the same rows with Bytes for keys, for the stages that know only those.
class KeySpeller {
 public:
  explicit KeySpeller(KeyType type) : type_(type) {}

  template <typename Key>
  Rows<Bytes> spell(const Rows<Key>& rows) {
    constexpr size_t stride = 1 + sizeof(Key);
    for (size_t i = 0; i < rows.size; ++i) keys_[i] = put_key(text_ + i * stride, rows.keys[i], type_);
    return {keys_, rows};
  }
  static Rows<Bytes> spell(const Rows<Bytes>& rows) { return rows; }
  Rows<Bytes> spell(const AnyRows& rows) {
    return std::visit([&](const auto& lane) { return spell(lane); }, rows);
  }

 private:
  KeyType type_;
  union {
    Bytes keys_[batch_capacity];  // not initialised
  };
  char text_[batch_capacity * longest_typed_key + key_padding];
};

}  // namespace hashcut
