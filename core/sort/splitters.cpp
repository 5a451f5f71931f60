#include "core/sort/splitters.h"

#include <algorithm>

namespace hashcut {
namespace {

constexpr size_t samples_per_bucket = 8;

[[gnu::always_inline]] inline __uint128_t prefix_of(Bytes key, size_t depth) {
  return __uint128_t{word_at(key, depth)} << 64 | word_at(key, depth + 8);
}

}  // namespace

Splitters::Splitters(BucketReader& reader, Bucket& sample, size_t depth, size_t most_buckets) : depth_(depth) {
  // Sampling by bytes makes buckets equal in bytes.
  const uint64_t stride = sample.bytes / (most_buckets * samples_per_bucket) + 1;
  uint64_t passed = stride;
  std::vector<std::string> samples;
  reader.peek(sample, [&](std::string_view items) {
    for_each_item(items, [&](const char* start, const SortItem& item) {
      for (passed += between(start, item.end()).size(); passed >= stride; passed -= stride) {
        samples.emplace_back(item.key.substr(depth, window_size));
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

  prefixes_.assign(std::bit_ceil(buckets()), ~__uint128_t{0});
  same_prefix_end_.assign(prefixes_.size(), static_cast<uint32_t>(windows_.size()));
  for (size_t i = windows_.size(); i-- > 0;) {
    const std::string padded = windows_[i] + std::string(key_padding, '\0');
    prefixes_[i] = prefix_of({padded.data(), windows_[i].size()}, 0);
    same_prefix_end_[i] = prefixes_[i] == prefixes_[i + 1] ? same_prefix_end_[i + 1] : static_cast<uint32_t>(i + 1);
  }
}

void Splitters::classify(std::span<const Bytes> keys, uint32_t* buckets) const {
  std::fill_n(buckets, keys.size(), 0);
  if (windows_.empty()) return;
  __uint128_t wanted[batch_size];
  for (size_t i = 0; i < keys.size(); ++i) wanted[i] = prefix_of(keys[i], depth_);
  // All binary searches take each step together, so none waits for its own last load.
  const __uint128_t* const prefixes = prefixes_.data();
  for (auto step = static_cast<uint32_t>(prefixes_.size() / 2); step > 0; step /= 2) {
    for (size_t i = 0; i < keys.size(); ++i)
      buckets[i] += step & -uint32_t{prefixes[buckets[i] + step - 1] < wanted[i]};
  }
  for (size_t i = 0; i < keys.size(); ++i) {
    if (prefixes[buckets[i]] != wanted[i]) continue;
    const auto after = std::upper_bound(windows_.begin() + buckets[i], windows_.begin() + same_prefix_end_[buckets[i]],
                                        keys[i].substr(depth_, window_size));
    buckets[i] = static_cast<uint32_t>(after - windows_.begin());
  }
}

size_t common_prefix(BucketReader& reader, Bucket& bucket) {
  Buffer first;
  size_t common = SIZE_MAX;
  reader.peek(bucket, [&](std::string_view items) {
    for_each_item(items, [&](const char* /*start*/, const SortItem& item) {
      if (common == SIZE_MAX) {
        first = Buffer(item.key.size());
        item.key.copy(first.data(), item.key.size());
      }
      common = common_prefix({first.data(), first.size()}, item.key, 0, common);
    });
  });
  return common;
}

}  // namespace hashcut
