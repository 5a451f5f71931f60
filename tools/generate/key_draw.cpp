// Zipf ranks are 2^x for an evenly drawn x, rounded down. The power is taken in fixed point, because the last bit of a
// floating-point one differs between C libraries.
#include "tools/generate/key_draw.h"

#include <array>
#include <numeric>

#include "tools/generate/mix.h"

namespace hashcut::generator {
namespace {

constexpr unsigned fraction_bits = 58;  // of an exponent, which leaves six for its whole part
constexpr unsigned step_bits = 8;
constexpr unsigned mantissa_bits = 62;

// 2^(i / 256). Values between two steps are interpolated.
constexpr auto powers = [] {
  constexpr uint64_t step = 0x402c6be96af2fb58;  // 2^(1 / 256)
  std::array<uint64_t, (1 << step_bits) + 1> table{uint64_t{1} << mantissa_bits};
  for (size_t i = 1; i < table.size(); ++i) {
    table[i] = static_cast<uint64_t>(static_cast<__uint128_t>(table[i - 1]) * step >> mantissa_bits);
  }
  table.back() = table.front() * 2;
  return table;
}();

uint64_t power_of_two(uint64_t exponent) {
  const uint64_t whole = exponent >> fraction_bits;
  const uint64_t fraction = exponent << (64 - fraction_bits);
  const uint64_t step = fraction >> (64 - step_bits);
  const uint64_t mantissa = powers[step] + scale(fraction << step_bits, powers[step + 1] - powers[step]);
  return mantissa << (63 - mantissa_bits) >> (63 - whole);
}

uint64_t first_exponent_above(uint64_t rank) {
  uint64_t low = 0;
  for (uint64_t high = UINT64_MAX; low < high;) {
    const uint64_t middle = std::midpoint(low, high);
    if (power_of_two(middle) > rank) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

// Steps of the golden ratio land far from all recent ones, and with no common factor they reach every key.
uint64_t scattering_stride(uint64_t distinct) {
  uint64_t stride = scale(golden_ratio, distinct);
  while (std::gcd(stride, distinct) != 1) ++stride;
  return stride;
}

}  // namespace

KeyDraw::KeyDraw(Skew skew, uint64_t first_key, uint64_t distinct, uint64_t seed)
    : skew_(skew), first_key_(first_key), distinct_(distinct), stream_(mix(seed)) {
  if (skew == Skew::zipf) exponents_ = first_exponent_above(distinct);
  if (skew == Skew::shuffled) {
    start_ = scale(stream_, distinct);
    stride_ = scattering_stride(distinct);
  }
}

void KeyDraw::fill(uint64_t first_record, std::span<uint64_t> keys) const {
  const KeyDraw draw = *this;  // a copy cannot alias `keys`, and so stays in registers
  uint64_t record = first_record;
  if (skew_ == Skew::flat) {
    for (uint64_t& key : keys) key = draw.first_key_ + scale(random_at(draw.stream_, record++), draw.distinct_);
  } else if (skew_ == Skew::zipf) {
    for (uint64_t& key : keys) {
      key = draw.first_key_ + power_of_two(scale(random_at(draw.stream_, record++), draw.exponents_)) - 1;
    }
  } else {
    auto offset = static_cast<uint64_t>((static_cast<__uint128_t>(record) * stride_ + start_) % distinct_);
    const uint64_t wrap = distinct_ - stride_;
    for (uint64_t& key : keys) {
      key = draw.first_key_ + offset;
      offset += offset < wrap ? draw.stride_ : -wrap;
    }
  }
}

}  // namespace hashcut::generator
