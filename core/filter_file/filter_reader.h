#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "core/filter_file/checksum.h"
#include "core/filter_file/filter_header.h"
#include "core/io/file.h"

namespace hashcut {

// Reads a filter file's body from start to end. It keeps the version that it opened, even if the file is replaced,
// so it needs no lock. Not thread-safe.
class FilterReader {
 public:
  // Checks the header and the file's length. A pipe or a compressed file is first copied to `temp_dir`.
  explicit FilterReader(const std::string& path, const std::string& temp_dir = {});

  const FilterHeader& header() const { return header_; }

  // Fills `piece` with the next bytes of the body and returns how many: fewer only at its end. The call that reaches
  // the end throws if the checksum is wrong, so nothing that was read may be acted on for good before then.
  size_t read(std::span<char> piece);
  // Where the next piece starts in the body.
  uint64_t position() const { return position_; }
  void rewind();

 private:
  // Returns a plain copy of a file that cannot be read at offsets.
  File read_header(const std::string& temp_dir);
  void read_exactly(std::span<char> bytes, uint64_t offset) const;

  std::string path_;
  File file_;
  FilterHeader header_;
  uint64_t position_ = 0;
  Checksum checksum_;
};

}  // namespace hashcut
