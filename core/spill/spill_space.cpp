// Finds room on disk: in a freed extent if there is one, else at the end of the worker's file.
#include "core/spill/spill_space.h"

#include <algorithm>
#include <utility>

namespace hashcut {
namespace {

using FreeList = std::array<Extent, 512>;  // fills the smallest page

// Finding disk blocks for each write by itself is a quarter of the cost of writing.
constexpr uint64_t reserve_step = 4 * mebibyte;

}  // namespace

SpillSpace::SpillSpace(std::string directory, size_t page_size, Monitor& monitor)
    : directory_(std::move(directory)), page_size_(page_size), monitor_(monitor) {}

Extent SpillSpace::allocate(unsigned worker, size_t pages) {
  const Extent reused = reuse(pages);
  return reused.pages > 0 ? reused : append(worker % most_files, pages);
}

Extent SpillSpace::reuse(size_t pages) {
  std::unique_lock lock(free_mutex_);
  if (free_.empty()) return {};
  Extent extent = free_.back();
  free_.pop_back();
  if (extent.holds_free_list) {
    lock.unlock();
    FreeList list;
    read_exactly(extent, 0, list.data(), sizeof list);
    extent.holds_free_list = false;
    lock.lock();
    free_.insert(free_.end(), list.begin(), list.end());
  }
  if (extent.starts_chain) {
    lock.unlock();
    Extent next;
    read_exactly(extent, link_offset, &next, sizeof next);
    free_chain(next);
    extent.starts_chain = false;
    lock.lock();
  }
  if (extent.pages > pages) {
    Extent& rest = free_.emplace_back(extent);
    rest.first += pages;
    rest.pages -= pages;
    extent.pages = pages;
  }
  return extent;
}

Extent SpillSpace::append(size_t file, size_t pages) {
  SpillFile& target = files_[file];
  std::unique_lock lock(target.growing);
  const uint64_t reserved = target.reserved_bytes, spare = reserved / page_size_ - target.pages;
  if (pages > spare) pages = spare + monitor_.temp.take_up_to(pages - spare, page_size_);
  if (pages == 0) return {};
  if (!target.file.is_open()) target.file = File::temporary(directory_);
  const Extent extent{target.pages, pages, file};
  target.pages += pages;
  const uint64_t size = target.pages * page_size_;
  if (size <= reserved) return extent;
  // Reserved blocks count as held. Near a small limit, no file may sit on those that another needs.
  const bool is_worth_it = size >= 4 * reserve_step && monitor_.temp.limit() >= 32 * most_files * reserve_step;
  const uint64_t end = is_worth_it ? size + monitor_.temp.take_up_to(1, reserve_step) * reserve_step : size;
  target.reserved_bytes = end;
  lock.unlock();
  if (end > size) target.file.reserve(reserved, end - reserved);
  return extent;
}

void SpillSpace::free(Extent extent) {
  std::unique_lock lock(free_mutex_);
  if (FreeList list; free_.size() >= 2 * list.size()) {
    std::copy_n(free_.begin(), list.size(), list.begin());
    free_.erase(free_.begin(), free_.begin() + list.size());
    lock.unlock();
    iovec bytes{list.data(), sizeof list};
    write(extent, {&bytes, 1});
    extent.holds_free_list = true;
    lock.lock();
    free_.insert(free_.begin(), extent);
  } else {
    free_.push_back(extent);
  }
}

void SpillSpace::free_chain(Extent extent) {
  if (extent.pages == 0) return;
  extent.starts_chain = true;
  const std::lock_guard lock(free_mutex_);
  free_.push_back(extent);
}

void SpillSpace::write(Extent extent, std::span<iovec> pages) const {
  for (const iovec& page : pages) monitor_.temp.written += page.iov_len;
  files_[extent.file].file.write_at(pages, extent.first * page_size_);
}

void SpillSpace::read(Extent extent, size_t index, void* page) const {
  read_exactly(extent, index * page_size_, page, page_size_);
}

void SpillSpace::read_exactly(Extent extent, uint64_t offset, void* data, size_t size) const {
  if (files_[extent.file].file.read_at(static_cast<char*>(data), size, extent.first * page_size_ + offset) < size) {
    throw Error("a spill file has lost data; choose another --temp-dir");
  }
}

void SpillSpace::read_ahead(Extent extent) const {
  if (extent.pages > 0) files_[extent.file].file.read_ahead(extent.first * page_size_, extent.pages * page_size_);
}

}  // namespace hashcut
