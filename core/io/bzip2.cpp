// bzip2, by Boost's own filter.
#include <boost/iostreams/filter/bzip2.hpp>

#include <new>

#include "core/io/codec_chain.h"

namespace hashcut {
namespace {

namespace io = boost::iostreams;

// Four bytes for each of the largest block's 900,000, and the tables.
constexpr uint64_t decoder_memory = 3'700'000;

template <typename T>
struct CodecAllocator {
  using value_type = T;
  T* allocate(size_t count) {
    if (void* memory = codec_allocate(nullptr, count * sizeof(T))) return static_cast<T*>(memory);
    throw std::bad_alloc();
  }
  void deallocate(T* memory, size_t /*count*/) { codec_free(nullptr, memory); }
};

}  // namespace

ByteSource bzip2_decoder(ByteSource source, const std::string& name, uint64_t memory) {
  require_decoder_memory(name, "bzip2", decoder_memory, memory);
  const io::basic_bzip2_decompressor<CodecAllocator<char>> filter(/*small=*/false, codec_buffer_size);
  return [name, decoded = decode_with(filter, std::move(source))](char* data, size_t size) {
    try {
      return decoded(data, size);
    } catch (const io::bzip2_error& fault) {
      if (fault.error() == io::bzip2::unexpected_eof) throw truncated_error(name, "bzip2");
      const bool foreign = fault.error() == io::bzip2::data_error_magic;
      throw corrupt_error(name, "bzip2", foreign ? "bad header" : "bad block or checksum");
    }
  };
}

}  // namespace hashcut
