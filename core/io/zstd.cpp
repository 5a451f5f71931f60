// zstd, by libzstd. Boost's own filter takes a truncated file for a whole one, and cannot bound its window.
#include "core/io/codec_chain.h"

#define ZSTD_STATIC_LINKING_ONLY  // for the allocator and the size estimate, which the shared library exports too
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

class Decompressor : public CodecState {
 public:
  Decompressor(std::string name, uint64_t memory) : name_(std::move(name)), memory_(memory) {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, ZSTD_WINDOWLOG_MAX);
  }

  bool filter(const char*& in, const char* in_end, char*& out, char* out_end, bool at_end) {
    if (at_end && between_frames_) return false;
    do {
      const char* const stop = in_header_ && in != in_end ? inspect_header(in) : in_end;
      const size_t result = advance(in, stop, out, out_end, [&](auto* output, auto* input) {
        return ZSTD_decompressStream(context_.get(), output, input);
      });
      if (ZSTD_isError(result) != 0) throw corrupt_error(name_, "zstd", ZSTD_getErrorName(result));
      between_frames_ = result == 0;
      in_header_ |= between_frames_;
    } while (in != in_end && out != out_end);
    if (at_end && out != out_end && !between_frames_) throw truncated_error(name_, "zstd");
    return true;
  }

 private:
  // A frame's header goes in a byte at a time, so that its window is known before libzstd allocates it.
  const char* inspect_header(const char* next) {
    header_ += *next;
    const size_t needed = ZSTD_estimateDStreamSize_fromFrame(header_.data(), header_.size());
    if (ZSTD_getErrorCode(needed) != ZSTD_error_srcSize_wrong) {
      if (ZSTD_isError(needed) != 0) throw corrupt_error(name_, "zstd", ZSTD_getErrorName(needed));
      require_decoder_memory(name_, "zstd", needed, memory_);
      header_.clear();
      in_header_ = false;
    }
    return next + 1;
  }

  std::string name_;
  uint64_t memory_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx_advanced(allocator), ZSTD_freeDCtx};
  std::string header_;
  bool in_header_ = true;
  bool between_frames_ = false;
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

ByteSource zstd_decoder(ByteSource source, const std::string& name, uint64_t memory) {
  return decode_with(boost::iostreams::symmetric_filter<Decompressor>(codec_buffer_size, name, memory),
                     std::move(source));
}

Encoder zstd_encoder(ByteSink sink) { return encode_with<Compressor>(std::move(sink)); }

}  // namespace hashcut
