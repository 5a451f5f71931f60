// Filter files. A filter remembers its KeyOptions: later jobs may leave them out, and fail if they conflict.
#pragma once

#include <hashcut/jobs/job.h>
#include <hashcut/sets/filter_layout.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hashcut {

struct BloomOptions : JobOptions {
  std::string filter;  // the file's path
  Operand input;
};

struct BloomBuildOptions : BloomOptions {
  double fpr = 0.01;
  std::optional<uint64_t> capacity;    // default: the input's distinct keys
  std::optional<FilterLayout> layout;  // default: blocked down to a rate of 0.0001, else classic
  bool overfill = false;               // allow a present rate past twice `fpr`
};

Statistics bloom_build(const BloomBuildOptions& options);

struct BloomAddOptions : BloomOptions {
  bool overfill = false;
};

Statistics bloom_add(const BloomAddOptions& options);

// First gives the keys that were not there, in input order. If they cannot all be given, none is stored.
Statistics bloom_add_new(const BloomAddOptions& options, const Output& output);

// Undoes one insertion per record, in a counting filter.
Statistics bloom_remove(const BloomOptions& options);

struct BloomQueryOptions : BloomOptions {
  bool invert = false;  // keep the records whose key is surely absent, and those with no key
};

// Every whole record whose key may be present, in input order.
Statistics bloom_query(const BloomQueryOptions& options, const Output& output);

struct BloomMergeOptions {
  std::string filter;  // the file to write; it may be one of the inputs
  std::vector<std::string> inputs;
  bool intersect = false;
  bool overfill = false;
  Resources resources;
};

Statistics bloom_merge(const BloomMergeOptions& options);

struct FilterInfo {
  unsigned version = 0;
  FilterLayout layout = FilterLayout::blocked;
  uint64_t bytes = 0;  // of the file
  uint64_t cells = 0;  // bits, or counters
  unsigned hashes = 0;
  uint64_t capacity = 0;
  double fpr = 0;  // promised at `capacity`
  KeyOptions keys;
  uint64_t estimated_keys = 0;
  double current_fpr = 0;
};

// Reads the whole file, so it also proves that the file is undamaged.
FilterInfo bloom_info(const std::string& filter, const Resources& resources = {});

struct FilterSize {
  FilterLayout layout = FilterLayout::blocked;
  uint64_t bytes = 0;  // of the file; a fuse filter has none, so of its arrays
  double bits_per_key = 0;
  unsigned hashes = 0;  // cells a key
  double fpr = 0;       // predicted at the capacity
};

// What a filter for that many keys would take. The layout defaults as for bloom_build, and may be fuse.
FilterSize bloom_size(uint64_t capacity, double fpr, std::optional<FilterLayout> layout = {});

}  // namespace hashcut
