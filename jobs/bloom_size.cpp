// The size of a filter that is not built.
#include <fmt/format.h>
#include <hashcut/jobs/bloom.h>

#include "core/filter_file/filter_header.h"
#include "core/probe/filter_shards.h"
#include "core/probe/fuse_filter.h"

namespace hashcut {

FilterSize bloom_size(uint64_t capacity, double fpr, std::optional<FilterLayout> layout) {
  constexpr uint64_t most_keys = 1'000'000'000'000'000'000;  // so that the bytes have 64 bits
  if (capacity == 0 || capacity > most_keys)
    throw usage_error(fmt::format("--capacity must be from 1 to 1e18, not {}", capacity));
  const auto bits_per_key = [&](uint64_t bytes) {
    return 8 * static_cast<double>(bytes) / static_cast<double>(capacity);
  };
  if (layout == FilterLayout::fuse) {
    const FuseShape shape = FuseShape::for_rate(FilterShards::bits_for(capacity, FilterShards::most_keys), fpr);
    return {FilterLayout::fuse, shape.bytes(capacity), bits_per_key(shape.bytes(capacity)), FuseFilter::cells_of_key,
            shape.fpr()};
  }
  const FilterShape shape = FilterShape::for_rate(layout.value_or(usual_layout(fpr)), capacity, fpr);
  return {shape.layout, FilterHeader{shape}.file_bytes(), bits_per_key(shape.bytes()), shape.hashes,
          shape.predicted_fpr(capacity)};
}

}  // namespace hashcut
