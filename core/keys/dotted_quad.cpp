// Where the dots stand picks one of 81 shuffles, which lines up each octet's digits in a lane of its own.
#include <array>

#include "core/base/rows.h"
#include "core/keys/address.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/keys/dotted_quad.cpp"
#include <hwy/foreach_target.h>

#include "core/keys/block.h"

#ifndef HASHCUT_QUAD_SHAPES
#define HASHCUT_QUAD_SHAPES
namespace hashcut {
namespace {

struct alignas(32) QuadShape {
  uint8_t shuffle[16];        // for each octet, the last first: units, hundreds, tens, nothing
  uint32_t marks_and_length;  // the dots and the end as bits, above a byte for the length
};

// A multiplier under which the 81 sets of marks do not collide.
constexpr uint32_t shape_slot(uint32_t marks) { return marks * uint32_t{0xe07bdb9e} >> 24; }

constexpr auto quad_shapes = [] {
  std::array<QuadShape, 256> shapes{};
  for (unsigned lengths = 0; lengths < 81; ++lengths) {
    QuadShape shape{};
    uint32_t end = 0, marks = 0;
    for (unsigned octet = 0, rest = lengths; octet < 4; ++octet, ++end, rest /= 3) {
      const unsigned digits = rest % 3 + 1;
      end += digits;
      marks |= 1U << end;
      shape.marks_and_length = marks << 8 | end;
      const auto digit = [&](unsigned place) { return static_cast<uint8_t>(place < digits ? end - 1 - place : 0x80); };
      uint8_t* lane = shape.shuffle + 12 - 4 * octet;
      lane[0] = digit(0), lane[1] = digit(2), lane[2] = digit(1), lane[3] = digit(3);
    }
    if (shapes[shape_slot(marks)].marks_and_length != 0) throw "two shapes share a slot";
    shapes[shape_slot(marks)] = shape;
  }
  return shapes;
}();

}  // namespace
}  // namespace hashcut
#endif

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

bool parse_quads(std::span<const std::string_view> texts, uint32_t* addresses, uint32_t* lengths) {
  std::fill_n(addresses, texts.size(), 0);
  std::fill_n(lengths, texts.size(), 0);
  return false;
}

#else

// Each step is a short loop over the whole batch, with as many texts in a vector as it has room for.
bool parse_quads(std::span<const std::string_view> texts, uint32_t* addresses, uint32_t* lengths) {
  const hn::CappedTag<uint8_t, 64> bytes;
  const hn::Repartition<int8_t, decltype(bytes)> signed_bytes;
  const hn::Repartition<uint16_t, decltype(bytes)> pairs;
  const hn::Repartition<uint32_t, decltype(bytes)> lanes;
  const size_t step = hn::Lanes(bytes) / 16;
  alignas(64) uint32_t heads[batch_capacity][4];
  alignas(64) uint8_t shuffles[batch_capacity][16];
  uint16_t dots[batch_capacity], others[batch_capacity];
  uint32_t marks[batch_capacity], slots[batch_capacity], expected[batch_capacity];
  const size_t size = texts.size();

#pragma GCC unroll 4
  for (size_t i = 0; i < size; ++i) std::memcpy(heads[i], texts[i].data(), 16);
  std::memset(heads[size], 0, 3 * 16);
  std::memset(shuffles[size], 0, 3 * 16);
  for (size_t i = 0; i < size; i += step) {
    const auto raw = hn::BitCast(bytes, hn::Load(lanes, heads[i]));
    const auto shifted = hn::BitCast(signed_bytes, hn::Add(raw, hn::Set(bytes, 0x80 - '0')));
    hn::StoreMaskBits(bytes, hn::Eq(raw, hn::Set(bytes, '.')), reinterpret_cast<uint8_t*>(dots + i));
    hn::StoreMaskBits(signed_bytes, hn::Gt(shifted, hn::Set(signed_bytes, -128 + 9)),
                      reinterpret_cast<uint8_t*>(others + i));
  }

  for (size_t i = 0; i < size; ++i) {
    const uint32_t end = 1U << std::min(static_cast<uint32_t>(texts[i].size()), 16U);
    const uint32_t stops = static_cast<uint32_t>(others[i] ^ dots[i]) | end;
    marks[i] = (dots[i] | stops) & (stops ^ (stops - 1));
    slots[i] = shape_slot(marks[i]);
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < size; ++i) {
    const QuadShape* shape = &quad_shapes[slots[i]];
    std::memcpy(shuffles[i], shape->shuffle, 16);
    expected[i] = shape->marks_and_length;
  }

  alignas(16) static constexpr uint8_t octet_bytes[16] = {0, 4, 8, 12, 1, 5, 9, 13};
  for (size_t i = 0; i < size; i += step) {
    const auto digits = hn::Sub(hn::BitCast(bytes, hn::Load(lanes, heads[i])), hn::Set(bytes, '0'));
    const auto placed = hn::BitCast(pairs, hn::TableLookupBytesOr0(digits, hn::Load(bytes, shuffles[i])));
    const auto low = hn::Mul(hn::And(placed, hn::Set(pairs, 0xff)), hn::BitCast(pairs, hn::Set(lanes, 10U << 16 | 1)));
    const auto sums = hn::BitCast(lanes, hn::Add(low, hn::Mul(hn::ShiftRight<8>(placed), hn::Set(pairs, 100))));
    const auto octets = hn::BitCast(bytes, hn::Add(sums, hn::ShiftRight<16>(sums)));
    hn::Store(hn::BitCast(lanes, hn::TableLookupBytes(octets, hn::LoadDup128(bytes, octet_bytes))), lanes, heads[i]);
  }
  // Four bytes of address, then four that are not zero if an octet is past 255.
  uint32_t leftover = 0;
  for (size_t i = 0; i < size; ++i) {
    const uint32_t faults = heads[i][1] | (expected[i] >> 8 ^ marks[i]);
    addresses[i] = heads[i][0];
    lengths[i] = faults == 0 ? expected[i] & 0xff : 0;
    leftover |= faults | (lengths[i] ^ static_cast<uint32_t>(texts[i].size()));
  }
  return leftover == 0;
}

#endif

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {

HWY_EXPORT(parse_quads);

bool parse_leading_quads(std::span<const std::string_view> texts, uint32_t* addresses, uint32_t* lengths) {
  return HWY_DYNAMIC_DISPATCH(parse_quads)(texts, addresses, lengths);
}

}  // namespace hashcut
#endif
