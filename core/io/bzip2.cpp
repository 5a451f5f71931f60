// bzip2, by libbz2. Boost's own filter refuses the NULs that a file may be padded with.
#include <bzlib.h>

#include <new>

#include "core/io/codec_chain.h"

namespace hashcut {
namespace {

class Decompressor : public CodecState {
 public:
  explicit Decompressor(Layer& layer) : layer_(layer) {
    layer.hold(bzip2_decoder_memory);
    stream_.bzalloc = [](void* context, int count, int size) {
      return codec_allocate(context, static_cast<size_t>(count) * size);
    };
    stream_.bzfree = codec_free;
  }
  ~Decompressor() { BZ2_bzDecompressEnd(&stream_); }

  void start() {
    BZ2_bzDecompressEnd(&stream_);
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }

  bool decode(Transfer transfer) {
    const int result = transfer.through(stream_, BZ2_bzDecompress);
    if (result == BZ_MEM_ERROR) throw std::bad_alloc();
    if (result < 0) throw layer_.corrupt(result == BZ_DATA_ERROR_MAGIC ? "bad header" : "bad block or checksum");
    return result == BZ_STREAM_END;
  }

 private:
  Layer& layer_;
  bz_stream stream_{};
};

}  // namespace

ByteSource bzip2_decoder(ByteSource source, const Layer& layer) {
  return decode_with<Decompressor>(std::move(source), layer);
}

}  // namespace hashcut
