// What a job asks of a Grouping, as data: the state to merge for each key, and a test on it.
//
//     distinct    {}
//     once        {{.count = true}, {.least_count = 1, .most_count = 1}}
//     intersect   {{}, {.in_all = 0b11}}
//     subtract    {{}, {.in_none = 0b10}}
#pragma once

#include <hashcut/keys/key_options.h>

#include "core/base/state.h"

namespace hashcut {

struct Query {
  State state;
  Keep keep;
  unsigned wide_bits = 128;          // that the WideNumbers have; fewer take less room
  KeyType key_type = KeyType::text;  // for sorting, which spells every key as Bytes

  // Whether two bits a key can tell which keys to keep. Bitmaps give the keys without their state.
  bool suits_bitmaps() const {
    if (state.without_count().words() > 0) return false;
    const bool counts_to_three = keep.most_count <= 2 || (keep.least_count <= 3 && keep.most_count == UINT64_MAX);
    return !state.count || (counts_to_three && (keep.in_all | keep.in_none) == 0);
  }
};

}  // namespace hashcut
