// Buckets are stacks of pages. Pages stay in the pool while it lasts; after that, whoever needs a page sends the
// oldest page of some bucket to disk. Spilled pages are chained through their headers, so a bucket of any size takes
// the same few bytes of bookkeeping.
//
//     newest -> page -> page -> oldest      spilled -> slot -> slot -> ...
//               in the pool                            on disk
#pragma once

#include <hashcut/memory/buffer.h>

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/monitor.h"
#include "core/memory/plan.h"
#include "core/spill/spill_space.h"

namespace hashcut {

struct Page {
  static constexpr uint32_t none = UINT32_MAX;

  SpillSpace::Slot next_slot;  // on disk
  uint32_t older, newer;       // in the pool
  uint32_t size;
  uint32_t entries;
  uint64_t rest;  // an entry larger than a page goes on for this many bytes in the pages below

  char* data() { return reinterpret_cast<char*>(this + 1); }
};

struct Bucket {
  // What it holds. Read these only while nobody writes to it.
  uint64_t bytes = 0;
  uint64_t entries = 0;
  uint64_t longest = 0;  // of the entries that are larger than a page

  std::mutex mutex;
  uint32_t newest = Page::none, oldest = Page::none;
  SpillSpace::Slot spilled = SpillSpace::no_slot;
};

class Buckets;

// Owns the pool and the spill files of one job. Thread-safe; the caller holds the mutex of any bucket that it passes.
class PageStore {
 public:
  PageStore(const Plan& plan, std::string temp_dir, Monitor& monitor);

  // The bytes of a page that entries may fill.
  size_t capacity() const { return page_size_ - sizeof(Page) - key_padding; }
  size_t page_size() const { return page_size_; }

  // Says that the first round of pages is likely to fill, if the input is large.
  void expect_many_pages();

  // An empty page that is to join `bucket`. The plan leaves enough closed pages for this to succeed.
  Page* acquire(unsigned worker, Bucket& bucket);
  void push(Bucket& bucket, Page* page);
  // The newest page, or null. One from disk is read into `spare`; any other must be released.
  Page* pop(Bucket& bucket, Page* spare);
  void release(Page* page);

  // The page below `page`, or the newest if that is null, leaving the bucket as it is.
  Page* below(const Bucket& bucket, const Page* page, Page* spare);

 private:
  friend class Buckets;

  Page* page_at(uint32_t index) const { return reinterpret_cast<Page*>(pool_.data() + index * stride_); }
  uint32_t index_of(const Page* page) const;
  Page* take_free();
  Page* evict(unsigned worker, Bucket& bucket);
  Page* evict_elsewhere(unsigned worker, const Bucket& own);
  Page* read(SpillSpace::Slot slot, Page* spare) const;

  const size_t page_size_, stride_;
  const size_t pool_pages_;
  Buffer pool_;
  std::atomic<bool> may_use_huge_pages_;
  SpillSpace disk_;

  std::mutex free_mutex_;
  uint32_t first_free_ = Page::none;
  uint32_t untouched_ = 0;

  std::mutex owners_mutex_;
  std::vector<Buckets*> owners_;
  size_t owner_hand_ = 0, bucket_hand_ = 0;
};

// A row of buckets whose pages the store may spill at any time.
class Buckets {
 public:
  Buckets(PageStore& store, size_t count);
  ~Buckets();

  PageStore& store() const { return store_; }
  size_t size() const { return buckets_.size(); }
  Bucket& operator[](size_t index) { return buckets_[index]; }

  // Sums, for when nobody writes.
  uint64_t bytes() const;
  uint64_t entries() const;
  uint64_t longest() const;

  // Exchanges contents with a bucket of another row.
  void swap(size_t index, Bucket& other);

  // Bytes ever written, which may be read at any time.
  std::atomic<uint64_t> written = 0;

 private:
  PageStore& store_;
  std::vector<Bucket> buckets_;
};

}  // namespace hashcut
