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
    return hn::Or(bytes - hn::Set(tag, '0') < hn::Set(tag, 10),
                  (bytes | hn::Set(tag, 'a' - 'A')) - hn::Set(tag, 'a') < hn::Set(tag, 6));
  });
}

// The value of the `length` (1 to 4) hexadecimal digits before `end`.
HWY_INLINE uint64_t group_value(const char* end, unsigned length) {
  const uint32_t text = __builtin_bswap32(load<uint32_t>(end - 4)) & UINT32_MAX >> (32 - 8 * length);
  const uint32_t digits = (text & 0x0f0f0f0f) + 9 * (text >> 6 & 0x01010101);
  const uint32_t pairs = (digits | digits >> 4) & 0x00ff00ff;
  return (pairs | pairs >> 8) & 0xffff;
}

size_t parse_groups(std::string_view text, Address& address) {
  const uint64_t any_digits = hex_digits(text.data()), any_colons = bytes_equal(text.data(), ':');
  const auto size = static_cast<size_t>(std::countr_one((any_digits | any_colons) & low_bits(text.size())));
  if (size < 3 || size > 39) return 0;
  const uint64_t digits = any_digits & low_bits(size), colons = any_colons & low_bits(size);
  const uint64_t gap = colons & colons >> 1, outer_colons = colons & (1 | uint64_t{1} << (size - 1));
  uint64_t starts = digits & ~(digits << 1), ends = ~digits & digits << 1;
  const auto groups = static_cast<unsigned>(hwy::PopCount(starts));
  const uint64_t faults = (gap & (gap - 1)) | (outer_colons & ~(gap | gap << 1)) |
                          (digits & digits >> 1 & digits >> 2 & digits >> 3 & digits >> 4);
  if (faults != 0 || (gap != 0 ? groups > 7 : groups != 8)) return 0;

  uint16_t values[8] = {};  // the last first
  for (unsigned group = 0; starts != 0; ++group, starts &= starts - 1, ends &= ends - 1) {
    const auto start = static_cast<unsigned>(std::countr_zero(starts)),
               end = static_cast<unsigned>(std::countr_zero(ends));
    const unsigned skipped = gap >> start == 0 ? 8 - groups : 0;
    values[7 - group - skipped] = static_cast<uint16_t>(group_value(text.data() + end, end - start));
  }
  address.bits = load<Uint128>(values);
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
