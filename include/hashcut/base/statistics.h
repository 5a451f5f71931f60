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
  std::string strategy;  // "bitmap", "hash", "bitmap+hash", "sort", "bloom" or "stream"
  uint64_t recuts = 0;   // buckets that were too big and were cut again
  uint64_t folds = 0;    // buckets whose repeats were merged during the scan

  // Jobs that size a Bloom filter:
  double bits_per_key = 0;
  double predicted_fpr = 0;

  // Things that the user should hear although the job succeeded, a line each.
  std::vector<std::string> notes;

  uint64_t dropped = 0;             // records that a condition or a pattern ruled out
  uint64_t passes = 0;              // the most times that any input was read
  uint64_t temp_written_bytes = 0;  // space is used again, so this may be more than the peak
  uint64_t buckets = 0;             // that an operand's keys were cut into, by hash or by range
  uint64_t bitmap_bytes = 0;        // of the bitmap or bitset for one range; 0 if none was used
};

}  // namespace hashcut
