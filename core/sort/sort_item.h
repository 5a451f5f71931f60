// One of the sorter's byte items, as what sorts and what is carried:
//
//     | key size | payload size | key | payload |
#pragma once

#include "core/base/bytes.h"
#include "core/base/rows.h"

namespace hashcut {

struct SortItem {
  Bytes key;
  Bytes payload;

  const char* end() const { return payload.data() + payload.size(); }
};

inline SortItem sort_item_at(const char* at) {
  const size_t key_size = take_varint(at);
  const size_t payload_size = take_varint(at);
  return {{at, key_size}, {at + key_size, payload_size}};
}

// Calls `visit(start, item)` for each item of a run.
template <typename Visit>
void for_each_item(std::string_view items, Visit visit) {
  for (const char* at = items.data(); at != items.data() + items.size();) {
    __builtin_prefetch(at + 1024);
    const SortItem item = sort_item_at(at);
    visit(at, item);
    at = item.end();
  }
}

// Eight bytes of a padded key from `depth` on, with zeros past its end, as a number that sorts as they do.
inline uint64_t word_at(Bytes key, size_t depth) {
  const size_t from = std::min(depth, key.size());
  const size_t bits = 4 * std::min<size_t>(key.size() - from, 8);
  return load_big_endian(key.data() + from) & ~(UINT64_MAX >> bits >> bits);
}

// Of two padded keys, at most `limit`, when they agree up to `depth`.
inline size_t common_prefix(Bytes a, Bytes b, size_t depth, size_t limit) {
  limit = std::min({limit, a.size(), b.size()});
  for (; depth < limit; depth += 8) {
    const uint64_t difference = load<uint64_t>(a.data() + depth) ^ load<uint64_t>(b.data() + depth);
    if (difference != 0) return std::min(limit, depth + static_cast<size_t>(std::countr_zero(difference)) / 8);
  }
  return limit;
}

}  // namespace hashcut
