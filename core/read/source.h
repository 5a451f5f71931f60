#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/parse/header.h"
#include "core/parse/scratch.h"
#include "core/project/key_batch.h"
#include "core/read/input_files.h"

namespace hashcut {

// One open file, cut into chunks of whole records. Every file starts as a stream, which one worker at a time reads.
// A plain file of lines then gives that up and is read in ranges, by all workers at once.
class Source {
 public:
  // Reads as far as the header. `file_number` decides which share of a --slice gets a file that cannot be cut.
  Source(const InputFile& input, size_t file_number, const RecordFormat& format, const Plan& plan, ScanMode mode);

  // To be printed before the records; empty if there is none.
  const std::string& header_text() const { return header_text_; }
  const std::string& columns() const { return columns_; }

  // The rest is not thread-safe, except for read_range. `buffer` holds a chunk and a half.
  bool is_stream() const { return stream_ != nullptr; }
  bool is_exhausted() const { return is_stream() ? ended_ && carried_ == 0 : next_.offset >= end_; }
  // How far it has been handed out, after and before decoding.
  uint64_t offset() const { return next_.offset; }
  uint64_t stored_offset() const { return is_stream() ? stream_->consumed() : next_.offset; }

  Chunk read_stream(char* buffer, Scratch& scratch);
  void drop_decoder_if_exhausted();

  struct Range {
    uint64_t begin = 0, end = 0;
  };
  Range claim_range();
  // Gives the records that start in the range.
  void read_range(Range range, char* buffer, Scratch& scratch, const std::function<void(const Chunk&)>& take) const;

 private:
  std::string_view carry() const { return {carry_.data(), carried_}; }
  template <typename Decide>
  auto decide_from_head(Decide decide);
  void skip(size_t size);
  void read_header();
  void choose_share(size_t file_number);
  size_t read(char* data, size_t size);
  size_t fill(char* data, size_t size);
  size_t whole_records(std::string_view text) const;
  Chunk hand_out(std::string_view text, std::string_view beyond, uint64_t stored_size);
  size_t read_at(char* data, size_t size, uint64_t offset) const;

  const InputFile& input_;
  const RecordFormat& format_;
  const Plan& plan_;
  const ScanMode mode_;
  File file_;
  std::shared_ptr<const Layout> layout_;
  std::string header_text_, columns_;
  Place next_{0, 1};

  std::unique_ptr<ByteStream> stream_;
  Buffer carry_;  // read, but not yet handed out
  size_t carried_ = 0;
  uint64_t read_ = 0;
  bool ended_ = false;

  uint64_t first_record_ = 0, end_ = 0;
};

}  // namespace hashcut
