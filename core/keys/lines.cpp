#include "core/keys/lines.h"

#include <array>
#include <bit>

#include "core/base/rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/keys/lines.cpp"
#include <hwy/foreach_target.h>

#include "core/keys/block.h"

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

template <int step>
HWY_INLINE size_t list_line_ends(RecordEnds& walk, std::string_view text, uint32_t* ends) {
  constexpr bool checks = step > 1;
  const char terminator = walk.terminator;
  uint32_t* to = ends;
  uint64_t untidy = 0;
  const auto take_block = [&](size_t offset, uint64_t valid) HWY_ATTR {
    const char* block = text.data() + offset;
    const uint64_t bits = bytes_equal(block, terminator) & valid;
    to = put_set_bits<step>(to, bits, static_cast<uint32_t>(offset));
    if constexpr (checks) {
      const uint64_t low =
          bytes_where(block + 1, [](auto tag, auto bytes) HWY_ATTR { return hn::Lt(bytes, hn::Set(tag, '$')); });
      untidy |= bits & (low | bytes_equal(block - 1, '\r'));
    }
  };
  size_t offset = walk.offset;
  for (; offset + 64 <= text.size() && to < ends + batch_size; offset += 64) take_block(offset, ~uint64_t{0});
  if (offset < text.size() && to < ends + batch_size) {
    take_block(offset, low_bits(text.size() - offset));
    offset += 64;
  }
  walk.offset = offset;
  walk.all_tidy = checks && untidy == 0;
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

// Plain code, which the compiler makes vector code of for each target.
void fill_lines(const char* text, uint32_t start, const uint32_t* HWY_RESTRICT ends, size_t count,
                uint32_t* HWY_RESTRICT starts, std::string_view* HWY_RESTRICT lines) {
  starts[0] = start;
  for (size_t i = 0; i < count; ++i) starts[i + 1] = ends[i] + 1;
  // GCC makes no vector code of string_views, so they are written as words, in the order that the library keeps them.
  using Words = std::array<uint64_t, 2>;
  const Words empty = std::bit_cast<Words>(std::string_view(text, size_t{0}));
  const size_t pointer_word = std::bit_cast<Words>(std::string_view("x"))[0] == 1 ? 1 : 0;
  auto* const words = reinterpret_cast<char*>(lines);
  for (size_t i = 0; i < count; ++i) {
    store(words + 16 * i + 8 * pointer_word, empty[pointer_word] + starts[i]);
    store(words + 16 * i + 8 * (1 - pointer_word), uint64_t{ends[i] - starts[i]});
  }
}

size_t find_equal(std::string_view text, std::string_view wanted) {
  for (size_t offset = 0; offset + wanted.size() <= text.size(); offset += 64) {
    const char* block = text.data() + offset;
    uint64_t bits = bytes_equal(block, wanted.front()) & bytes_equal(block + wanted.size() - 1, wanted.back()) &
                    bytes_equal(block + wanted.size() / 2, wanted[wanted.size() / 2]);
    for (bits &= low_bits(text.size() - wanted.size() - offset + 1); bits != 0; bits &= bits - 1) {
      const size_t at = offset + static_cast<size_t>(std::countr_zero(bits));
      if (text.substr(at).starts_with(wanted)) return at;
    }
  }
  return std::string_view::npos;
}

bool find_adjacent_objects(std::string_view text) {
  uint64_t closers = 0;
  for (size_t offset = 0; offset < text.size(); offset += 64) {
    const char* block = text.data() + offset;
    const uint64_t carried = closers >> 63;
    closers = bytes_equal(block, '}');
    const uint64_t may_lead_on = bytes_equal(block, '{') | bytes_equal(block, ' ') | bytes_equal(block, '\t');
    for (uint64_t found = (closers << 1 | carried) & may_lead_on; found != 0; found &= found - 1) {
      const size_t next = text.find_first_not_of(" \t", offset + std::countr_zero(found));
      if (next != std::string_view::npos && text[next] == '{') return true;
    }
  }
  return false;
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
HWY_EXPORT(fill_lines);
HWY_EXPORT(find_equal);
HWY_EXPORT(count_equal);
HWY_EXPORT(find_adjacent_objects);

size_t RecordEnds::next(std::string_view text, uint32_t* ends) {
  if (tsv_tabs) return next_in_tsv(text, ends);
  return csv_separator ? HWY_DYNAMIC_DISPATCH(next_csv_ends)(*this, text, ends)
                       : HWY_DYNAMIC_DISPATCH(next_line_ends)(*this, text, ends);
}

void list_lines(const char* text, uint32_t start, const uint32_t* ends, size_t count, uint32_t* starts,
                std::string_view* lines) {
  HWY_DYNAMIC_DISPATCH(fill_lines)(text, start, ends, count, starts, lines);
}

size_t find_text(std::string_view text, std::string_view wanted) {
  return HWY_DYNAMIC_DISPATCH(find_equal)(text, wanted);
}

bool has_adjacent_objects(std::string_view text) { return HWY_DYNAMIC_DISPATCH(find_adjacent_objects)(text); }

size_t count_bytes(std::string_view text, char byte) { return HWY_DYNAMIC_DISPATCH(count_equal)(text, byte); }

}  // namespace hashcut
#endif
