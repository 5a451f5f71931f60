#pragma once

#include <cstddef>
#include <span>

namespace hashcut {

// Zeroed memory straight from the kernel, aligned to a page. It becomes resident as it is touched and goes back when
// the buffer dies, which the heap does not promise. `padding` bytes on either side may be read, for vector code.
class Buffer {
 public:
  static constexpr size_t padding = 128;

  // Huge pages are several times cheaper to touch, but one byte makes 2 MiB resident (never beyond the buffer's end).
  enum class Pages { small, huge };

  Buffer() = default;
  explicit Buffer(size_t size, Pages pages = Pages::small);
  Buffer(Buffer&& other) noexcept;
  Buffer& operator=(Buffer&& other) noexcept;
  ~Buffer();

  char* data() const { return data_; }
  size_t size() const { return size_; }
  template <typename T>
  T* as() const {
    return reinterpret_cast<T*>(data_);
  }

  // Uses huge pages from `offset` on.
  void use_huge_pages(size_t offset);
  // Gives the pages that lie wholly inside the range back to the kernel; they read as zero afterwards.
  void release(size_t offset, size_t size);

 private:
  void* mapping_ = nullptr;
  size_t mapped_ = 0;
  char* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace hashcut
