// Hands full pages and stages in to their buckets.
#include "core/spill/bucket_writer.h"

#include <algorithm>
#include <utility>

namespace hashcut {
namespace {

// Copies bytes `from` to `from + size` of what the pieces spell together.
char* copy_part(char* to, BucketWriter::Pieces pieces, size_t from, size_t size) {
  for (const std::string_view piece : pieces) {
    const size_t skipped = std::min(from, piece.size());
    const size_t copied = piece.copy(to, size, skipped);
    from -= skipped;
    size -= copied;
    to += copied;
  }
  return to;
}

Page* page_of(char* data) { return reinterpret_cast<Page*>(data) - 1; }

}  // namespace

BucketWriter::BucketWriter(Buckets& buckets, unsigned worker)
    : buckets_(buckets),
      store_(buckets.store()),
      worker_(worker),
      capacity_(store_.capacity()),
      cursors_(buckets.size()) {
  const Plan& plan = store_.plan();
  if (plan.stage == 0 || buckets.size() <= plan.recut_fan_out) return;
  capacity_ = plan.stage;
  stages_ = Buffer(buckets.size() * (capacity_ + key_padding));
  ++buckets_.sharing_writers_;
}

BucketWriter::~BucketWriter() {
  if (next_shared_page_ != nullptr) store_.release(next_shared_page_);
  for (const Cursor& cursor : cursors_) {
    if (cursor.at != nullptr && !is_staged()) store_.release(page_of(start_of(cursor)));
  }
}

void BucketWriter::make_room(size_t bucket) {
  hand_in(bucket);
  char* const start =
      is_staged() ? stages_.data() + bucket * (capacity_ + key_padding) : store_.acquire(worker_)->data();
  cursors_[bucket] = {start, capacity_};
}

void BucketWriter::hand_in(size_t bucket) {
  const Cursor cursor = std::exchange(cursors_[bucket], {});
  if (cursor.at == nullptr) return;
  const size_t size = capacity_ - cursor.room();
  if (is_staged()) return share(buckets_[bucket], {{start_of(cursor), size}}, size, cursor.entries());
  Page* page = page_of(start_of(cursor));
  page->size = static_cast<uint32_t>(size);
  page->entries = cursor.entries();
  push(buckets_[bucket], page);
}

void BucketWriter::push(Bucket& bucket, Page* page) {
  buckets_.written += page->size;
  store_.push(bucket, page);
}

// Adds whole entries to the bucket's shared page.
void BucketWriter::share(Bucket& bucket, Pieces pieces, size_t size, uint32_t entries) {
  if (next_shared_page_ == nullptr) next_shared_page_ = store_.acquire(worker_);
  const std::lock_guard lock(bucket.writers_mutex_);
  Page*& page = bucket.shared_page_;
  if (page != nullptr && page->size + size > store_.capacity()) push(bucket, std::exchange(page, nullptr));
  if (page == nullptr) std::swap(page, next_shared_page_);
  copy_part(page->data() + page->size, pieces, 0, size);
  page->size += static_cast<uint32_t>(size);
  page->entries += entries;
}

void BucketWriter::put_low_bits(std::span<const uint64_t> values, unsigned bits, size_t size) {
  Cursor* const cursors = cursors_.data();  // `put` would load this again after each store
  const uint64_t mask = low_bits(bits);
#pragma GCC unroll 2
  for (const uint64_t value : values) {
    Cursor& cursor = cursors[value >> bits];
    if (cursor.room() < size) [[unlikely]]
      make_room(value >> bits);
    char* const to = cursor.at;
    cursor = cursor.after(size);
    store(to, value & mask);
  }
}

void BucketWriter::put_pieces(size_t bucket, Pieces pieces) {
  size_t size = 0;
  for (const std::string_view piece : pieces) size += piece.size();
  if (size <= capacity_) return put(bucket, size, [&](char* to) { return copy_part(to, pieces, 0, size); });
  if (size <= store_.capacity()) return share(buckets_[bucket], pieces, size, 1);
  put_long(buckets_[bucket], pieces, size);
}

// Buckets are read from the top, so the end of the entry goes in first. The pieces of two entries must not mix, and an
// entry may be larger than the pool, so this alone keeps a bucket to itself while pages spill.
void BucketWriter::put_long(Bucket& bucket, Pieces pieces, size_t size) {
  const std::lock_guard lock(bucket.writers_mutex_);
  for (size_t rest = 0; rest < size;) {
    Page* page = store_.acquire(worker_);
    page->size = static_cast<uint32_t>(std::min(store_.capacity(), size - rest));
    page->rest = rest;
    rest += page->size;
    page->entries = rest == size;
    copy_part(page->data(), pieces, size - rest, page->size);
    push(bucket, page);
  }
  bucket.longest = std::max<uint64_t>(bucket.longest, size);
}

void BucketWriter::close() {
  for (size_t bucket = 0; bucket < cursors_.size(); ++bucket) hand_in(bucket);
  if (!is_staged()) return;
  stages_ = {};
  if (--buckets_.sharing_writers_ > 0) return;
  for (Bucket& bucket : buckets_.buckets_) {
    const std::lock_guard lock(bucket.writers_mutex_);
    if (bucket.shared_page_ != nullptr) push(bucket, std::exchange(bucket.shared_page_, nullptr));
  }
}

}  // namespace hashcut
