#include "core/spill/spill_space.h"

#include <utility>

namespace hashcut {

SpillSpace::SpillSpace(std::string directory, size_t page_size, Monitor& monitor)
    : directory_(std::move(directory)), page_size_(page_size), monitor_(monitor) {}

SpillSpace::Slot SpillSpace::write(unsigned worker, std::string_view page) {
  const Slot slot = allocate(worker);
  file_of(slot).write_at(page, offset_of(slot));
  return slot;
}

std::string_view SpillSpace::read(Slot slot, char* page) const {
  return {page, file_of(slot).read_at(page, page_size_, offset_of(slot))};
}

void SpillSpace::free(Slot slot) {
  const std::lock_guard lock(mutex_);
  if (free_slots_.size() == slots_in_list) {
    const std::string_view list(reinterpret_cast<const char*>(free_slots_.data()), slots_in_list * sizeof(Slot));
    file_of(slot).write_at(list, offset_of(slot));
    free_slots_.clear();
  }
  free_slots_.push_back(slot);
}

SpillSpace::Slot SpillSpace::allocate(unsigned worker) {
  const std::lock_guard lock(mutex_);
  const Slot slot = free_slots_.back();
  if (free_slots_.size() > 1) {
    free_slots_.pop_back();
    return slot;
  }
  if (slot != no_slot) {
    std::vector<Slot> earlier(slots_in_list);
    file_of(slot).read_at(reinterpret_cast<char*>(earlier.data()), slots_in_list * sizeof(Slot), offset_of(slot));
    free_slots_ = std::move(earlier);
    return slot;
  }
  const size_t file = worker % most_files;
  if (!files_[file].is_open()) files_[file] = File::temporary(directory_);
  // Finding disk blocks for each page by itself is a quarter of the cost of writing it.
  if (const uint64_t size = slots_in_file_[file] * page_size_; size < 4 * reserve_step) {
    monitor_.temp_bytes += page_size_;
  } else if (size % reserve_step == 0) {
    files_[file].reserve(size, reserve_step);
    monitor_.temp_bytes += reserve_step;
  }
  return slots_in_file_[file]++ * most_files + file;
}

}  // namespace hashcut
