// One text, read from start to end: its header, and then chunks of whole records.
#pragma once

#include "core/io/codecs.h"
#include "core/parse/header.h"
#include "core/parse/scratch.h"

namespace hashcut {

// Not thread-safe.
class ChunkStream {
 public:
  // What all texts of a file share.
  struct Context {
    const RecordFormat& format;
    const Plan& plan;
    Buffer carry;                    // holds a chunk
    std::function<bool()> is_quiet;  // whether reading on would wait for a pipe
    bool is_streamed;                // results are printed as the records come
    int64_t modified = 0;            // as in Layout
  };

  // Reads as far as the header. `name` is for messages.
  ChunkStream(ByteSource source, const std::string& name, Place start, Context& context);

  const std::shared_ptr<const Layout>& layout() const { return layout_; }
  // With its mark and its line ending; empty if there is none.
  const std::string& header_text() const { return header_text_; }
  const std::string& columns() const { return columns_; }
  // Whether the records are the source's own bytes.
  bool is_verbatim() const { return is_verbatim_; }

  bool is_exhausted() const { return ended_ && carried_ == 0; }
  // Of the next chunk.
  const Place& place() const { return next_; }

  // `buffer` holds a chunk and a half. After NotYet, nothing is lost.
  Chunk next(char* buffer, Scratch& scratch);

 private:
  std::string_view carry() const { return {context_.carry.data(), carried_}; }
  template <typename Decide>
  auto decide_from_head(Decide decide);
  void skip(size_t size);
  void read_header();
  ByteSource take_back_head();

  size_t read(char* data, size_t size);
  size_t whole_records(std::string_view text) const;
  Chunk hand_out(std::string_view text, std::string_view beyond, uint64_t stored_size);

  ByteSource source_;
  const std::string name_;
  Context& context_;
  const RecordFormat& format_;
  std::shared_ptr<const Layout> layout_;
  std::shared_ptr<const std::string> directive_;
  std::string header_text_, columns_;
  Place next_;
  size_t carried_ = 0;  // read, but not yet handed out
  bool ended_ = false;
  bool is_verbatim_ = true;
};

}  // namespace hashcut
