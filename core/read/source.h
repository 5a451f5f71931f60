// One open file, handed out in pieces. Every file starts as a stream of texts, which one worker at a time reads. A
// large plain file gives that up after its header, and is read in ranges by all workers at once.
#pragma once

#include "core/read/chunk_stream.h"
#include "core/read/file_ranges.h"

namespace hashcut {

// Either `range.chunk` holds records, or the range is still to be loaded through `ranges`. Records start from
// `range.begin` up to `range.end`, which lie at most a chunk apart.
struct Piece {
  FileRange range;
  std::shared_ptr<FileRanges> ranges;
  uint64_t stored_bytes = 0;  // of the file, for the measure of progress
  // In the first piece of a text that has a header:
  std::string header, columns, text_name;
};

// Not thread-safe.
class Source {
 public:
  struct Options {
    bool is_streamed = false;    // results are printed as the records come
    bool checks_starts = false;  // FileRanges::check_start will be called
    TempSpace temp;
    std::function<void()> on_silence;
  };

  // `file_number` decides which share of a --slice gets a file that cannot be cut.
  Source(const InputFile& input, size_t file_number, const RecordFormat& format, const Plan& plan,
         const Options& options);

  // False at the end. `buffer` holds a chunk and a half. After NotYet, nothing is lost.
  bool next(Piece& piece, char* buffer, Scratch& scratch);

  // How far it has been handed out, after decoding.
  uint64_t offset() const { return offset_; }

 private:
  bool open_next_text();
  bool suits_ranges() const;

  const InputFile& input_;
  const bool is_own_share_;
  const bool checks_starts_;
  File file_;
  ChunkStream::Context context_;
  std::optional<ByteStream> bytes_;
  std::optional<ChunkStream> text_;
  std::shared_ptr<FileRanges> ranges_;
  Piece first_;  // the header of a text whose first piece is still to come
  uint64_t offset_ = 0, stored_offset_ = 0;
};

}  // namespace hashcut
