// A stream is a chain: the file, then a decompressor and a transcoder if the first bytes before each call for one.
#include "core/io/byte_stream.h"

#include <fcntl.h>

#include <utility>

#include "core/io/codecs.h"

namespace hashcut {
namespace {

using namespace std::string_view_literals;

// The default of 64 KiB makes the two ends of a pipe wake each other all the time. This is the most that anyone may
// ask.
constexpr int pipe_size = 1 << 20;

// The first bytes of `source`, which will give them again. No magic number or mark has a line feed in it, so a live
// pipe whose first line is short is not kept waiting.
std::string peek(ByteSource& source) {
  std::string head(magic_size, '\0');
  size_t size = 0;
  while (size < magic_size && head.find('\n') == std::string::npos) {
    const size_t got = source(&head[size], magic_size - size);
    if (got == 0) break;
    size += got;
  }
  head.resize(size);
  source = [unread = head, rest = std::move(source)](char* data, size_t wanted) mutable {
    if (unread.empty()) return rest(data, wanted);
    const size_t given = unread.copy(data, wanted);
    unread.erase(0, given);
    return given;
  };
  return head;
}

ByteSource decompressed(ByteSource source, Codec codec, const std::string& name, uint64_t memory) {
  switch (codec) {
    case Codec::gzip:
      return gzip_decoder(std::move(source), name);
    case Codec::zstd:
      return zstd_decoder(std::move(source), name, memory);
    case Codec::xz:
      return xz_decoder(std::move(source), name, memory);
    case Codec::bzip2:
      return bzip2_decoder(std::move(source), name, memory);
    case Codec::none:
      break;
  }
  return source;
}

// Empty if the bytes need no transcoding.
std::string encoding_of(std::string_view head, const std::string& unmarked) {
  if (head.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
  if (head.starts_with("\xff\xfe")) return "UTF-16LE";
  if (head.starts_with("\xfe\xff")) return "UTF-16BE";
  return head.starts_with("\xef\xbb\xbf") ? "" : unmarked;
}

// "BZh" could start a line of text, so the block size and the magic number of a block or of the end must follow.
bool is_bzip2(std::string_view head) {
  if (head.size() < magic_size || !head.starts_with("BZh") || head[3] < '1' || head[3] > '9') return false;
  const std::string_view block = head.substr(4, 6);
  return block == "1AY&SY" || block == "\x17\x72\x45\x38\x50\x90";
}

// pzstd starts its files with a skippable frame.
bool is_zstd(std::string_view head) {
  const bool skippable = head.size() >= 4 && (head[0] & 0xf0) == 0x50 && head.substr(1, 3) == "\x2a\x4d\x18";
  return skippable || head.starts_with("\x28\xb5\x2f\xfd");
}

}  // namespace

Codec codec_by_magic(std::string_view head) {
  if (head.starts_with("\x1f\x8b")) return Codec::gzip;
  if (head.starts_with("\xfd\x37\x7a\x58\x5a\0"sv)) return Codec::xz;
  if (is_zstd(head)) return Codec::zstd;
  return is_bzip2(head) ? Codec::bzip2 : Codec::none;
}

Codec codec_by_name(std::string_view path) {
  if (path.ends_with(".gz")) return Codec::gzip;
  if (path.ends_with(".zst")) return Codec::zstd;
  if (path.ends_with(".xz")) return Codec::xz;
  return path.ends_with(".bz2") ? Codec::bzip2 : Codec::none;
}

struct ByteStream::State {
  ByteSource source;
  uint64_t consumed = 0;
  bool ended = false;  // a terminal would wait for a second end of file
  bool plain = true;
};

ByteStream::ByteStream(const File& file, const Options& options) : state_(std::make_unique<State>()) {
  const int present_size = fcntl(file.descriptor(), F_GETPIPE_SZ);
  if (present_size > 0 && present_size < pipe_size) fcntl(file.descriptor(), F_SETPIPE_SZ, pipe_size);

  ByteSource source = [&file, &state = *state_](char* data, size_t size) {
    const size_t got = state.ended ? 0 : file.read_some(data, size);
    state.consumed += got;
    state.ended = got == 0;
    return got;
  };
  std::string head = peek(source);
  const Codec codec = options.codec.value_or(codec_by_magic(head));
  if (codec != Codec::none) {
    source = decompressed(std::move(source), codec, file.name(), options.codec_memory);
    head = peek(source);
  }
  const std::string encoding = options.heed_utf16_mark ? encoding_of(head, options.encoding) : options.encoding;
  state_->source = encoding.empty() ? std::move(source) : utf8_decoder(std::move(source), file.name(), encoding);
  state_->plain = codec == Codec::none && encoding.empty();
}

ByteStream::~ByteStream() = default;

size_t ByteStream::read(char* data, size_t size) { return size == 0 ? 0 : state_->source(data, size); }

bool ByteStream::is_plain() const { return state_->plain; }

uint64_t ByteStream::consumed() const { return state_->consumed; }

}  // namespace hashcut
