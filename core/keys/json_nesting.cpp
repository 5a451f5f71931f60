#include "core/keys/json_nesting.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/keys/json_nesting.cpp"
#include <hwy/foreach_target.h>

#include "core/keys/block.h"

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

const char* skip_nested(JsonNesting& nesting, const char* at, const char* end) {
  while (at < end) {
    // Only an escape needs a step of its own.
    if (*at == '\n' || *at == '\0') return at;
    if (nesting.escaped || *at == '\\') {
      nesting.is_outside_strings(*at++);
      continue;
    }
    const uint64_t stops = bytes_equal(at, '\n') | bytes_equal(at, '\0') | bytes_equal(at, '\\');
    const size_t size = std::min<size_t>(std::countr_zero(stops), end - at);
    const uint64_t inside = running_parity(bytes_equal(at, '"')) ^ -uint64_t{nesting.in_string};
    const uint64_t openers = bytes_equal(at, '{') | bytes_equal(at, '[');
    const uint64_t closers = bytes_equal(at, '}') | bytes_equal(at, ']');
    for (uint64_t brackets = (openers | closers) & ~inside & low_bits(size); brackets != 0; brackets &= brackets - 1) {
      const int index = std::countr_zero(brackets);
      nesting.depth += 2 * (openers >> index & 1) - 1;
      if (nesting.depth > 0) continue;
      nesting.in_string = false;
      return at + index + 1;
    }
    nesting.in_string = (inside >> (size - 1) & 1) != 0;
    at += size;
  }
  return end;
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {

HWY_EXPORT(skip_nested);

const char* JsonNesting::skip(const char* at, const char* end) {
  return HWY_DYNAMIC_DISPATCH(skip_nested)(*this, at, end);
}

}  // namespace hashcut
#endif
