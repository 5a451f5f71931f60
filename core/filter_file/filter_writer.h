#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/filter_file/checksum.h"
#include "core/filter_file/filter_header.h"
#include "core/io/output_file.h"

namespace hashcut {

// Writes a filter file from start to end, compressed if its name ends in .gz or .zst. Without `commit`, what was at
// the path stays. Not thread-safe.
class FilterWriter {
 public:
  FilterWriter(const std::string& path, const FilterHeader& header);

  // The next bytes of the body.
  void append(std::span<const char> piece);
  // Puts the file on the disk. The whole body must have been appended.
  void flush();
  // Flushes if that is still to do. Hold a FilterLock across this call.
  void commit();

 private:
  OutputFile output_;
  uint64_t missing_;
  Checksum checksum_;
  bool flushed_ = false;
};

}  // namespace hashcut
