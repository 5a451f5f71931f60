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

// What a codec is to read, and the room that it is to fill. It moves the starts past what it uses.
struct Transfer {
  // Runs `call` on the state of a library that names these as zlib does.
  template <typename State, typename Call>
  auto through(State& state, Call call) {
    state.next_in = reinterpret_cast<decltype(state.next_in)>(const_cast<char*>(in));
    state.avail_in = in_end - in;
    state.next_out = reinterpret_cast<decltype(state.next_out)>(out);
    state.avail_out = out_end - out;
    const auto result = call(&state);
    in = in_end - state.avail_in;
    out = out_end - state.avail_out;
    return result;
  }

  const char*& in;
  const char* in_end;
  char*& out;
  char* out_end;
};

// A compressed file is any number of frames, with the NULs between them that tapes and block devices pad with.
// A Decoder has `start()` for each frame, and `decode(transfer)`, which says whether the frame has ended.
template <typename Decoder>
class Frames : public CodecState {
 public:
  explicit Frames(const Layer& layer) : buffer_(layer, codec_buffer_size), layer_(layer), decoder_(layer_) {
    decoder_.start();
  }

  bool filter(const char*& in, const char* in_end, char*& out, char* out_end, bool at_end) {
    do {
      if (between_frames_) {
        in = std::find_if(in, in_end, [](char byte) { return byte != 0; });
        if (in == in_end) return !at_end;
        decoder_.start();
      }
      between_frames_ = decoder_.decode(Transfer{in, in_end, out, out_end});
    } while (in != in_end && out != out_end);
    if (at_end && out != out_end && !between_frames_) throw layer_.truncated();
    return true;
  }

 private:
  Layer buffer_, layer_;
  Decoder decoder_;
  bool between_frames_ = false;
};

template <typename Decoder>
ByteSource decode_with(ByteSource source, const Layer& layer) {
  return [filter = boost::iostreams::symmetric_filter<Frames<Decoder>>(codec_buffer_size, layer),
          device = SourceDevice{{}, std::move(source)}](char* data, size_t size) mutable -> size_t {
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
