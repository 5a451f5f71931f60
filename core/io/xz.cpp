// xz and the older lzma, by liblzma. Boost's own filter has a fixed memory limit.
#include <lzma.h>

#include <new>

#include "core/io/codec_chain.h"

namespace hashcut {
namespace {

constexpr lzma_allocator allocator = {
    [](void* context, size_t count, size_t size) { return codec_allocate(context, count * size); }, codec_free,
    nullptr};

template <bool legacy>
class Decompressor : public CodecState {
 public:
  explicit Decompressor(Layer& layer) : layer_(layer) { stream_.allocator = &allocator; }
  ~Decompressor() { lzma_end(&stream_); }

  // With no memory at first, liblzma says what it needs before it takes any.
  void start() {
    const lzma_ret result = legacy ? lzma_alone_decoder(&stream_, limit_) : lzma_stream_decoder(&stream_, limit_, 0);
    if (result != LZMA_OK) throw std::bad_alloc();
  }

  bool decode(Transfer transfer) {
    const lzma_ret result = transfer.through(stream_, [](auto* stream) { return lzma_code(stream, LZMA_RUN); });
    if (result == LZMA_OK || result == LZMA_BUF_ERROR || result == LZMA_STREAM_END) return result == LZMA_STREAM_END;
    if (result == LZMA_MEM_ERROR) throw std::bad_alloc();
    if (result != LZMA_MEMLIMIT_ERROR) {
      throw layer_.corrupt(result == LZMA_OPTIONS_ERROR ? "unknown options" : "bad header, block or checksum");
    }
    layer_.hold(limit_ = lzma_memusage(&stream_));
    lzma_memlimit_set(&stream_, limit_);
    return decode(transfer);
  }

 private:
  Layer& layer_;
  uint64_t limit_ = 1;
  lzma_stream stream_ = LZMA_STREAM_INIT;
};

}  // namespace

ByteSource xz_decoder(ByteSource source, const Layer& layer) {
  return decode_with<Decompressor<false>>(std::move(source), layer);
}

ByteSource lzma_decoder(ByteSource source, const Layer& layer) {
  return decode_with<Decompressor<true>>(std::move(source), layer);
}

}  // namespace hashcut
