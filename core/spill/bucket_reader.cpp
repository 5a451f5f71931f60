#include "core/spill/bucket_reader.h"

#include <cstring>
#include <memory>

namespace hashcut {

BucketReader::BucketReader(const Runtime& runtime)
    : store_(runtime.pages), monitor_(runtime.monitor), spare_(runtime.pages.page_size()) {}

// Joins an entry that starts in `page` and goes on in those that `next` gives.
template <typename Next>
std::string_view BucketReader::assemble(Page* page, Next next) {
  const size_t size = page->size + page->rest;
  if (long_entry_.size() < size) long_entry_ = Buffer(size);
  for (size_t done = 0;; page = next()) {
    std::memcpy(long_entry_.data() + done, page->data(), page->size);
    done += page->size;
    if (done == size) return {long_entry_.data(), size};
  }
}

void BucketReader::release(Page* page) {
  if (page != spare_.as<Page>()) store_.release(page);
}

void BucketReader::drain(Bucket& bucket, const Visit& visit) {
  const auto give_back = [this](Page* page) { release(page); };
  std::unique_ptr<Page, decltype(give_back)> held(nullptr, give_back);
  const auto next = [&] {
    held.reset();
    held.reset(store_.pop(bucket, spare_.as<Page>()));
    return held.get();
  };
  for (;;) {
    std::unique_lock lock(bucket.mutex);
    Page* page = next();
    if (page == nullptr) return;
    const std::string_view entries =
        page->rest == 0 ? std::string_view(page->data(), page->size) : assemble(page, next);
    lock.unlock();
    monitor_.advance(entries.size());
    visit(entries);
  }
}

void BucketReader::peek(Bucket& bucket, const Visit& visit) {
  const std::lock_guard lock(bucket.mutex);
  Page* page = nullptr;
  const auto next = [&] { return page = store_.below(bucket, page, spare_.as<Page>()); };
  while (next() != nullptr) {
    monitor_.advance(0);
    visit(page->rest == 0 ? std::string_view(page->data(), page->size) : assemble(page, next));
  }
}

}  // namespace hashcut
