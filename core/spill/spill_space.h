#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/monitor.h"
#include "core/io/file.h"

namespace hashcut {

// Page-sized slots in a few unnamed files, which are made on first use. Freed slots are used again, and their list
// lives in the slots themselves, so memory does not grow with the disk. Thread-safe.
class SpillSpace {
 public:
  using Slot = uint64_t;
  static constexpr Slot no_slot = UINT64_MAX;

  SpillSpace(std::string directory, size_t page_size, Monitor& monitor);

  Slot write(unsigned worker, std::string_view page);
  // Returns at least the bytes that were written.
  std::string_view read(Slot slot, char* page) const;
  void free(Slot slot);

 private:
  // The kernel lets one thread write to a file at a time.
  static constexpr size_t most_files = 8;
  static constexpr size_t slots_in_list = 512;
  static constexpr uint64_t reserve_step = 4 << 20;

  Slot allocate(unsigned worker);
  const File& file_of(Slot slot) const { return files_[slot % most_files]; }
  uint64_t offset_of(Slot slot) const { return slot / most_files * page_size_; }

  const std::string directory_;
  const size_t page_size_;
  Monitor& monitor_;
  std::mutex mutex_;
  std::array<File, most_files> files_;
  std::array<uint64_t, most_files> slots_in_file_{};
  // The first element is the slot that holds the list before this one.
  std::vector<Slot> free_slots_{no_slot};
};

}  // namespace hashcut
