#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hashcut {

// What a finished job did.
struct Statistics {
  uint64_t records = 0;      // records read, in all operands; a second pass over a file does not count again
  uint64_t skipped = 0;      // records that had no key
  uint64_t results = 0;      // keys or records in the answer
  uint64_t input_bytes = 0;  // after decompression
  double seconds = 0;
  uint64_t memory_bytes = 0;       // the budget in force
  uint64_t peak_memory_bytes = 0;  // of the whole process, since it started
  uint64_t peak_temp_bytes = 0;
  unsigned threads = 0;
  std::string strategy;  // "bitmap", "hash", "bitmap+hash", "bloom" or "stream"
  uint64_t recuts = 0;   // buckets that were too big and were cut again
  uint64_t folds = 0;    // buckets whose repeats were merged during the scan

  // Jobs that size a Bloom filter:
  double bits_per_key = 0;
  double predicted_fpr = 0;

  // Things that the user should hear although the job succeeded, a line each.
  std::vector<std::string> notes;
};

}  // namespace hashcut
