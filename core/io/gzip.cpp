// gzip, by ISA-L.
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>

#include "core/io/codec_chain.h"

namespace hashcut {
namespace {

constexpr uint32_t short_member = 2048;

class Inflater {
 public:
  explicit Inflater(Layer& layer) : layer_(layer) {
    layer.hold(sizeof(*this));
    isal_inflate_init(&state_);
  }

  void start() {
    expects_short_member_ = state_.total_out <= short_member;
    isal_inflate_reset(&state_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    header_ = {};
    in_header_ = true;
  }

  bool decode(Transfer transfer) {
    // ISA-L builds larger tables when it sees much input, and for a log with a member for each line that takes longest.
    if (expects_short_member_ && state_.total_out <= short_member) {
      transfer.in_end = transfer.in + std::min<ptrdiff_t>(transfer.in_end - transfer.in, short_member);
    }
    const int result = transfer.through(state_, [&](auto*) { return step(); });
    if (result == ISAL_INCORRECT_CHECKSUM) throw layer_.corrupt("wrong checksum");
    if (result < 0) throw layer_.corrupt(in_header_ ? "bad header, or other data after its end" : "bad block");
    return state_.block_state == ISAL_BLOCK_FINISH;
  }

 private:
  // isal_inflate would read the header itself, but forgets its flags when it straddles two buffers.
  int step() {
    if (in_header_) {
      const int result = isal_read_gzip_header(&state_, &header_);
      if (result != ISAL_DECOMP_OK) return result;
      in_header_ = false;
    }
    return isal_inflate(&state_);
  }

  Layer& layer_;
  inflate_state state_;
  isal_gzip_header header_{};
  bool in_header_ = true;
  bool expects_short_member_ = false;
};

class Deflater : public CodecState {
 public:
  Deflater() {
    isal_deflate_init(&state_);
    state_.gzip_flag = IGZIP_GZIP;
    state_.level = 2;
    state_.level_buf = workspace_.data();
    state_.level_buf_size = workspace_.size();
  }

  bool filter(const char*& in, const char* in_end, char*& out, char* out_end, bool at_end) {
    state_.end_of_stream = at_end ? 1 : 0;
    if (Transfer{in, in_end, out, out_end}.through(state_, isal_deflate) != COMP_OK)
      throw Error("the gzip encoder failed");
    return state_.internal_state.state != ZSTATE_END;
  }

 private:
  isal_zstream state_{};
  alignas(16) std::array<uint8_t, ISAL_DEF_LVL2_DEFAULT> workspace_{};
};

static_assert(sizeof(Deflater) + codec_buffer_size <= gzip_encoder_memory);

}  // namespace

ByteSource gzip_decoder(ByteSource source, const Layer& layer) {
  return decode_with<Inflater>(std::move(source), layer);
}

Encoder gzip_encoder(ByteSink sink) { return encode_with<Deflater>(std::move(sink)); }

}  // namespace hashcut
