#include "core/sort/vector_sort.h"

#include <hwy/contrib/sort/vqsort.h>

namespace hashcut {
namespace {

const hwy::Sorter& sorter() {
  thread_local const hwy::Sorter with_own_scratch;
  return with_own_scratch;
}

}  // namespace

void vector_sort(std::span<uint32_t> values) { sorter()(values.data(), values.size(), hwy::SortAscending()); }

void vector_sort(std::span<uint64_t> values) { sorter()(values.data(), values.size(), hwy::SortAscending()); }

void vector_sort(std::span<Uint128> values) {
  sorter()(reinterpret_cast<hwy::uint128_t*>(values.data()), values.size(), hwy::SortAscending());
}

}  // namespace hashcut
