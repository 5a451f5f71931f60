#include "core/spill/page_store.h"

#include <hashcut/base/error.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace hashcut {

PageStore::PageStore(const Plan& plan, std::string temp_dir, Monitor& monitor)
    : page_size_(plan.page_size),
      stride_(plan.page_stride()),
      pool_pages_(plan.pool_pages),
      pool_(plan.pool_bytes()),
      may_use_huge_pages_(plan.needs.input_bytes.value_or(0) >= 128 * mebibyte),
      disk_(std::move(temp_dir), plan.page_size, monitor) {
  pool_.use_huge_pages(plan.small_pool_pages * stride_);
}

void PageStore::expect_many_pages() {
  if (may_use_huge_pages_ && may_use_huge_pages_.exchange(false)) pool_.use_huge_pages(0);
}

uint32_t PageStore::index_of(const Page* page) const {
  return static_cast<uint32_t>(static_cast<size_t>(reinterpret_cast<const char*>(page) - pool_.data()) / stride_);
}

Page* PageStore::acquire(unsigned worker, Bucket& bucket) {
  for (;; std::this_thread::yield()) {
    Page* page = take_free();
    if (page == nullptr) page = bucket.oldest != Page::none ? evict(worker, bucket) : evict_elsewhere(worker, bucket);
    if (page == nullptr) continue;
    *page = {};
    return page;
  }
}

Page* PageStore::take_free() {
  const std::lock_guard lock(free_mutex_);
  if (first_free_ == Page::none) return untouched_ < pool_pages_ ? page_at(untouched_++) : nullptr;
  Page* page = page_at(first_free_);
  first_free_ = page->older;
  return page;
}

void PageStore::release(Page* page) {
  const std::lock_guard lock(free_mutex_);
  page->older = std::exchange(first_free_, index_of(page));
}

Page* PageStore::evict(unsigned worker, Bucket& bucket) {
  Page* page = page_at(bucket.oldest);
  page->next_slot = bucket.spilled;
  // Whole blocks spare the kernel from reading a reused slot before it writes to it.
  const size_t size = (sizeof(Page) + page->size + 4095) / 4096 * 4096;
  bucket.spilled = disk_.write(worker, {reinterpret_cast<const char*>(page), size});
  bucket.oldest = page->newer;
  (page->newer == Page::none ? bucket.newest : page_at(page->newer)->older) = Page::none;
  return page;
}

Page* PageStore::evict_elsewhere(unsigned worker, const Bucket& own) {
  std::unique_lock owners_lock(owners_mutex_);
  for (size_t visited = 0; visited <= owners_.size(); ++visited, ++owner_hand_, bucket_hand_ = 0) {
    Buckets& owner = *owners_[owner_hand_ % owners_.size()];
    // Buckets are read in ascending order, so the last are needed latest.
    for (; bucket_hand_ < owner.size(); ++bucket_hand_) {
      Bucket& bucket = owner[owner.size() - 1 - bucket_hand_];
      if (&bucket == &own) continue;
      const std::unique_lock lock(bucket.mutex, std::try_to_lock);
      if (!lock || bucket.oldest == Page::none) continue;
      ++bucket_hand_;
      owners_lock.unlock();
      return evict(worker, bucket);
    }
  }
  return nullptr;
}

void PageStore::push(Bucket& bucket, Page* page) {
  const uint32_t index = index_of(page);
  page->older = bucket.newest;
  page->newer = Page::none;
  (bucket.newest == Page::none ? bucket.oldest : page_at(bucket.newest)->newer) = index;
  bucket.newest = index;
  bucket.bytes += page->size;
  bucket.entries += page->entries;
}

Page* PageStore::read(SpillSpace::Slot slot, Page* spare) const {
  if (slot == SpillSpace::no_slot) return nullptr;
  const size_t size = disk_.read(slot, reinterpret_cast<char*>(spare)).size();
  if (size < sizeof(Page) || size < sizeof(Page) + spare->size) {
    throw Error("a spill file has lost data; choose another --temp-dir");
  }
  return spare;
}

Page* PageStore::below(const Bucket& bucket, const Page* page, Page* spare) {
  if (page == spare) return read(page->next_slot, spare);
  const uint32_t index = page == nullptr ? bucket.newest : page->older;
  return index != Page::none ? page_at(index) : read(bucket.spilled, spare);
}

Page* PageStore::pop(Bucket& bucket, Page* spare) {
  Page* page = below(bucket, nullptr, spare);
  if (page == nullptr) return nullptr;
  if (page == spare) {
    disk_.free(std::exchange(bucket.spilled, page->next_slot));
  } else {
    bucket.newest = page->older;
    (page->older == Page::none ? bucket.oldest : page_at(page->older)->newer) = Page::none;
  }
  bucket.bytes -= page->size;
  bucket.entries -= page->entries;
  return page;
}

Buckets::Buckets(PageStore& store, size_t count) : store_(store), buckets_(count) {
  const std::lock_guard lock(store_.owners_mutex_);
  store_.owners_.push_back(this);
}

// Slots that were never read are not used again; the files go with the store.
Buckets::~Buckets() {
  {
    const std::lock_guard lock(store_.owners_mutex_);
    std::erase(store_.owners_, this);
  }
  for (Bucket& bucket : buckets_) {
    const std::lock_guard lock(bucket.mutex);
    while (bucket.newest != Page::none) {
      Page* page = store_.page_at(bucket.newest);
      bucket.newest = page->older;
      store_.release(page);
    }
  }
}

uint64_t Buckets::bytes() const {
  uint64_t sum = 0;
  for (const Bucket& bucket : buckets_) sum += bucket.bytes;
  return sum;
}

uint64_t Buckets::entries() const {
  uint64_t sum = 0;
  for (const Bucket& bucket : buckets_) sum += bucket.entries;
  return sum;
}

uint64_t Buckets::longest() const {
  uint64_t longest = store_.capacity();
  for (const Bucket& bucket : buckets_) longest = std::max(longest, bucket.longest);
  return longest;
}

void Buckets::swap(size_t index, Bucket& other) {
  Bucket& own = buckets_[index];
  const std::scoped_lock lock(own.mutex, other.mutex);
  std::swap(own.bytes, other.bytes);
  std::swap(own.entries, other.entries);
  std::swap(own.longest, other.longest);
  std::swap(own.newest, other.newest);
  std::swap(own.oldest, other.oldest);
  std::swap(own.spilled, other.spilled);
}

}  // namespace hashcut
