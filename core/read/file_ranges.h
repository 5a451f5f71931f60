// A plain file, read by many workers at once. A range owns the records that start in it, so it looks at the byte before
// its first, and reads past its end to finish its last.
//
// In CSV, a line feed may lie inside quotes, so a range only guesses where its first record starts. The guess is
// checked against the end of the range before it, which takes no time unless it was wrong.
#pragma once

#include "core/parse/scratch.h"
#include "core/read/input_files.h"

namespace hashcut {

struct FileRange {
  uint64_t begin = 0, end = 0;

  // Once it is loaded:
  char* buffer = nullptr;
  uint64_t buffer_offset = 0;
  size_t loaded = 0;
  Chunk chunk;
  bool has_long_record = false;  // after the chunk
};

class FileRanges {
 public:
  // For the share that --slice names of the records from `first_record` on.
  FileRanges(const InputFile& input, File file, uint64_t first_record, std::shared_ptr<const Layout> layout,
             const RecordFormat& format, const Plan& plan);

  // These three are called for one range at a time, in order.
  bool is_exhausted() const { return next_ >= end_; }
  FileRange claim();
  // For CSV, after `load`.
  void check_start(FileRange& range);

  // These are thread-safe. `buffer` holds a chunk and a half.
  void load(FileRange& range, char* buffer) const;
  Chunk long_record(const FileRange& range, Scratch& scratch) const;

 private:
  size_t read_at(char* data, size_t size, uint64_t offset) const;
  size_t records_reaching(std::string_view text, size_t last_byte) const;
  void cut(FileRange& range, uint64_t first_record) const;
  uint64_t end_of_long_record(uint64_t start) const;

  const InputFile& input_;
  const File file_;
  const std::shared_ptr<const Layout> layout_;
  const RecordFormat& format_;
  const Plan& plan_;
  const uint64_t first_record_;
  uint64_t next_ = 0, end_ = 0;
  uint64_t checked_end_;
};

}  // namespace hashcut
