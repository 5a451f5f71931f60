// Passes pages of whole entries on as they are, and joins the pieces of long ones.
#include "core/spill/bucket_reader.h"

#include <cstring>

namespace hashcut {

BucketReader::BucketReader(const Runtime& runtime)
    : store_(runtime.pages), monitor_(runtime.monitor), spare_(runtime.pages.page_size()) {}

void BucketReader::drain(Bucket& bucket, const Visit& visit) {
  store_.drain(bucket, spare_.as<Page>(), [&](Page& page) { take(page, true, visit); });
}

void BucketReader::peek(Bucket& bucket, const Visit& visit) {
  store_.peek(bucket, spare_.as<Page>(), [&](Page& page) { take(page, false, visit); });
}

void BucketReader::take(Page& page, bool advances, const Visit& visit) {
  monitor_.advance(advances ? page.size : 0);
  if (!page.is_piece()) return visit({page.data(), page.size});
  if (page.entries > 0) {
    joined_ = 0;
    if (long_entry_.size() < page.size + page.rest) long_entry_ = Buffer(page.size + page.rest);
  }
  std::memcpy(long_entry_.data() + joined_, page.data(), page.size);
  joined_ += page.size;
  if (page.rest == 0) visit({long_entry_.data(), joined_});
}

}  // namespace hashcut
