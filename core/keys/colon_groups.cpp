// The usual spellings of IPv6, checked on bit masks so that nothing branches on a digit.
#include <bit>

#include "core/keys/address.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/keys/colon_groups.cpp"
#include <hwy/foreach_target.h>

#include "core/keys/block.h"

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

HWY_INLINE uint64_t hex_digits(const char* block) {
  return bytes_where(block, [](auto tag, auto bytes) HWY_ATTR {
    const auto folded = hn::Or(bytes, hn::Set(tag, 'a' - 'A'));
    return hn::Or(hn::Lt(hn::Sub(bytes, hn::Set(tag, '0')), hn::Set(tag, 10)),
                  hn::Lt(hn::Sub(folded, hn::Set(tag, 'a')), hn::Set(tag, 6)));
  });
}

// The groups whose digits start and end at the set bits, side by side from the top. Past the last group it is junk.
HWY_INLINE Uint128 read_groups(const char* text, uint64_t start_bits, uint64_t end_bits) {
  uint32_t starts[8 + 16], ends[8 + 16];
  put_set_bits<8>(starts, start_bits, 0U);
  put_set_bits<8>(ends, end_bits, 0U);
  const hn::CappedTag<int32_t, 8> tag;
  const hn::Rebind<uint16_t, decltype(tag)> narrow;
  const auto only = [&](auto lanes, int32_t bits) HWY_ATTR { return hn::And(lanes, hn::Set(tag, bits)); };
  uint16_t groups[8];
  for (size_t i = 0; i < 8; i += hn::Lanes(tag)) {
    // A lane takes four bytes from the start of its group, and shifts out those that are past the end.
    const auto start = hn::LoadU(tag, reinterpret_cast<const int32_t*>(starts) + i);
    const auto end = hn::LoadU(tag, reinterpret_cast<const int32_t*>(ends) + i);
    const auto excess = only(hn::ShiftLeft<3>(hn::Sub(start, end)), 31);
    const auto bytes = hn::Shl(hn::GatherOffset(tag, reinterpret_cast<const int32_t*>(text), start), excess);
    const auto letters = only(hn::ShiftRight<6>(bytes), 0x01010101);
    const auto digits = hn::Add(only(bytes, 0x0f0f0f0f), hn::Add(letters, hn::ShiftLeft<3>(letters)));
    const auto pairs = only(hn::Or(hn::ShiftLeft<4>(digits), hn::ShiftRight<8>(digits)), 0x00ff00ff);
    hn::StoreU(hn::DemoteTo(narrow, only(hn::Or(pairs, hn::ShiftRight<8>(pairs)), 0xffff)), narrow, groups + i);
  }
  return Uint128{load_big_endian(groups)} << 64 | load_big_endian(groups + 4);
}

size_t parse_groups(std::string_view text, Address& address) {
  const uint64_t any_digits = hex_digits(text.data()), any_colons = bytes_equal(text.data(), ':');
  const auto size = static_cast<size_t>(std::countr_one((any_digits | any_colons) & low_bits(text.size())));
  if (size < 3 || size > 39) return 0;
  const uint64_t digits = any_digits & low_bits(size), colons = any_colons & low_bits(size);
  const uint64_t gap = colons & colons >> 1, outer_colons = colons & (1 | uint64_t{1} << (size - 1));
  const uint64_t starts = digits & ~(digits << 1), ends = ~digits & digits << 1;
  const auto groups = static_cast<unsigned>(hwy::PopCount(starts));
  const uint64_t faults = (gap & (gap - 1)) | (outer_colons & ~(gap | gap << 1)) |
                          (digits & digits >> 1 & digits >> 2 & digits >> 3 & digits >> 4);
  if (faults != 0 || (gap != 0 ? groups > 7 : groups != 8)) return 0;

  address.bits = read_groups(text.data(), starts, ends);
  if (gap == 0) return size;
  const size_t before_gap = hwy::PopCount(starts & (gap - 1));
  address.bits = (address.bits & ~low_bits<Uint128>(128 - 16 * before_gap)) |
                 (address.bits >> 16 * (8 - groups) & low_bits<Uint128>(16 * (groups - before_gap)));
  return size;
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {

HWY_EXPORT(parse_groups);

size_t parse_leading_groups(std::string_view text, Address& address) {
  return HWY_DYNAMIC_DISPATCH(parse_groups)(text, address);
}

}  // namespace hashcut
#endif
