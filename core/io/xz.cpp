// xz, by liblzma. Boost's own filter has a fixed memory limit.
#include <lzma.h>

#include <new>

#include "core/io/codec_chain.h"

namespace hashcut {
namespace {

constexpr lzma_allocator allocator = {
    [](void* context, size_t count, size_t size) { return codec_allocate(context, count * size); }, codec_free,
    nullptr};

class Decompressor : public CodecState {
 public:
  Decompressor(std::string name, uint64_t memory) : name_(std::move(name)) {
    stream_.allocator = &allocator;
    if (lzma_stream_decoder(&stream_, memory, LZMA_CONCATENATED) != LZMA_OK) throw std::bad_alloc();
  }
  ~Decompressor() { lzma_end(&stream_); }

  bool filter(const char*& in, const char* in_end, char*& out, char* out_end, bool at_end) {
    stream_.next_in = reinterpret_cast<const uint8_t*>(in);
    stream_.avail_in = in_end - in;
    stream_.next_out = reinterpret_cast<uint8_t*>(out);
    stream_.avail_out = out_end - out;
    const lzma_ret result = lzma_code(&stream_, at_end ? LZMA_FINISH : LZMA_RUN);
    in = in_end - stream_.avail_in;
    out = out_end - stream_.avail_out;
    if (result == LZMA_OK || result == LZMA_STREAM_END) return result == LZMA_OK;
    if (result == LZMA_BUF_ERROR) throw truncated_error(name_, "xz");
    if (result == LZMA_MEM_ERROR) throw std::bad_alloc();
    if (result == LZMA_MEMLIMIT_ERROR) {
      require_decoder_memory(name_, "xz", lzma_memusage(&stream_), lzma_memlimit_get(&stream_));
    }
    throw corrupt_error(name_, "xz", result == LZMA_OPTIONS_ERROR ? "unknown options" : "bad block or checksum");
  }

 private:
  std::string name_;
  lzma_stream stream_ = LZMA_STREAM_INIT;
};

}  // namespace

ByteSource xz_decoder(ByteSource source, const std::string& name, uint64_t memory) {
  return decode_with(boost::iostreams::symmetric_filter<Decompressor>(codec_buffer_size, name, memory),
                     std::move(source));
}

}  // namespace hashcut
