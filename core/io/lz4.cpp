// lz4, by liblz4. libarchive's filter passes over whatever follows a frame, and cannot say what memory it needs.
#include <lz4frame.h>

#include <new>

#include "core/io/codec_chain.h"

namespace hashcut {
namespace {

class Decompressor : public CodecState {
 public:
  explicit Decompressor(Layer& layer) : layer_(layer) {
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context_, LZ4F_VERSION)) != 0) throw std::bad_alloc();
  }
  ~Decompressor() { LZ4F_freeDecompressionContext(context_); }

  void start() { offset_ = 0; }

  bool decode(Transfer transfer) {
    size_t taken = transfer.in_end - transfer.in, given = transfer.out_end - transfer.out;
    if (offset_ == 0 && taken > 0) is_skippable_ = *transfer.in != '\x04';
    if (!is_skippable_ && offset_ <= block_size_at && block_size_at < offset_ + taken) {
      // It buffers a block before and after decoding, and the 128 KiB that linked blocks refer to.
      const uint64_t block = uint64_t{256} << 2 * (transfer.in[block_size_at - offset_] >> 4 & 7);
      layer_.hold(largest_ = std::max(largest_, 2 * block + 128 * 1024));
    }
    const size_t result = LZ4F_decompress(context_, transfer.out, &given, transfer.in, &taken, nullptr);
    if (LZ4F_isError(result) != 0) throw layer_.corrupt(LZ4F_getErrorName(result));
    offset_ += taken;
    transfer.in += taken;
    transfer.out += given;
    return result == 0;
  }

 private:
  static constexpr uint64_t block_size_at = 5;

  Layer& layer_;
  LZ4F_dctx* context_ = nullptr;
  uint64_t offset_ = 0;  // in the frame
  uint64_t largest_ = 0;
  bool is_skippable_ = false;
};

}  // namespace

ByteSource lz4_decoder(ByteSource source, const Layer& layer) {
  return decode_with<Decompressor>(std::move(source), layer);
}

}  // namespace hashcut
