#include "core/group/range_cutter.h"

namespace hashcut {

RangeCutter::RangeCutter(const Runtime& runtime, size_t ranges, unsigned bits)
    : bits_(bits), buckets_(runtime.pages, ranges), writers_(runtime.plan.threads) {}

void RangeCutter::add(unsigned worker, std::span<const uint64_t> values) {
  if (!values.empty()) writers_.get(worker, buckets_, worker).put_low_bits(values, bits_, entry_size());
}

void RangeCutter::close() {
  writers_.for_each([](BucketWriter& writer) { writer.close(); });
  writers_.clear();
}

}  // namespace hashcut
