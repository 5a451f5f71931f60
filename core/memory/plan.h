// How the budget is spent. Every large allocation of a job is sized by one of these numbers, so staying inside the
// budget is arithmetic that is done once, before the first byte is read.
//
//     | program | fixed | decoders | resident | workers | workspace | page pool |
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace hashcut {

// Numbers lie below this: integers from -2^31 to 2^32 - 1, moved up by 2^31.
inline constexpr uint64_t number_space = uint64_t{3} << 31;

struct Needs {
  uint64_t memory = 0;
  unsigned threads = 1;
  std::optional<uint64_t> input_bytes;  // of the largest operand; unknown for pipes and archives
  size_t operands = 1;
  size_t files = 1;            // in the operand that has most
  uint64_t fixed = 0;          // file lists, the output's encoder
  uint64_t decoder = 0;        // the most that a usual zstd, xz or bzip2 file of the inputs takes; 0 if there is none
  uint64_t known_decoder = 0;  // the most that one of them asks for in its header
  bool ranges = false;         // bitmaps would answer the question
  bool resident = false;       // a set or filter would like to stay in memory during a scan
  unsigned hashed_lanes = 1;   // rows of buckets that are filled by hash at once, as for the lanes of typed keys
  bool copies_pipes = false;
  size_t json = 0;              // readers of it in each worker
  size_t patterns = 0;          // regular expressions
  uint64_t pattern_memory = 0;  // what they need together, in each worker
  size_t parts = 0;             // selected from each record
  uint64_t temp_limit = UINT64_MAX;
};

struct Plan {
  static constexpr size_t bucket_bytes = 200;  // what a bucket takes besides its pages, on aarch64 too
  static constexpr size_t least_stage = 128;

  Needs needs;
  unsigned threads = 1;

  // Scanning. All but the first three are for each worker.
  unsigned decoders = 1;      // files that are open as streams at once
  uint64_t codec_memory = 0;  // for each of them
  uint64_t pipe_memory = 0;   // piped input up to this size is copied to memory rather than to disk
  size_t record_limit = 0;
  size_t json_limit = 0;
  size_t tuple_limit = 0;  // a worker prints a tuple in memory that its chunk and its tables have left
  size_t chunk = 0;
  size_t regex_memory = 0;  // for each pattern, beyond what it needs
  size_t front_table = 0;   // for each lane
  size_t output_buffer = 0;

  // A function of the budget alone, because it decides approximate results.
  uint64_t resident = 0;
  // Holds one oversized record during a scan, and otherwise the tables, bitmaps and sort arrays of all workers.
  uint64_t workspace = 0;

  size_t page_size = 0;
  size_t pool_pages = 0;
  size_t small_pool_pages = 0;  // the first round of pages is mostly untouched, so huge pages start after it
  size_t fan_out = 0;           // a power of two, as is the next
  size_t recut_fan_out = 0;
  size_t stage = 0;  // what a worker gathers for a bucket before it copies that to a shared page; 0: pages are its own
  unsigned range_bits = 0;  // a range holds 2^range_bits numbers; 0: no bitmaps

  // Open pages fill at the same pace. Were they a power of two apart, they would all compete for the same cache sets.
  size_t page_stride() const { return page_size + 64; }
  uint64_t pool_bytes() const { return uint64_t{page_stride()} * pool_pages; }
  size_t range_count() const { return range_bits == 0 ? 0 : number_space >> range_bits; }
  // The buckets that are filled at once: those of each lane during a scan, or of two sorters later.
  size_t open_buckets() const { return fan_out + std::max(range_count(), (needs.hashed_lanes - 1) * fan_out); }
  // Cutting again and reading come on top of the first round.
  size_t open_pages() const { return small_pool_pages + threads * (recut_fan_out + 8); }
  // How many workers the workspace holds if each needs `bytes`; at least one.
  unsigned workers_with(uint64_t bytes) const;
};

// Throws an Error that names a budget that works if this one does not.
Plan make_plan(const Needs& needs);

// "--memory 48M", for the least round budget above that of `needs` whose plan is `enough`.
std::string budget_advice(Needs needs, const std::function<bool(const Plan&)>& enough);

}  // namespace hashcut
