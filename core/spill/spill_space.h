// The disk that pages spill to: page-sized slots in a few unnamed files, which are made on first use.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "core/base/monitor.h"
#include "core/io/file.h"

namespace hashcut {

// Slots that follow each other in a file.
struct Extent {
  uint64_t first : 51 = 0;
  uint64_t pages : 8 = 0;
  uint64_t file : 3 = 0;
  uint64_t holds_free_list : 1 = 0;
  uint64_t starts_chain : 1 = 0;  // it is free, and names another that is
};

// Freed extents are used again. Most of their list lives in the extents themselves, so memory does not grow with the
// disk. Thread-safe.
class SpillSpace {
 public:
  static constexpr size_t most_pages = 128;  // in an extent
  static constexpr size_t link_offset = 16;  // where an extent that has been written names the next of its chain

  SpillSpace(std::string directory, size_t page_size, Monitor& monitor);

  // Room for at most `pages`; for none only if the limit has been reached.
  Extent allocate(unsigned worker, size_t pages);
  void free(Extent extent);
  // Frees it and the rest of its chain, which is read only when the room is needed.
  void free_chain(Extent extent);

  void write(Extent extent, std::span<iovec> pages) const;
  void read(Extent extent, size_t index, void* page) const;
  void read_ahead(Extent extent) const;

 private:
  // The kernel lets one thread write to a file at a time.
  static constexpr size_t most_files = 8;

  struct SpillFile {
    std::mutex growing;
    File file;
    uint64_t pages = 0;
    uint64_t reserved_bytes = 0;
  };

  Extent reuse(size_t pages);
  Extent append(size_t file, size_t pages);
  void read_exactly(Extent extent, uint64_t offset, void* data, size_t size) const;

  const std::string directory_;
  const size_t page_size_;
  Monitor& monitor_;
  std::array<SpillFile, most_files> files_;
  std::mutex free_mutex_;
  std::vector<Extent> free_;
};

}  // namespace hashcut
