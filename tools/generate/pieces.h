// The parts that lines are made of. Each `put` writes at `out`, may scribble past its text, and returns the text's end.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace hashcut::generator {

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

// The low `count` hexadecimal digits of `value`.
inline char* put_hex(char* out, uint64_t value, int count) {
  while (count-- > 0) *out++ = "0123456789abcdef"[value >> count * 4 & 15];
  return out;
}

}  // namespace hashcut::generator
