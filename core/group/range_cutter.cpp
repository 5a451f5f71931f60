#include <hashcut/group/range_cutter.h>

namespace hashcut {

void write_offsets(BucketWriter& writer, std::span<const uint64_t> values, unsigned bits) {
  const unsigned size = (bits + 7) / 8;
  for (const uint64_t value : values) writer.put_word(value >> bits, value, size);
}

RangeCutter::RangeCutter(const Runtime& runtime, size_t ranges, unsigned bits)
    : bits_(bits), buckets_(runtime.pages, ranges), writers_(runtime.plan.threads) {}

void RangeCutter::add(unsigned worker, std::span<const uint64_t> values) {
  if (!values.empty()) write_offsets(writers_.get(worker, buckets_, worker), values, bits_);
}

void RangeCutter::close() {
  writers_.for_each([](BucketWriter& writer) { writer.close(); });
  writers_.clear();
}

}  // namespace hashcut
