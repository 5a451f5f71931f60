#include <hashcut/keys/lines.h>

#include <hashcut/base/entries.h>

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hashcut/keys/lines.cpp"
#include <hwy/foreach_target.h>

#include <hashcut/keys/block.h>

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

template <int step>
HWY_INLINE size_t list_line_ends(RecordEnds& walk, std::string_view text, uint32_t* ends) {
  const char terminator = walk.terminator;
  uint32_t* to = ends;
  size_t offset = walk.offset;
  const uint32_t* const full = ends + batch_size;
  for (; offset + 64 <= text.size() && to < full; offset += 64) {
    to = put_set_bits<step>(to, bytes_equal(text.data() + offset, terminator), static_cast<uint32_t>(offset));
  }
  if (offset < text.size() && to < full) {
    const uint64_t bits = bytes_equal(text.data() + offset, terminator) & low_bits(text.size() - offset);
    to = put_set_bits(to, bits, static_cast<uint32_t>(std::exchange(offset, offset + 64)));
  }
  walk.offset = offset;
  return static_cast<size_t>(to - ends);
}

// The first lines tell how many ends a block tends to hold.
size_t next_line_ends(RecordEnds& walk, std::string_view text, uint32_t* ends) {
  const size_t sample = std::min<size_t>(text.size() - std::min(walk.offset, text.size()), 512) / 64;
  size_t count = 0;
  for (size_t i = 0; i < sample; ++i)
    count += hwy::PopCount(bytes_equal(text.data() + walk.offset + 64 * i, walk.terminator));
  if (count < sample) return list_line_ends<1>(walk, text, ends);
  return count < 3 * sample || count > 5 * sample ? list_line_ends<4>(walk, text, ends)
                                                  : list_line_ends<6>(walk, text, ends);
}

size_t next_csv_ends(RecordEnds& walk, std::string_view text, uint32_t* ends) {
  const char terminator = walk.terminator;
  const char separator = *walk.csv_separator;
  QuoteState state = walk.quotes;
  uint32_t* to = ends;
  size_t offset = walk.offset;
  for (; offset < text.size() && to < ends + batch_size; offset += 64) {
    const char* block = text.data() + offset;
    const uint64_t valid = low_bits(text.size() - offset);
    const uint64_t terminators = bytes_equal(block, terminator) & valid;
    const uint64_t field_ends = terminators | bytes_equal(block, separator);
    const QuotedBlock quoted = follow_quotes(bytes_equal(block, '"') & valid, field_ends, state);
    if (uint64_t wrong = quoted.after_close & ~field_ends & valid; wrong != 0) {
      wrong &= ~(bytes_equal(block, '\r') & bytes_equal(block + 1, '\n'));
      if (wrong != 0 && !walk.text_after_quote) {
        walk.text_after_quote = offset + static_cast<size_t>(std::countr_zero(wrong));
      }
    }
    to = put_set_bits(to, terminators & ~quoted.inside, static_cast<uint32_t>(offset));
  }
  walk.offset = offset;
  walk.quotes = state;
  return static_cast<size_t>(to - ends);
}

size_t count_equal(std::string_view text, char byte) {
  size_t count = 0;
  size_t offset = 0;
  for (; offset + 64 < text.size(); offset += 64) count += hwy::PopCount(bytes_equal(text.data() + offset, byte));
  return count + hwy::PopCount(bytes_equal(text.data() + offset, byte) & low_bits(text.size() - offset));
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {

HWY_EXPORT(next_line_ends);
HWY_EXPORT(next_csv_ends);
HWY_EXPORT(count_equal);

size_t RecordEnds::next(std::string_view text, uint32_t* ends) {
  return csv_separator ? HWY_DYNAMIC_DISPATCH(next_csv_ends)(*this, text, ends)
                       : HWY_DYNAMIC_DISPATCH(next_line_ends)(*this, text, ends);
}

size_t count_bytes(std::string_view text, char byte) { return HWY_DYNAMIC_DISPATCH(count_equal)(text, byte); }

}  // namespace hashcut
#endif
