// The text of a file or a pipe, however it is packed. Layers are peeled off for as long as the first bytes call for
// one:
//
//     file -> zstd -> tar -> member -> gzip -> UTF-16 -> text
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "core/io/archive.h"
#include "core/io/packing.h"
#include "core/io/spool.h"

namespace hashcut {

// A file is one text, and an archive is one for each member. Truncated or corrupt data is an Error that names the
// file. Not thread-safe.
class ByteStream {
 public:
  enum class Content {
    text,    // a byte-order mark overrules `encoding`, and a foreign format is refused
    bytes,   // any that are not packed
    binary,  // any at all, so only the name says if they are packed
  };

  struct Options {
    // Empty if a text that starts so is read as it is.
    std::string encoding_of(std::string_view head) const;

    Content content = Content::text;
    std::string encoding;              // an iconv name; a byte-order mark comes out as UTF-8's
    uint64_t codec_memory = 0;         // for all layers together, beside Allowance::base
    std::optional<uint64_t> length;    // of a regular file that is read from its start; nothing past it is read
    TempSpace temp;                    // for a zip file that is not such a file
    Spool* copy = nullptr;             // gets the file's own bytes as they are read
    std::function<void()> on_silence;  // called now and then while a pipe has nothing; what it throws ends the wait
  };

  // `file` must outlive the stream, and is read from where its descriptor stands.
  ByteStream(const File& file, Options options);
  ByteStream(const ByteStream&) = delete;
  ~ByteStream();

  // Moves to the first or the next text. It reads the first bytes, and so may block. False if there is none.
  bool next();
  // 0 at the end of the text. A plain pipe gives what it has now, straight into `data`.
  size_t read(char* data, size_t size) { return size == 0 ? 0 : text_(data, size); }

  // Empty outside an archive; else ":MEMBER", once for each archive.
  const std::string& member() const { return member_; }
  // When that member was last written, in seconds since 1970.
  std::optional<int64_t> modified() const {
    return archives_.empty() ? std::nullopt : std::optional(archives_.back().archive->modified());
  }
  // True if the bytes are the file's own, so that offsets in the text are offsets in the file.
  bool is_plain() const { return plain_; }
  // How much of the file has been read.
  uint64_t consumed() const { return consumed_; }

 private:
  // Where a layer lies.
  struct Nesting {
    std::string member;
    unsigned codecs = 0;
  };
  struct OpenArchive {
    Nesting nesting;
    std::optional<Archive> archive;
  };

  size_t read_file(char* data, size_t size);
  bool peel(ByteSource source, Nesting nesting);
  Archive::Zip whole_zip(const ByteSource& source, const Layer& layer, bool is_outermost);

  const File& file_;
  const Options options_;
  Allowance allowance_;
  std::deque<OpenArchive> archives_;  // the outermost first
  ByteSource text_;
  std::string member_;
  uint64_t consumed_ = 0;
  bool started_ = false;
  bool ended_ = false;  // a terminal would wait for a second end of file
  bool plain_ = true;
};

}  // namespace hashcut
