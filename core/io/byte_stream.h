#pragma once

#include <hashcut/base/error.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/io/file.h"

namespace hashcut {

enum class Codec { none, gzip, zstd, xz, bzip2 };

// `head` is the file's first bytes: `magic_size` of them, or all that it has.
inline constexpr size_t magic_size = 10;
Codec codec_by_magic(std::string_view head);
Codec codec_by_name(std::string_view path);

// A decoder needs `bytes` and may not have them. The caller knows which budget would do, and says so.
class NeedsMemory : public Error {
 public:
  NeedsMemory(const std::string& message, uint64_t needed) : Error(message), bytes(needed) {}
  uint64_t bytes;
};

// The bytes of one file or pipe, from where its descriptor stands, decompressed and turned into UTF-8. Truncated or
// corrupt data is an Error that names the file. Not thread-safe.
class ByteStream {
 public:
  // What a stream takes beside `Options::codec_memory`. That covers gzip and iconv.
  static constexpr uint64_t base_memory = 320 * 1024;

  struct Options {
    std::optional<Codec> codec;   // default: by magic number
    bool heed_utf16_mark = true;  // a byte-order mark then overrules `encoding`
    std::string encoding;         // an iconv name; a byte-order mark comes out as UTF-8's
    uint64_t codec_memory = 0;    // the most that a zstd, xz or bzip2 decoder may take
  };

  // Reads the first bytes, and so may block. `file` must outlive the stream.
  ByteStream(const File& file, const Options& options);
  ~ByteStream();

  // 0 at the end. A plain pipe gives what it has now, straight into `data`.
  size_t read(char* data, size_t size);

  // True if the bytes are the file's own, so that offsets in the stream are offsets in the file.
  bool is_plain() const;
  // How much of the file has been read.
  uint64_t consumed() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hashcut
