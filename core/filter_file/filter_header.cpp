#include "core/filter_file/filter_header.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/base/text.h"
#include "core/sets/filter_hash.h"

namespace hashcut {
namespace {

constexpr std::array<char, 8> magic = {'\x89', 'H', 'C', 'B', 'L', 'O', 'O', 'M'};

// The stored codes are the places in these lists, whatever becomes of the enums.
constexpr std::array layouts = {FilterLayout::blocked, FilterLayout::classic, FilterLayout::counting};
constexpr std::array key_types = {KeyType::text, KeyType::integer, KeyType::address};

constexpr uint8_t folds_case = 1;
constexpr uint8_t trims = 2;
constexpr uint8_t masks = 4;
constexpr uint8_t takes_domains = 8;

struct Stored {
  std::array<char, 8> magic;
  uint16_t version;
  uint8_t layout;
  uint8_t hashes;
  uint8_t key_type;
  uint8_t key_flags;
  uint8_t mask_v4;
  uint8_t mask_v6;
  uint64_t cells;
  uint64_t capacity;
  double fpr;
  std::array<char, 16> zeros;
  uint64_t checksum;
};
static_assert(sizeof(Stored) == FilterHeader::size && std::endian::native == std::endian::little);

std::string_view bytes_of(const Stored& stored) { return {reinterpret_cast<const char*>(&stored), sizeof stored}; }

uint64_t checksum_of(const Stored& stored) {
  return filter_hash(bytes_of(stored).substr(0, offsetof(Stored, checksum)));
}

template <typename List, typename Value>
uint8_t code_of(const List& list, Value value) {
  return static_cast<uint8_t>(std::ranges::find(list, value) - list.begin());
}

bool is_possible(const FilterHeader& header) {
  const Mask mask = header.keys.mask.value_or(Mask());
  const bool mask_fits = !header.keys.mask || (header.keys.type == KeyType::address && mask.v4 <= 32 && mask.v6 <= 128);
  const bool domain_fits = !header.keys.domain || header.keys.type == KeyType::text;
  return header.shape.is_valid() && header.fpr > 0 && header.fpr < 1 && mask_fits && domain_fits;
}

}  // namespace

Error damaged_filter(std::string_view path, std::string_view cause) {
  return Error(fmt::format("{}: the filter is damaged ({}); restore it or build it again", printable(path), cause));
}

FilterHeader FilterHeader::decode(std::string_view bytes, std::string_view path) {
  if (!bytes.starts_with(std::string_view(magic.data(), magic.size()))) {
    throw Error(fmt::format("{} is not a filter file; `hashcut bloom build` makes one", printable(path)));
  }
  if (bytes.size() < size) throw damaged_filter(path, "truncated in its header");
  Stored stored{};
  std::memcpy(&stored, bytes.data(), size);
  if (stored.checksum != checksum_of(stored)) throw damaged_filter(path, "wrong header checksum");
  if (stored.version > version) {
    throw Error(fmt::format("{} is a filter of version {}, and this hashcut reads up to {}; use a newer one",
                            printable(path), stored.version, version));
  }

  FilterHeader header;
  header.shape = {layouts[stored.layout % layouts.size()], stored.cells, stored.hashes};
  header.capacity = stored.capacity;
  header.fpr = stored.fpr;
  header.keys.type = key_types[stored.key_type % key_types.size()];
  header.keys.fold_case = (stored.key_flags & folds_case) != 0;
  header.keys.trim = (stored.key_flags & trims) != 0;
  header.keys.domain = (stored.key_flags & takes_domains) != 0;
  if ((stored.key_flags & masks) != 0) header.keys.mask = Mask{stored.mask_v4, stored.mask_v6};
  // An unknown code or a stray bit does not survive the way back.
  if (!is_possible(header) || header.encode() != bytes_of(stored)) throw damaged_filter(path, "impossible header");
  return header;
}

std::string FilterHeader::encode() const {
  if (!is_possible(*this)) throw usage_error("a filter file cannot hold that shape, rate or mask");
  const Mask mask = keys.mask.value_or(Mask{0, 0});
  Stored stored{
      .magic = magic,
      .version = version,
      .layout = code_of(layouts, shape.layout),
      .hashes = static_cast<uint8_t>(shape.hashes),
      .key_type = code_of(key_types, keys.type),
      .key_flags = static_cast<uint8_t>((keys.fold_case ? folds_case : 0) | (keys.trim ? trims : 0) |
                                        (keys.mask ? masks : 0) | (keys.domain ? takes_domains : 0)),
      .mask_v4 = static_cast<uint8_t>(mask.v4),
      .mask_v6 = static_cast<uint8_t>(mask.v6),
      .cells = shape.cells,
      .capacity = capacity,
      .fpr = fpr,
  };
  stored.checksum = checksum_of(stored);
  return std::string(bytes_of(stored));
}

}  // namespace hashcut
