#include "core/sort/splitters.h"

#include <algorithm>

#include "core/sets/key_hash.h"

namespace hashcut {
namespace {

[[gnu::always_inline]] inline Uint128 prefix_of(Bytes window) {
  return Uint128{word_at(window, 0)} << 64 | word_at(window, 8);
}

// The longer an item, the likelier its key is drawn.
Buffer draw_key(BucketReader& reader, Bucket& bucket) {
  uint64_t bytes_before = random_seed() / 2 % bucket.bytes;
  Buffer key;
  reader.peek(bucket, [&](std::string_view items) {
    for_each_item(items, [&](const char* start, const SortItem& item) {
      const size_t size = between(start, item.end()).size();
      if (bytes_before < size) {
        key = Buffer(item.key.size());
        item.key.copy(key.data(), key.size());
      }
      bytes_before -= size;  // wraps around once the key is found
    });
  });
  return key;
}

}  // namespace

Splitters::Splitters(BucketReader& reader, Bucket& sample, size_t most_buckets, bool with_pivot) {
  if (with_pivot) pivot_ = draw_key(reader, sample);
  // Sampling by bytes makes buckets equal in bytes.
  const uint64_t stride = sample.bytes / (most_buckets * samples_per_bucket) + 1;
  uint64_t passed = stride;
  std::vector<std::string> samples;
  char room[window_size + key_padding];
  reader.peek(sample, [&](std::string_view items) {
    for_each_item(items, [&](const char* start, const SortItem& item) {
      for (passed += between(start, item.end()).size(); passed >= stride; passed -= stride) {
        samples.emplace_back(window_of(item.key, room));
      }
    });
  });
  std::ranges::sort(samples);

  // A window followed by itself and a NUL fences that window in. The first always is, which guarantees progress.
  for (size_t i = 1; i < most_buckets - 1; ++i) {
    const std::string& window = samples[i * samples.size() / (most_buckets - 1)];
    if (windows_.empty() || windows_.back() < window)
      windows_.push_back(window);
    else if (windows_.back() == window)
      windows_.push_back(window + '\0');
    if (i == 1) windows_.push_back(window + '\0');
  }

  std::vector<Uint128> prefixes;
  prefixes.reserve(windows_.size());
  for (const Bytes window : windows_) prefixes.push_back(prefix_of({room, window.copy(room, sizeof(Uint128))}));
  prefixes_ = Bounds(std::move(prefixes));
  same_prefix_end_.assign(buckets(), static_cast<uint32_t>(windows_.size()));
  for (size_t i = windows_.size(); i-- > 0;) {
    same_prefix_end_[i] = prefixes_[i] == prefixes_[i + 1] ? same_prefix_end_[i + 1] : static_cast<uint32_t>(i + 1);
  }
}

inline Bytes Splitters::window_of(Bytes key, char* room) const {
  if (!pivot_) return {key.data(), std::min(key.size(), window_size)};
  const Bytes pivot(pivot_->data(), pivot_->size());
  const size_t shared = common_prefix(key, pivot, 0, SIZE_MAX);
  // Of the keys below the pivot, those that leave it sooner are smaller; of those above it, they are greater.
  const uint64_t departure = key.substr(shared, 1) <= pivot.substr(shared, 1) ? shared : ~shared;
  constexpr unsigned width = 5;
  return between(room, put_padded(put_big_endian(room, departure, width), key.substr(shared, key_padding)));
}

void Splitters::classify(std::span<const Bytes> keys, uint32_t* buckets) const {
  if (windows_.empty()) return static_cast<void>(std::fill_n(buckets, keys.size(), 0));
  Uint128 wanted[batch_size];
  char room[window_size + key_padding];
  for (size_t i = 0; i < keys.size(); ++i) wanted[i] = prefix_of(window_of(keys[i], room));
  prefixes_.count_below({wanted, keys.size()}, buckets);
  for (size_t i = 0; i < keys.size(); ++i) {
    if (prefixes_[buckets[i]] != wanted[i]) continue;
    const auto after = std::upper_bound(windows_.begin() + buckets[i], windows_.begin() + same_prefix_end_[buckets[i]],
                                        window_of(keys[i], room));
    buckets[i] = static_cast<uint32_t>(after - windows_.begin());
  }
}

}  // namespace hashcut
