// The parts that lines are made of. Each `put` writes at `out`, may scribble past its text, and returns the text's end.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace hashcut::generator {

static_assert(std::endian::native == std::endian::little, "digits are stored eight at a time");

// Text in a slot of fixed size, so that a copy is a few vector moves whatever the length.
template <size_t Size>
class Piece {
 public:
  Piece() = default;
  explicit Piece(std::string_view text) : size_(static_cast<uint8_t>(text.copy(text_.data(), text_.size()))) {}

  char* put(char* out) const {
    std::memcpy(out, this, Size);
    return out + size_;
  }

 private:
  std::array<char, Size - 1> text_{};
  uint8_t size_ = 0;
};

inline char* put_text(char* out, std::string_view text) {
  std::memcpy(out, text.data(), text.size());
  return out + text.size();
}

// Writes numbers four digits a look-up, with no branch on the length within a group of eight.
class Digits {
 public:
  constexpr Digits() {
    for (uint32_t i = 0; i < quads_.size(); ++i) {
      quads_[i] = i / 1000 | i / 100 % 10 << 8 | i / 10 % 10 << 16 | i % 10 << 24;
    }
  }

  char* put(char* out, uint64_t value) const {
    if (value < group) return put_leading(out, value);
    const uint64_t high = value / group;
    out = high < group ? put_leading(out, high) : put_group(put_leading(out, high / group), high % group);
    return put_group(out, value % group);
  }

 private:
  static constexpr uint64_t group = 100'000'000;

  uint64_t eight_digits(uint32_t value) const { return quads_[value / 10000] | uint64_t{quads_[value % 10000]} << 32; }

  static char* store(char* out, uint64_t digits, int size) {
    digits |= 0x3030303030303030;
    std::memcpy(out, &digits, 8);
    return out + size;
  }

  char* put_group(char* out, uint32_t value) const { return store(out, eight_digits(value), 8); }

  char* put_leading(char* out, uint32_t value) const {
    const uint64_t digits = eight_digits(value);
    const int zeros = std::countr_zero(digits | uint64_t{1} << 56) / 8;
    return store(out, digits >> zeros * 8, 8 - zeros);
  }

  std::array<uint32_t, 10000> quads_{};
};

// The low `count` hexadecimal digits of `value`.
inline char* put_hex(char* out, uint64_t value, int count) {
  while (count-- > 0) *out++ = "0123456789abcdef"[value >> count * 4 & 15];
  return out;
}

}  // namespace hashcut::generator
