// Numbers and short strings in raw memory.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace hashcut {

static_assert(std::endian::native == std::endian::little, "hashcut runs on little-endian CPUs");

// Keys and records lie in padded memory: this many bytes on either side may be read, and after a destination, written.
inline constexpr size_t key_padding = 64;
inline constexpr size_t longest_varint = 10;

template <typename T>
inline T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <typename T>
inline void store(void* to, T value) {
  std::memcpy(to, &value, sizeof(T));
}

inline uint64_t load_big_endian(const void* from) { return std::byteswap(load<uint64_t>(from)); }

// Writes eight bytes, of which the first `width` (1 to 8) hold the value.
inline char* put_big_endian(char* to, uint64_t value, unsigned width) {
  store(to, std::byteswap(value << (64 - 8 * width)));
  return to + width;
}

template <typename Unsigned = uint64_t>
inline Unsigned low_bits(size_t count) {
  return count >= 8 * sizeof(Unsigned) ? ~Unsigned{0} : (Unsigned{1} << count) - 1;
}

inline unsigned bytes_to_hold(uint64_t value) { return (static_cast<unsigned>(std::bit_width(value | 1)) + 7) / 8; }

template <typename Unsigned>
inline char* put_varint(char* to, Unsigned value) {
  for (; value >= 0x80; value >>= 7) *to++ = static_cast<char>(value | 0x80);
  *to = static_cast<char>(value);
  return to + 1;
}

template <typename Unsigned = uint64_t>
inline Unsigned take_varint(const char*& from) {
  Unsigned value = static_cast<uint8_t>(*from++);
  if (value < 0x80) [[likely]]
    return value;
  value &= 0x7f;
  for (unsigned shift = 7;; shift += 7) {
    const Unsigned byte = static_cast<uint8_t>(*from++);
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
}

// A copy of fixed size does not branch on the length of a key, which no CPU can predict. Both sides are padded.
inline char* put_padded(char* to, std::string_view text) {
  if (text.size() <= key_padding) {
    // All is read first, as the padding of one side may overlap the other. An array would go through the stack.
    using Quarter [[gnu::vector_size(key_padding / 4)]] = char;
    const auto quarter = [&](size_t index) { return load<Quarter>(text.data() + index * sizeof(Quarter)); };
    const Quarter first = quarter(0), second = quarter(1), third = quarter(2), fourth = quarter(3);
    store(to, first);
    store(to + sizeof(Quarter), second);
    store(to + 2 * sizeof(Quarter), third);
    store(to + 3 * sizeof(Quarter), fourth);
  } else {
    std::memcpy(to, text.data(), text.size());
  }
  return to + text.size();
}

inline std::string_view between(const char* begin, const char* end) {
  return {begin, static_cast<size_t>(end - begin)};
}

}  // namespace hashcut
