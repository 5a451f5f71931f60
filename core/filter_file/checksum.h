#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/sets/filter_hash.h"

namespace hashcut {

// XXH3-64 of bytes that come in pieces.
class Checksum {
 public:
  explicit Checksum(std::string_view start = {}) {
    XXH3_64bits_reset(&state_);
    add(start);
  }

  void add(std::string_view piece) { XXH3_64bits_update(&state_, piece.data(), piece.size()); }

  // As it is stored: little-endian.
  std::string bytes() const {
    const uint64_t sum = XXH3_64bits_digest(&state_);
    return {reinterpret_cast<const char*>(&sum), sizeof sum};
  }

 private:
  XXH3_state_t state_{};
};

}  // namespace hashcut
