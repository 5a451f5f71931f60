// A key of several parts, each of its own type, as Bytes that are one-to-one and sort by the first part, then by the
// second, and so on. The last part stands as it is, so a key of one part is that part, and the keys that share their
// leading parts share a prefix. A leading part must show where it ends:
//
//     integer, address   as in key_bytes.h, whose first byte gives the size; not a range
//     text               | its bytes, with 0 as 1 1, and 1 as 1 2 | 0 |
//
// This is for grouping and ordering alone. Nothing prints it, and no stored hash sees it.
#pragma once

#include <hashcut/keys/key_options.h>

#include "core/base/rows.h"

namespace hashcut {

inline size_t longest_leading_part(Bytes part) { return 2 * part.size() + 1; }

// Returns the end of what it has written.
char* put_leading_part(char* to, Bytes part, KeyType type);

// Takes the first part off `key`. The result lies in `key` or in `room`, which is as long.
Bytes take_leading_part(Bytes& key, KeyType type, char* room);

}  // namespace hashcut
