// A bucket is a stack of pages. Pages stay in the pool while it lasts. After that, whoever needs a page takes the
// bucket that has waited longest and writes its pages to disk together, as an extent.
//
//     top  page page page | extent extent ... extent | extent extent ...
//          in the pool      known to the bucket        each known to the extent eight above it
//
// So a bucket of any size takes the same few bytes, and its reader always knows what to ask the disk for next.
#pragma once

#include <boost/intrusive/list.hpp>
#include <hashcut/memory/buffer.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/monitor.h"
#include "core/memory/plan.h"
#include "core/spill/spill_space.h"

namespace hashcut {

using ListLinks = boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>>;
template <typename T>
using LinkedList = boost::intrusive::list<T, boost::intrusive::constant_time_size<false>>;

// Holds whole entries, or one piece of an entry that is larger than a page.
struct Page : ListLinks {
  Extent earlier;  // in the first page of an extent: the one that the bucket forgot for it
  uint32_t size = 0;
  uint32_t entries = 0;  // that start here
  uint64_t rest = 0;     // of a long entry, in the pages below

  char* data() { return reinterpret_cast<char*>(this + 1); }
  bool is_piece() const { return rest > 0 || entries == 0; }
};

// The top of a stack of extents.
struct KnownExtents {
  std::array<Extent, 8> ring;
  size_t top = 0;

  // Returns the extent that has to be forgotten.
  Extent push(Extent extent);
  // The place of the top extent, or null. The caller replaces that with the one that was forgotten for it.
  Extent* pop();
};

class Bucket : public ListLinks {
 public:
  // What it holds. Read these only while nobody writes to it or drains it.
  uint64_t bytes = 0;
  uint64_t entries = 0;
  uint64_t longest = 0;  // of the entries that are larger than a page

 private:
  friend class PageStore;
  friend class BucketWriter;

  // Under the store's mutex.
  LinkedList<Page> pages_;  // oldest first
  KnownExtents extents_;
  uint64_t spilled_pages_ = 0;
  uint32_t peeks_ = 0;
  bool is_spilling_ = false;
  bool is_draining_ = false;

  std::mutex writers_mutex_;
  Page* shared_page_ = nullptr;
};

// Owns the pool and the spill files of one job. Thread-safe. Its one mutex guards lists, and is never held during a
// read, a write or a visit. Once a write has failed, whatever needs a page or reads a bucket throws the same error.
class PageStore {
 public:
  using Visit = std::function<void(Page& page)>;

  PageStore(const Plan& plan, std::string temp_dir, Monitor& monitor);

  const Plan& plan() const { return plan_; }
  size_t page_size() const { return plan_.page_size; }
  // The bytes of a page that entries may fill.
  size_t capacity() const { return page_size() - sizeof(Page) - key_padding; }

  // Says that the first round of pages is likely to fill, if the input is large.
  void expect_many_pages();

  // In bytes of pages: what the pool and the disk can hold together, and what they do. Not while a worker runs.
  uint64_t total() const;
  uint64_t held() const { return held_pages_ * page_size(); }
  uint64_t pool_bytes() const { return pool_pages_ * page_size(); }
  // How much more `acquire` will give.
  uint64_t room() const;
  // These are for when no worker runs. The peak is that since the ceiling was set.
  void set_ceiling(uint64_t bytes);
  uint64_t peak() const { return peak_pages_ * page_size(); }

  // If no page is held, gives the pool's memory back to the kernel. Not while a worker runs.
  void rest_if_idle();

  // An empty page, to be pushed or released. It waits only for spills and peeks, which end by themselves. It throws
  // TempSpaceFull at the ceiling or the disk's limit, and another Error if all pages are open, which the plan rules
  // out.
  Page* acquire(unsigned worker);
  void push(Bucket& bucket, Page* page);
  void release(Page* page);

  // Both go from the top down, and read spilled pages into `spare`. See BucketReader.
  void drain(Bucket& bucket, Page* spare, const Visit& visit);
  void peek(Bucket& bucket, Page* spare, const Visit& visit);

 private:
  friend class Buckets;
  friend class PoolLoan;
  using Lock = std::unique_lock<std::mutex>;

  bool spill(unsigned worker, Bucket& bucket, Lock& lock);
  size_t write(unsigned worker, std::span<Page* const> pages, KnownExtents& extents);
  void read_ahead(KnownExtents known) const;
  Extent read(Extent extent, Page* spare, const Visit& visit) const;
  void await_spill(const Bucket& bucket, Lock& lock);
  void requeue(Bucket& bucket);
  void swap(Bucket& one, Bucket& other);
  void discard(Bucket& bucket);

  const Plan plan_;
  const TempAccount& account_;
  Buffer pool_;
  size_t pool_pages_;  // that are not lent
  uint64_t ceiling_pages_ = UINT64_MAX;
  std::atomic<bool> may_use_huge_pages_;
  SpillSpace disk_;

  std::mutex mutex_;
  std::condition_variable spill_or_peek_ended_;
  size_t spills_and_peeks_ = 0;
  size_t touched_pages_ = 0;
  uint64_t held_pages_ = 0, peak_pages_ = 0;
  LinkedList<Page> free_pages_;
  LinkedList<Bucket> spill_queue_;  // the buckets that have pages in the pool and are free to spill them
  std::exception_ptr failure_;
};

// Memory from the end of the pool, for a filter or table that saves more pages than it takes. It is padded, and may be
// less than was wanted, or none. Loans begin and end while no worker runs, and the latest ends first.
class PoolLoan {
 public:
  // It leaves at least `kept_pages`.
  PoolLoan(PageStore& store, uint64_t wanted, size_t kept_pages);
  PoolLoan(const PoolLoan&) = delete;
  ~PoolLoan() { store_.pool_pages_ += pages_; }

  std::span<char> memory() const { return memory_; }

 private:
  PageStore& store_;
  size_t pages_ = 0;
  std::span<char> memory_;
};

// A row of buckets whose pages the store may spill at any time.
class Buckets {
 public:
  Buckets(PageStore& store, size_t count) : store_(store), buckets_(count) {}
  ~Buckets();

  PageStore& store() const { return store_; }
  size_t size() const { return buckets_.size(); }
  Bucket& operator[](size_t index) { return buckets_[index]; }

  // Sums, for when nobody writes.
  uint64_t bytes() const;
  uint64_t entries() const;
  uint64_t longest() const;

  // Exchanges contents with a bucket of another row.
  void swap(size_t index, Bucket& other) { store_.swap(buckets_[index], other); }

  // Bytes ever written, which may be read at any time.
  std::atomic<uint64_t> written = 0;

 private:
  friend class BucketWriter;

  PageStore& store_;
  std::vector<Bucket> buckets_;
  std::atomic<unsigned> sharing_writers_ = 0;
};

}  // namespace hashcut
