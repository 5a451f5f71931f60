// The links of a codec chain. Each wraps a source or a sink of bytes; `name` is the file's, for messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace hashcut {

// Fills some of a buffer that is not empty, and returns how much: 0 at the end.
using ByteSource = std::function<size_t(char* data, size_t size)>;

ByteSource gzip_decoder(ByteSource source, const std::string& name);
// These throw NeedsMemory rather than take more than `memory`.
ByteSource zstd_decoder(ByteSource source, const std::string& name, uint64_t memory);
ByteSource xz_decoder(ByteSource source, const std::string& name, uint64_t memory);
ByteSource bzip2_decoder(ByteSource source, const std::string& name, uint64_t memory);
// From `encoding`, an iconv name, to UTF-8.
ByteSource utf8_decoder(ByteSource source, const std::string& name, const std::string& encoding);

using ByteSink = std::function<void(std::string_view data)>;

struct Encoder {
  ByteSink write;
  std::function<void()> finish;
};

inline constexpr uint64_t gzip_encoder_memory = 576 * 1024;
inline constexpr uint64_t zstd_encoder_memory = 1280 * 1024;
Encoder gzip_encoder(ByteSink sink);
Encoder zstd_encoder(ByteSink sink);

}  // namespace hashcut
