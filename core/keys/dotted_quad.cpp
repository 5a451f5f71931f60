// Where the dots stand picks one of 81 shuffles, which lines up each octet's digits in a lane of its own.
#include <hashcut/keys/address.h>

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hashcut/keys/dotted_quad.cpp"
#include <hwy/foreach_target.h>

#include <hashcut/keys/block.h>

#ifndef HASHCUT_QUAD_SHAPES
#define HASHCUT_QUAD_SHAPES
namespace hashcut {
namespace {

struct QuadShape {
  uint8_t shuffle[16];  // for each octet, the last first: units, hundreds, tens, nothing
  uint32_t marks;       // the dots and the end, as bits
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

void parse_quads(std::span<const std::string_view> texts, uint32_t* addresses, uint32_t* lengths) {
  const hn::Full128<uint8_t> bytes;
  const hn::Full128<int8_t> signed_bytes;
  const hn::Full128<uint16_t> pairs;
  const hn::Full128<uint32_t> lanes;
  alignas(16) static constexpr uint8_t octet_bytes[16] = {0, 4, 8, 12, 1, 5, 9, 13};
  for (const std::string_view text : texts) {
    const auto raw = hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(text.data()));
    const auto is_digit =
        hn::BitCast(signed_bytes, raw + hn::Set(bytes, 0x80 - '0')) < hn::Set(signed_bytes, -128 + 10);
    const auto dots = static_cast<uint32_t>(bits_of(bytes, raw == hn::Set(bytes, '.')));
    const auto digits = static_cast<uint32_t>(bits_of(signed_bytes, is_digit));
    const uint32_t stops = ~(dots | digits) | 1U << std::min<size_t>(text.size(), 16);
    const uint32_t marks = (dots | stops) & (stops ^ (stops - 1));
    const QuadShape& shape = quad_shapes[shape_slot(marks)];

    const auto placed =
        hn::BitCast(pairs, hn::TableLookupBytesOr0(raw - hn::Set(bytes, '0'), hn::LoadU(bytes, shape.shuffle)));
    const auto low = (placed & hn::Set(pairs, 0xff)) * hn::BitCast(pairs, hn::Set(lanes, 10U << 16 | 1));
    const auto sums = hn::BitCast(lanes, low + hn::ShiftRight<8>(placed) * hn::Set(pairs, 100));
    const auto octets = hn::BitCast(bytes, sums + hn::ShiftRight<16>(sums));
    // The low half is the address; the high half is not zero if an octet is past 255.
    const uint64_t both =
        hn::GetLane(hn::BitCast(hn::Full128<uint64_t>(), hn::TableLookupBytes(octets, hn::Load(bytes, octet_bytes))));
    *addresses++ = static_cast<uint32_t>(both);
    *lengths++ = ((shape.marks ^ marks) | both >> 32) == 0 ? static_cast<uint32_t>(std::countr_zero(stops)) : 0;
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
