// Where the dots stand picks one of 81 shuffles, which lines up each octet's digits in a lane of its own.
#include <hashcut/keys/address.h>

#include <hashcut/base/entries.h>

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hashcut/keys/dotted_quad.cpp"
#include <hwy/foreach_target.h>

#include <hashcut/keys/block.h>

#ifndef HASHCUT_QUAD_SHAPES
#define HASHCUT_QUAD_SHAPES
namespace hashcut {
namespace {

struct alignas(32) QuadShape {
  uint8_t shuffle[16];  // for each octet, the last first: units, hundreds, tens, nothing
  uint32_t marks;       // the dots and the end, as bits
  uint32_t length;
};

// A multiplier under which the 81 sets of marks do not collide.
constexpr size_t shape_slot(uint32_t marks) { return marks * uint32_t{0xe07bdb9e} >> 24; }

constexpr auto quad_shapes = [] {
  std::array<QuadShape, 256> shapes{};
  for (unsigned lengths = 0; lengths < 81; ++lengths) {
    QuadShape shape{};
    unsigned end = 0;
    for (unsigned octet = 0, rest = lengths; octet < 4; ++octet, ++end, rest /= 3) {
      const unsigned digits = rest % 3 + 1;
      end += digits;
      shape.marks |= 1U << end;
      shape.length = end;
      const auto digit = [&](unsigned place) { return static_cast<uint8_t>(place < digits ? end - 1 - place : 0x80); };
      uint8_t* lane = shape.shuffle + 12 - 4 * octet;
      lane[0] = digit(0), lane[1] = digit(2), lane[2] = digit(1), lane[3] = digit(3);
    }
    if (shapes[shape_slot(shape.marks)].marks != 0) throw "two shapes share a slot";
    shapes[shape_slot(shape.marks)] = shape;
  }
  return shapes;
}();

}  // namespace
}  // namespace hashcut
#endif

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

void parse_quads(std::span<const std::string_view> texts, uint32_t* addresses, uint32_t* lengths) {
  std::fill_n(addresses, texts.size(), 0);
  std::fill_n(lengths, texts.size(), 0);
}

#else

// Each step is a short loop over the whole batch, with as many texts in a vector as it has room for.
void parse_quads(std::span<const std::string_view> texts, uint32_t* addresses, uint32_t* lengths) {
  const hn::CappedTag<uint8_t, 64> bytes;
  const hn::Repartition<int8_t, decltype(bytes)> signed_bytes;
  const hn::Repartition<uint16_t, decltype(bytes)> pairs;
  const hn::Repartition<uint32_t, decltype(bytes)> lanes;
  const size_t step = hn::Lanes(bytes) / 16;
  alignas(64) uint8_t heads[batch_capacity][16], shuffles[batch_capacity][16];
  uint16_t dots[batch_capacity], others[batch_capacity];

  for (size_t i = 0; i < texts.size(); ++i) std::memcpy(heads[i], texts[i].data(), 16);
  std::memset(heads[texts.size()], 0, 3 * 16);
  std::memset(shuffles[texts.size()], 0, 3 * 16);
  for (size_t i = 0; i < texts.size(); i += step) {
    const auto raw = hn::Load(bytes, heads[i]);
    const auto shifted = hn::BitCast(signed_bytes, raw + hn::Set(bytes, 0x80 - '0'));
    hn::StoreMaskBits(bytes, raw == hn::Set(bytes, '.'), reinterpret_cast<uint8_t*>(dots + i));
    hn::StoreMaskBits(signed_bytes, shifted > hn::Set(signed_bytes, -128 + 9), reinterpret_cast<uint8_t*>(others + i));
  }

  for (size_t i = 0; i < texts.size(); ++i) {
    const uint32_t stops = static_cast<uint32_t>(others[i] ^ dots[i]) | 1U << std::min<size_t>(texts[i].size(), 16);
    const uint32_t marks = (dots[i] | stops) & (stops ^ (stops - 1));
    const QuadShape& shape = quad_shapes[shape_slot(marks)];
    std::memcpy(shuffles[i], shape.shuffle, 16);
    lengths[i] = shape.marks == marks ? shape.length : 0;
  }

  alignas(16) static constexpr uint8_t octet_bytes[16] = {0, 4, 8, 12, 1, 5, 9, 13};
  for (size_t i = 0; i < texts.size(); i += step) {
    const auto digits = hn::Load(bytes, heads[i]) - hn::Set(bytes, '0');
    const auto placed = hn::BitCast(pairs, hn::TableLookupBytesOr0(digits, hn::Load(bytes, shuffles[i])));
    const auto low = (placed & hn::Set(pairs, 0xff)) * hn::BitCast(pairs, hn::Set(lanes, 10U << 16 | 1));
    const auto sums = hn::BitCast(lanes, low + hn::ShiftRight<8>(placed) * hn::Set(pairs, 100));
    const auto octets = hn::BitCast(bytes, sums + hn::ShiftRight<16>(sums));
    hn::Store(hn::TableLookupBytes(octets, hn::LoadDup128(bytes, octet_bytes)), bytes, heads[i]);
  }
  // Four bytes of address, then four that are not zero if an octet is past 255.
  for (size_t i = 0; i < texts.size(); ++i) {
    addresses[i] = load<uint32_t>(heads[i]);
    if (load<uint32_t>(heads[i] + 4) != 0) lengths[i] = 0;
  }
}

#endif

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {

HWY_EXPORT(parse_quads);

void parse_leading_quads(std::span<const std::string_view> texts, uint32_t* addresses, uint32_t* lengths) {
  HWY_DYNAMIC_DISPATCH(parse_quads)(texts, addresses, lengths);
}

}  // namespace hashcut
#endif
