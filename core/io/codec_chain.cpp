#include "core/io/codec_chain.h"

#include <fmt/format.h>
#include <hashcut/memory/buffer.h>

#include <new>

#include "core/base/text.h"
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

Error truncated_error(std::string_view name, std::string_view codec) {
  return Error(fmt::format("{}: the {} data is truncated; wait until it is fully written, or copy it again",
                           printable(name), codec));
}

Error corrupt_error(std::string_view name, std::string_view codec, std::string_view cause) {
  return Error(fmt::format("{}: the {} data is corrupt ({}); use an undamaged copy", printable(name), codec, cause));
}

void require_decoder_memory(std::string_view name, std::string_view codec, uint64_t needed, uint64_t allowed) {
  if (needed <= allowed) return;
  throw NeedsMemory(fmt::format("{}: its {} decoder needs {}", printable(name), codec, format_size(needed)), needed);
}

}  // namespace hashcut
