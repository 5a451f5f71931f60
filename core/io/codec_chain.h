// What the codecs share. Each is a Boost.Iostreams SymmetricFilter. They are called directly, because a stream or a
// streambuf in between would copy the bytes once more and turn errors into a silent end of file.
#pragma once

#include <boost/iostreams/concepts.hpp>
#include <boost/iostreams/filter/symmetric.hpp>
#include <hashcut/base/error.h>

#include <algorithm>
#include <utility>

#include "core/io/codecs.h"

namespace hashcut {

inline constexpr std::streamsize codec_buffer_size = 96 * 1024;

// Memory that goes back to the kernel when it is freed. The heap would keep a dead window for each thread.
// The first argument is the C libraries' context pointer. Allocation returns null on failure.
void* codec_allocate(void* unused, size_t size) noexcept;
void codec_free(void* unused, void* memory) noexcept;

Error truncated_error(std::string_view name, std::string_view codec);
Error corrupt_error(std::string_view name, std::string_view codec, std::string_view cause);
// Throws NeedsMemory if `needed` is more than `allowed`.
void require_decoder_memory(std::string_view name, std::string_view codec, uint64_t needed, uint64_t allowed);

// The base of a codec that owns a C library's state.
struct CodecState {
  using char_type = char;
  CodecState() = default;
  CodecState(const CodecState&) = delete;
  CodecState& operator=(const CodecState&) = delete;
  void close() {}
};

struct SourceDevice : boost::iostreams::source {
  std::streamsize read(char* data, std::streamsize size) const {
    const size_t got = source(data, size);
    return got == 0 ? -1 : static_cast<std::streamsize>(got);
  }
  ByteSource source;
};

struct SinkDevice : boost::iostreams::sink {
  std::streamsize write(const char* data, std::streamsize size) const {
    sink({data, static_cast<size_t>(size)});
    return size;
  }
  ByteSink sink;
};

// The C libraries count in 32 bits.
inline constexpr size_t most_codec_bytes = size_t{1} << 30;

template <typename Filter>
ByteSource decode_with(Filter filter, ByteSource source) {
  return [filter, device = SourceDevice{{}, std::move(source)}](char* data, size_t size) mutable -> size_t {
    const auto wanted = static_cast<std::streamsize>(std::min(size, most_codec_bytes));
    return std::max<std::streamsize>(filter.read(device, data, wanted), 0);
  };
}

template <typename Codec>
Encoder encode_with(ByteSink sink) {
  boost::iostreams::symmetric_filter<Codec> filter(codec_buffer_size);  // copies share one state
  SinkDevice device{{}, std::move(sink)};
  const auto write = [filter, device](std::string_view data) mutable {
    while (!data.empty()) {
      const auto size = static_cast<std::streamsize>(std::min(data.size(), most_codec_bytes));
      data.remove_prefix(filter.write(device, data.data(), size));
    }
  };
  return {write, [filter, device]() mutable { filter.close(device, std::ios::out); }};
}

}  // namespace hashcut
