#include "core/sort/number_items.h"

#include <utility>

#include "core/sort/splitters.h"
#include "core/sort/vector_sort.h"

namespace hashcut {
namespace {

template <typename Visit>
void for_each_key(std::string_view items, size_t width, Visit visit) {
  const WideNumber mask = low_bits<WideNumber>(8 * width);
  for (const char *at = items.data(), *end = at + items.size(); at != end; at += width) {
    __builtin_prefetch(at + 1024);
    visit(load<WideNumber>(at) & mask);
  }
}

}  // namespace

// No two keys are equal, so any bound but the greatest key divides them.
NumberItems::Distributor::Distributor(NumberItems items, BucketReader& reader, Bucket& sample, size_t most_buckets,
                                      bool /*must_divide*/)
    : items_(items) {
  const uint64_t stride = sample.entries / (most_buckets * 4 * samples_per_bucket) + 1;
  uint64_t to_pass = 0;
  std::vector<WideNumber> samples, bounds;
  reader.peek(sample, [&](std::string_view run) {
    for_each_key(run, items.width(), [&](WideNumber key) {
      if (to_pass-- > 0) return;
      samples.push_back(key);
      to_pass = stride - 1;
    });
  });
  vector_sort(samples);
  for (size_t i = 1; i < most_buckets; ++i) bounds.push_back(samples[i * samples.size() / most_buckets]);
  bounds_ = Bounds(std::move(bounds));
}

void NumberItems::Distributor::put(BucketWriter& writer, std::span<const WideNumber> keys) const {
  uint32_t buckets[batch_capacity];
  bounds_.count_below(keys, buckets);
  const size_t width = items_.width();
  for (size_t i = 0; i < keys.size(); ++i)
    writer.put(buckets[i], width, [&](char* to) { return store(to, keys[i]), to + width; });
}

void NumberItems::Distributor::put_rows(BucketWriter& writer, const AnyRows& rows) const {
  WideNumber room[batch_capacity];
  std::visit([&](const auto& lane) { put(writer, {widen(lane, items_.type, room).keys, lane.size}); }, rows);
}

void NumberItems::Distributor::put_items(BucketWriter& writer, std::string_view items) const {
  const size_t width = items_.width();
  WideNumber keys[batch_size];
  for (size_t offset = 0; offset < items.size(); offset += batch_size * width) {
    WideNumber* end = keys;
    for_each_key(items.substr(offset, batch_size * width), width, [&](WideNumber key) { *end++ = key; });
    put(writer, {keys, end});
  }
}

// A bucket is a narrow range, so its keys mostly differ in their low words alone, which sort several times faster.
void NumberItems::MemorySort::open(Bucket& bucket, uint64_t limit) {
  given_ = 0;
  limit_ = limit;
  auto* const keys = memory_.as<WideNumber>();
  size_t size = 0;
  uint64_t any_high = 0, all_high = UINT64_MAX;
  reader_.drain(bucket, [&](std::string_view run) {
    for_each_key(run, items_.width(), [&](WideNumber key) {
      keys[size++] = key;
      any_high |= static_cast<uint64_t>(key >> 64);
      all_high &= static_cast<uint64_t>(key >> 64);
    });
  });
  shared_high_word_.reset();
  if (any_high != all_high) return vector_sort({keys, size});
  shared_high_word_ = all_high;
  for (size_t i = 0; i < size; ++i) store(memory_.data() + 8 * i, static_cast<uint64_t>(keys[i]));
  vector_sort({memory_.as<uint64_t>(), size});
}

std::optional<AnyRows> NumberItems::MemorySort::next() {
  const size_t size = std::min(batch_size, limit_ - given_), first = std::exchange(given_, given_ + size);
  if (size == 0) return std::nullopt;
  if (!shared_high_word_) return Rows<WideNumber>(memory_.as<WideNumber>() + first, {size});
  const uint64_t* const low_words = memory_.as<uint64_t>() + first;
  const WideNumber high = WideNumber{*shared_high_word_} << 64;
  for (size_t i = 0; i < size; ++i) batch_[i] = high | low_words[i];
  return Rows<WideNumber>(batch_, {size});
}

}  // namespace hashcut
