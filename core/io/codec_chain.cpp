#include "core/io/codec_chain.h"

#include <fmt/format.h>
#include <hashcut/memory/buffer.h>

#include <new>

#include "core/io/byte_stream.h"

namespace hashcut {
namespace {

// Each allocation starts with the Buffer that owns it.
constexpr size_t owner_size = 64;
static_assert(sizeof(Buffer) <= owner_size);

}  // namespace

void* codec_allocate(void* /*unused*/, size_t size) noexcept {
  try {
    Buffer buffer(owner_size + size);
    char* const start = buffer.data();
    new (start) Buffer(std::move(buffer));
    return start + owner_size;
  } catch (const std::exception&) {
    return nullptr;
  }
}

void codec_free(void* /*unused*/, void* memory) noexcept {
  if (memory == nullptr) return;
  const Buffer dying = std::move(*std::launder(reinterpret_cast<Buffer*>(static_cast<char*>(memory) - owner_size)));
}

ByteSource preceded_by(std::string head, ByteSource rest) {
  return [head = std::move(head), done = size_t{0}, rest = std::move(rest)](char* data, size_t size) mutable {
    if (done == head.size()) return rest(data, size);
    size = head.copy(data, size, done);
    done += size;
    return size;
  };
}

}  // namespace hashcut
