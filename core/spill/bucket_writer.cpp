#include "core/spill/bucket_writer.h"

#include <algorithm>
#include <cstring>

namespace hashcut {
namespace {

// Copies bytes `from` to `from + size` of what the pieces spell together.
char* copy_part(char* to, std::initializer_list<std::string_view> pieces, size_t from, size_t size) {
  for (const std::string_view piece : pieces) {
    const size_t skipped = std::min(from, piece.size());
    const size_t copied = piece.copy(to, size, skipped);
    from -= skipped;
    size -= copied;
    to += copied;
  }
  return to;
}

}  // namespace

BucketWriter::BucketWriter(Buckets& buckets, unsigned worker)
    : buckets_(buckets), worker_(worker), capacity_(buckets.store().capacity()), cursors_(buckets.size()) {}

BucketWriter::~BucketWriter() {
  for (const Cursor& cursor : cursors_) {
    if (cursor.at != nullptr) buckets_.store().release(page_of(cursor));
  }
}

Page* BucketWriter::page_of(const Cursor& cursor) const {
  return reinterpret_cast<Page*>(cursor.at + cursor.room() - capacity_) - 1;
}

void BucketWriter::push_open_page(size_t bucket) {
  Cursor& cursor = cursors_[bucket];
  if (cursor.at == nullptr) return;
  Page* page = page_of(cursor);
  page->size = static_cast<uint32_t>(capacity_ - cursor.room());
  page->entries = cursor.entries();
  buckets_.written += page->size;
  buckets_.store().push(buckets_[bucket], page);
  cursor = {};
}

void BucketWriter::turn_page(size_t bucket) {
  const std::lock_guard lock(buckets_[bucket].mutex);
  push_open_page(bucket);
  cursors_[bucket] = {buckets_.store().acquire(worker_, buckets_[bucket])->data(), capacity_};
}

void BucketWriter::put_low_bits(std::span<const uint64_t> values, unsigned bits, size_t size) {
  Cursor* const cursors = cursors_.data();  // `put` would load this again after each store
  const uint64_t mask = low_bits(bits);
#pragma GCC unroll 2
  for (const uint64_t value : values) {
    Cursor& cursor = cursors[value >> bits];
    if (cursor.room() < size) [[unlikely]]
      turn_page(value >> bits);
    char* const to = cursor.at;
    cursor = cursor.after(size);
    store(to, value & mask);
  }
}

void BucketWriter::put_pieces(size_t index, std::initializer_list<std::string_view> pieces) {
  size_t size = 0;
  for (const std::string_view piece : pieces) size += piece.size();
  if (size <= capacity_) return put(index, size, [&](char* to) { return copy_part(to, pieces, 0, size); });

  // Buckets are read from the top, so the end of the entry goes in first.
  Bucket& bucket = buckets_[index];
  const std::lock_guard lock(bucket.mutex);
  for (size_t rest = 0; rest < size;) {
    Page* page = buckets_.store().acquire(worker_, bucket);
    page->size = static_cast<uint32_t>(std::min(capacity_, size - rest));
    page->rest = rest;
    rest += page->size;
    page->entries = rest == size;
    copy_part(page->data(), pieces, size - rest, page->size);
    buckets_.store().push(bucket, page);
  }
  bucket.longest = std::max<uint64_t>(bucket.longest, size);
  buckets_.written += size;
}

void BucketWriter::close() {
  for (size_t bucket = 0; bucket < cursors_.size(); ++bucket) {
    if (cursors_[bucket].at == nullptr) continue;
    const std::lock_guard lock(buckets_[bucket].mutex);
    push_open_page(bucket);
  }
}

}  // namespace hashcut
