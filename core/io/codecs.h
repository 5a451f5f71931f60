// The links of a codec chain. Each wraps a source or a sink of bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/io/layer.h"

namespace hashcut {

// Fills some of a buffer that is not empty, and returns how much: 0 at the end.
using ByteSource = std::function<size_t(char* data, size_t size)>;

// Gives `head`, and then what `rest` gives.
ByteSource preceded_by(std::string head, ByteSource rest);

// Four bytes for each of the largest block's 900,000, and the tables.
inline constexpr uint64_t bzip2_decoder_memory = 3'700'000;

ByteSource gzip_decoder(ByteSource source, const Layer& layer);
ByteSource zstd_decoder(ByteSource source, const Layer& layer);
ByteSource xz_decoder(ByteSource source, const Layer& layer);
ByteSource lzma_decoder(ByteSource source, const Layer& layer);
ByteSource bzip2_decoder(ByteSource source, const Layer& layer);
ByteSource lz4_decoder(ByteSource source, const Layer& layer);

// From `encoding`, an iconv name, to UTF-8. `name` is the file's, for messages.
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
