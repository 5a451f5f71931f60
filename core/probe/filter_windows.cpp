#include "core/probe/filter_windows.h"

#include <fmt/format.h>
#include <hashcut/base/error.h>

#include <algorithm>
#include <bit>

#include "core/base/text.h"

namespace hashcut {
namespace {

uint64_t window_memory(const Plan& plan) {
  return (plan.resident + plan.workspace / 2) / FilterShape::block_bytes * FilterShape::block_bytes;
}

}  // namespace

bool filter_fits(const Plan& plan, const FilterShape& shape) {
  return shape.layout == FilterLayout::blocked || shape.bytes() <= window_memory(plan);
}

void check_filter_fits(const Plan& plan, const FilterShape& shape) {
  const auto fits = [&](const Plan& other) { return filter_fits(other, shape); };
  if (fits(plan)) return;
  throw Error(
      fmt::format("a classic or counting filter must fit in memory, and this one has {}; use {}, or the blocked layout",
                  format_size(shape.bytes()), budget_advice(plan.needs, fits)));
}

void for_each_window(const Plan& plan, const FilterShape& shape, const std::function<void(FilterWindow&)>& visit) {
  check_filter_fits(plan, shape);
  const Buffer memory(std::min(window_memory(plan), shape.bytes()), Buffer::Pages::huge);
  for (uint64_t first = 0; first < shape.bytes(); first += memory.size()) {
    const std::span bytes(memory.data(), std::min<uint64_t>(memory.size(), shape.bytes() - first));
    if (first > 0) std::ranges::fill(bytes, 0);
    FilterWindow window(shape, first, bytes);
    visit(window);
  }
}

std::pair<size_t, size_t> buckets_for(const FilterWindow& window, size_t fan_out) {
  if (window.shape().layout != FilterLayout::blocked) return {0, fan_out};
  const int shift = 64 - std::countr_zero(fan_out);
  const uint64_t first_block = window.first_byte() / FilterShape::block_bytes;
  const uint64_t end_block = first_block + window.bytes().size() / FilterShape::block_bytes;
  size_t first = 0;
  while (window.shape().block_of((uint64_t{first + 1} << shift) - 1) < first_block) ++first;
  size_t end = first;
  while (end < fan_out && window.shape().block_of(uint64_t{end} << shift) < end_block) ++end;
  return {first, end};
}

}  // namespace hashcut
