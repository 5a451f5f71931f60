// Moves pages between the free list, the buckets and the disk.
#include "core/spill/page_store.h"

#include <hashcut/base/error.h>

#include <algorithm>
#include <utility>

namespace hashcut {
namespace {

// Longer ones are no faster, and others may be waiting for the pages.
constexpr size_t longest_extent = 512 * kibibyte;

// Calls `work` without the lock, then `clean_up` with it, even if `work` throws.
template <typename Work, typename CleanUp>
void run_unlocked(std::unique_lock<std::mutex>& lock, Work work, CleanUp clean_up) {
  std::exception_ptr failure;
  lock.unlock();
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  clean_up(failure);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

static_assert(sizeof(Bucket) <= Plan::bucket_bytes);
static_assert(sizeof(ListLinks) == SpillSpace::link_offset, "Page::earlier follows the links");

Extent KnownExtents::push(Extent extent) { return std::exchange(ring[++top % ring.size()], extent); }

Extent* KnownExtents::pop() {
  // A place is also empty while another reader has its extent.
  for (size_t tried = 0; tried < ring.size(); ++tried) {
    if (Extent& place = ring[top-- % ring.size()]; place.pages > 0) return &place;
  }
  return nullptr;
}

PageStore::PageStore(const Plan& plan, std::string temp_dir, Monitor& monitor)
    : plan_(plan),
      account_(monitor.temp),
      pool_(plan.pool_bytes()),
      pool_pages_(plan.pool_pages),
      may_use_huge_pages_(plan.needs.input_bytes.value_or(0) >= 128 * mebibyte),
      disk_(std::move(temp_dir), plan.page_size, monitor) {
  pool_.use_huge_pages(plan.small_pool_pages * plan.page_stride());
}

void PageStore::expect_many_pages() {
  if (may_use_huge_pages_ && may_use_huge_pages_.exchange(false)) pool_.use_huge_pages(0);
}

uint64_t PageStore::total() const { return pool_bytes() + std::min(account_.limit(), UINT64_MAX / 2); }

uint64_t PageStore::room() const {
  const uint64_t pages = std::min(total() / page_size(), ceiling_pages_);
  return (pages - std::min(pages, held_pages_)) * page_size();
}

void PageStore::set_ceiling(uint64_t bytes) {
  ceiling_pages_ = bytes / page_size();
  peak_pages_ = held_pages_;
}

void PageStore::rest_if_idle() {
  if (held_pages_ > 0) return;
  free_pages_.clear();
  pool_.release(0, std::exchange(touched_pages_, 0) * plan_.page_stride());
}

Page* PageStore::acquire(unsigned worker) {
  void* memory = nullptr;
  bool is_disk_full = false;
  Lock lock(mutex_);
  while (memory == nullptr) {
    if (failure_) std::rethrow_exception(failure_);
    if (held_pages_ >= ceiling_pages_) throw account_.full();
    if (!free_pages_.empty()) {
      memory = &free_pages_.back();
      free_pages_.pop_back();
    } else if (touched_pages_ < pool_pages_) {
      memory = pool_.data() + touched_pages_++ * plan_.page_stride();
    } else if (!spill_queue_.empty() && !is_disk_full) {
      is_disk_full = !spill(worker, spill_queue_.front(), lock);
    } else if (spills_and_peeks_ > 0) {
      spill_or_peek_ended_.wait(lock);
    } else if (is_disk_full) {
      throw account_.full();
    } else {
      throw Error("the job has run out of pages, which is a bug in hashcut; use a larger --memory or fewer --threads");
    }
  }
  peak_pages_ = std::max(peak_pages_, ++held_pages_);
  lock.unlock();
  return new (memory) Page;
}

void PageStore::push(Bucket& bucket, Page* page) {
  const Lock lock(mutex_);
  bucket.pages_.push_back(*page);
  bucket.bytes += page->size;
  bucket.entries += page->entries;
  requeue(bucket);
}

void PageStore::release(Page* page) {
  const Lock lock(mutex_);
  free_pages_.push_back(*page);
  --held_pages_;
}

void PageStore::requeue(Bucket& bucket) {
  if (bucket.pages_.empty() || bucket.is_spilling_ || bucket.peeks_ > 0) {
    bucket.unlink();
  } else if (!bucket.is_linked()) {
    spill_queue_.push_back(bucket);
  }
}

// False if the disk has no room at all.
bool PageStore::spill(unsigned worker, Bucket& bucket, Lock& lock) {
  std::array<Page*, SpillSpace::most_pages> pages;
  size_t count = 0;
  for (; !bucket.pages_.empty() && count < pages.size() && count * page_size() < longest_extent; ++count) {
    pages[count] = &bucket.pages_.front();
    bucket.pages_.pop_front();
  }
  bucket.is_spilling_ = true;
  requeue(bucket);
  ++spills_and_peeks_;
  size_t written = 0;
  const auto write_pages = [&] { written = write(worker, {pages.data(), count}, bucket.extents_); };
  run_unlocked(lock, write_pages, [&](const std::exception_ptr& failure) {
    if (!failure_) failure_ = failure;
    for (Page* page : std::span(pages.data(), written)) free_pages_.push_back(*page);
    while (count > written) bucket.pages_.push_front(*pages[--count]);
    bucket.spilled_pages_ += written;
    bucket.is_spilling_ = false;
    requeue(bucket);
    --spills_and_peeks_;
    spill_or_peek_ended_.notify_all();
  });
  return written > 0;
}

// `pages` has the oldest first. An extent has the newest first, so that it is read forwards. Returns how many pages
// there was room for.
size_t PageStore::write(unsigned worker, std::span<Page* const> pages, KnownExtents& extents) {
  const size_t all = pages.size();
  while (!pages.empty()) {
    const Extent extent = disk_.allocate(worker, pages.size());
    const size_t count = extent.pages;
    if (count == 0) break;
    pages[count - 1]->earlier = extents.push(extent);
    std::array<iovec, SpillSpace::most_pages> parts;
    for (size_t i = 0; i < count; ++i) parts[i] = {pages[count - 1 - i], page_size()};
    disk_.write(extent, {parts.data(), count});
    pages = pages.subspan(count);
  }
  return all - pages.size();
}

void PageStore::read_ahead(KnownExtents known) const {
  while (Extent* place = known.pop()) disk_.read_ahead(std::exchange(*place, {}));
}

// Returns the extent that was forgotten for this one.
Extent PageStore::read(Extent extent, Page* spare, const Visit& visit) const {
  Extent earlier;
  for (size_t index = 0; index < extent.pages; ++index) {
    disk_.read(extent, index, spare);
    if (index == 0) disk_.read_ahead(earlier = spare->earlier);
    visit(*spare);
  }
  return earlier;
}

void PageStore::await_spill(const Bucket& bucket, Lock& lock) {
  spill_or_peek_ended_.wait(lock, [&] { return !bucket.is_spilling_; });
  if (failure_) std::rethrow_exception(failure_);
}

void PageStore::drain(Bucket& bucket, Page* spare, const Visit& visit) {
  Lock lock(mutex_);
  await_spill(bucket, lock);
  const bool is_first = !std::exchange(bucket.is_draining_, true);
  // The pieces of a long entry must all reach one reader.
  if (!is_first && bucket.longest > 0) return;
  if (const KnownExtents known = bucket.extents_; is_first) {
    lock.unlock();
    read_ahead(known);
    lock.lock();
  }
  for (;;) {
    await_spill(bucket, lock);
    if (!bucket.pages_.empty()) {
      Page& page = bucket.pages_.back();
      bucket.pages_.pop_back();
      requeue(bucket);
      const auto free_page = [&](const auto& /*failure*/) {
        free_pages_.push_back(page);
        --held_pages_;
      };
      run_unlocked(lock, [&] { visit(page); }, free_page);
    } else if (Extent* place = bucket.extents_.pop()) {
      const Extent extent = std::exchange(*place, {});
      Extent earlier;
      const auto read_and_free = [&] {
        earlier = read(extent, spare, visit);
        disk_.free(extent);
      };
      run_unlocked(lock, read_and_free, [&](const auto& failure) { *place = failure ? extent : earlier; });
      bucket.spilled_pages_ -= extent.pages;
      held_pages_ -= extent.pages;
    } else {
      break;
    }
  }
  bucket.bytes = bucket.entries = 0;
  bucket.is_draining_ = false;
}

void PageStore::peek(Bucket& bucket, Page* spare, const Visit& visit) {
  Lock lock(mutex_);
  await_spill(bucket, lock);
  ++bucket.peeks_;
  requeue(bucket);
  ++spills_and_peeks_;
  const auto read_pages = [&] {
    KnownExtents known = bucket.extents_;
    read_ahead(known);
    std::for_each(bucket.pages_.rbegin(), bucket.pages_.rend(), std::cref(visit));
    while (Extent* place = known.pop()) *place = read(*place, spare, visit);
  };
  run_unlocked(lock, read_pages, [&](const auto& /*failure*/) {
    --bucket.peeks_;
    requeue(bucket);
    --spills_and_peeks_;
    spill_or_peek_ended_.notify_all();
  });
}

void PageStore::swap(Bucket& one, Bucket& other) {
  Lock lock(mutex_);
  spill_or_peek_ended_.wait(lock, [&] { return !one.is_spilling_ && !other.is_spilling_; });
  std::swap(one.bytes, other.bytes);
  std::swap(one.entries, other.entries);
  std::swap(one.longest, other.longest);
  std::swap(one.extents_, other.extents_);
  std::swap(one.spilled_pages_, other.spilled_pages_);
  one.pages_.swap(other.pages_);
  requeue(one);
  requeue(other);
}

void PageStore::discard(Bucket& bucket) {
  Lock lock(mutex_);
  spill_or_peek_ended_.wait(lock, [&] { return !bucket.is_spilling_; });
  if (bucket.shared_page_ != nullptr) bucket.pages_.push_back(*bucket.shared_page_);
  held_pages_ -= bucket.pages_.size() + bucket.spilled_pages_;
  for (const Extent extent : bucket.extents_.ring) disk_.free_chain(extent);
  free_pages_.splice(free_pages_.end(), bucket.pages_);
  requeue(bucket);
}

PoolLoan::PoolLoan(PageStore& store, uint64_t wanted, size_t kept_pages) : store_(store) {
  const Plan& plan = store.plan_;
  const size_t spare = store.pool_pages_ - std::min(store.pool_pages_, std::max(store.touched_pages_, kept_pages));
  pages_ = std::min<uint64_t>(spare, wanted / plan.page_size + 1);
  store.pool_pages_ -= pages_;
  if (pages_ == 0) return;
  memory_ = {store.pool_.data() + store.pool_pages_ * plan.page_stride(), pages_ * plan.page_stride() - key_padding};
}

Buckets::~Buckets() {
  for (Bucket& bucket : buckets_) store_.discard(bucket);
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

}  // namespace hashcut
