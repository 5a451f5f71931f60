#include <fmt/format.h>
#include <hashcut/base/error.h>
#include <hashcut/memory/buffer.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <utility>

#include "core/base/text.h"

namespace hashcut {
namespace {

constexpr size_t huge_page = size_t{2} << 20;

size_t small_page() {
  static const auto size = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return size;
}

size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

void advise(char* data, size_t offset, size_t end, size_t unit, int advice) {
  offset = round_up(offset, unit);
  end -= end % unit;
  if (offset < end) madvise(data + offset, end - offset, advice);
}

}  // namespace

Buffer::Buffer(size_t size, Pages pages) : size_(size) {
  const size_t alignment = size >= huge_page ? huge_page : small_page();
  mapped_ = round_up(size, small_page()) + alignment + 2 * small_page();
  mapping_ = mmap(nullptr, mapped_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping_ == MAP_FAILED) {
    throw Error(fmt::format("the machine refused {} of memory; use a smaller --memory", format_size(size)));
  }
  const auto address = reinterpret_cast<uintptr_t>(mapping_);
  data_ = static_cast<char*>(mapping_) + (round_up(address + padding, alignment) - address);
  // Some machines use huge pages unasked.
  madvise(mapping_, mapped_, MADV_NOHUGEPAGE);
  if (pages == Pages::huge) use_huge_pages(0);
}

Buffer::Buffer(Buffer&& other) noexcept { *this = std::move(other); }

Buffer& Buffer::operator=(Buffer&& other) noexcept {
  std::swap(mapping_, other.mapping_);
  std::swap(mapped_, other.mapped_);
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  return *this;
}

Buffer::~Buffer() {
  if (mapping_ != nullptr) munmap(mapping_, mapped_);
}

void Buffer::use_huge_pages(size_t offset) { advise(data_, offset, size_, huge_page, MADV_HUGEPAGE); }

void Buffer::release(size_t offset, size_t size) { advise(data_, offset, offset + size, small_page(), MADV_DONTNEED); }

}  // namespace hashcut
