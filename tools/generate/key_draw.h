#pragma once

#include <cstdint>
#include <span>

#include "tools/generate/generate.h"

namespace hashcut::generator {

// Says which key each record has. Thread-safe.
class KeyDraw {
 public:
  KeyDraw(Skew skew, uint64_t first_key, uint64_t distinct, uint64_t seed);

  // The keys of the records from number `first_record` on.
  void fill(uint64_t first_record, std::span<uint64_t> keys) const;

 private:
  Skew skew_;
  uint64_t first_key_;
  uint64_t distinct_;
  uint64_t stream_;
  uint64_t exponents_ = 0;  // zipf: how many exponents give a rank within `distinct_`
  uint64_t start_ = 0;      // sequential and shuffled: record i has the key (start_ + i * stride_) % distinct_
  uint64_t stride_ = 1;
};

}  // namespace hashcut::generator
