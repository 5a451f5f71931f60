// zstd, by libzstd. Boost's own filter takes a truncated file for a whole one, and cannot bound its window.
#include "core/io/codec_chain.h"

#define ZSTD_STATIC_LINKING_ONLY  // the stable calls take no allocator, and the heap would keep dead windows
#include <zstd.h>
#include <zstd_errors.h>

#include <memory>
#include <new>

namespace hashcut {
namespace {

constexpr ZSTD_customMem allocator = {codec_allocate, codec_free, nullptr};

// Runs `call` between two ranges, and moves their starts past what it used.
template <typename Call>
size_t advance(const char*& in, const char* in_end, char*& out, char* out_end, Call call) {
  ZSTD_inBuffer input{in, static_cast<size_t>(in_end - in), 0};
  ZSTD_outBuffer output{out, static_cast<size_t>(out_end - out), 0};
  const size_t result = call(&output, &input);
  if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) throw std::bad_alloc();
  in += input.pos;
  out += output.pos;
  return result;
}

class Decompressor {
 public:
  explicit Decompressor(Layer& layer) : layer_(layer) {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, ZSTD_WINDOWLOG_MAX);
  }

  void start() { in_header_ = true; }

  bool decode(Transfer transfer) {
    const char* const stop =
        in_header_ && transfer.in != transfer.in_end ? inspect_header(transfer.in) : transfer.in_end;
    const size_t result = advance(transfer.in, stop, transfer.out, transfer.out_end, [&](auto* output, auto* input) {
      return ZSTD_decompressStream(context_.get(), output, input);
    });
    if (ZSTD_isError(result) != 0) throw layer_.corrupt(ZSTD_getErrorName(result));
    return result == 0;
  }

 private:
  // A frame's header goes in a byte at a time, so that its window is known before libzstd allocates it.
  const char* inspect_header(const char* next) {
    header_ += *next;
    const size_t needed = ZSTD_estimateDStreamSize_fromFrame(header_.data(), header_.size());
    if (ZSTD_getErrorCode(needed) != ZSTD_error_srcSize_wrong) {
      if (ZSTD_isError(needed) != 0) throw layer_.corrupt(ZSTD_getErrorName(needed));
      layer_.hold(largest_ = std::max(largest_, needed));
      header_.clear();
      in_header_ = false;
    }
    return next + 1;
  }

  Layer& layer_;
  size_t largest_ = 0;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx_advanced(allocator), ZSTD_freeDCtx};
  std::string header_;
  bool in_header_ = true;
};

class Compressor : public CodecState {
 public:
  Compressor() {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
    // The default window and tables take 3.5 MiB, a large part of the least budget.
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_windowLog, 17);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_hashLog, 15);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_chainLog, 14);
  }

  bool filter(const char*& in, const char* in_end, char*& out, char* out_end, bool at_end) {
    const size_t unwritten = advance(in, in_end, out, out_end, [&](auto* output, auto* input) {
      return ZSTD_compressStream2(context_.get(), output, input, at_end ? ZSTD_e_end : ZSTD_e_continue);
    });
    if (ZSTD_isError(unwritten) != 0) {
      throw Error(std::string("the zstd encoder failed: ") + ZSTD_getErrorName(unwritten));
    }
    return !at_end || unwritten != 0;
  }

 private:
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx_advanced(allocator), ZSTD_freeCCtx};
};

}  // namespace

ByteSource zstd_decoder(ByteSource source, const Layer& layer) {
  return decode_with<Decompressor>(std::move(source), layer);
}

Encoder zstd_encoder(ByteSink sink) { return encode_with<Compressor>(std::move(sink)); }

}  // namespace hashcut
