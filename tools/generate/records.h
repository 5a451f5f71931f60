#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "tools/generate/generate.h"

namespace hashcut::generator {

// How one kind of record is written.
struct RecordFormat {
  uint64_t last_key;
  size_t room;  // bytes that writing one line may touch
  // Writes a line for each key, the first being record number `first_record`, and returns their end. Thread-safe.
  char* (*put_lines)(char* out, std::span<const uint64_t> keys, uint64_t first_record, uint64_t seed);
};

RecordFormat record_format(RecordKind kind);

}  // namespace hashcut::generator
