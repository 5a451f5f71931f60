// gzip, by ISA-L.
#include <isa-l/igzip_lib.h>

#include <array>

#include "core/io/codec_chain.h"

namespace hashcut {
namespace {

// Runs `call` on an ISA-L state between two ranges, and moves their starts past what it used.
template <typename State, typename Call>
int advance(State& state, const char*& in, const char* in_end, char*& out, char* out_end, Call call) {
  state.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(in));
  state.avail_in = in_end - in;
  state.next_out = reinterpret_cast<uint8_t*>(out);
  state.avail_out = out_end - out;
  const int result = call(&state);
  in = in_end - state.avail_in;
  out = out_end - state.avail_out;
  return result;
}

class Inflater : public CodecState {
 public:
  explicit Inflater(std::string name) : name_(std::move(name)) { start_member(); }

  bool filter(const char*& in, const char* in_end, char*& out, char* out_end, bool at_end) {
    do {
      if (state_.block_state == ISAL_BLOCK_FINISH) {
        in = std::find_if(in, in_end, [](char byte) { return byte != 0; });  // tapes and block devices pad with NULs
        if (in == in_end) return !at_end;
        if (*in != '\x1f') throw corrupt_error(name_, "gzip", "other data follows its end");
        start_member();
      }
      const int result = advance(state_, in, in_end, out, out_end, [&](auto*) { return step(); });
      if (result == ISAL_INCORRECT_CHECKSUM) throw corrupt_error(name_, "gzip", "wrong checksum");
      if (result < 0) throw corrupt_error(name_, "gzip", in_header_ ? "bad header" : "bad block");
    } while (in != in_end && out != out_end);
    // ISA-L reports no error when the input runs out.
    if (at_end && out != out_end && state_.block_state != ISAL_BLOCK_FINISH) throw truncated_error(name_, "gzip");
    return true;
  }

 private:
  void start_member() {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    header_ = {};
    in_header_ = true;
  }

  // isal_inflate would read the header itself, but forgets its flags when it straddles two buffers.
  int step() {
    if (in_header_) {
      const int result = isal_read_gzip_header(&state_, &header_);
      if (result != ISAL_DECOMP_OK) return result;
      in_header_ = false;
    }
    return isal_inflate(&state_);
  }

  std::string name_;
  inflate_state state_;
  isal_gzip_header header_{};
  bool in_header_ = true;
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
    if (advance(state_, in, in_end, out, out_end, isal_deflate) != COMP_OK) throw Error("the gzip encoder failed");
    return state_.internal_state.state != ZSTATE_END;
  }

 private:
  isal_zstream state_{};
  alignas(16) std::array<uint8_t, ISAL_DEF_LVL2_DEFAULT> workspace_{};
};

static_assert(sizeof(Deflater) + codec_buffer_size <= gzip_encoder_memory);

}  // namespace

ByteSource gzip_decoder(ByteSource source, const std::string& name) {
  return decode_with(boost::iostreams::symmetric_filter<Inflater>(codec_buffer_size, name), std::move(source));
}

Encoder gzip_encoder(ByteSink sink) { return encode_with<Deflater>(std::move(sink)); }

}  // namespace hashcut
