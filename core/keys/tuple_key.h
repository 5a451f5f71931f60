// A key of several parts, each of its own type, as Bytes that are one-to-one and sort by the first part, then by the
// second, and so on. The last part stands as it is, so a key of one part is that part, and the keys that share their
// leading parts share a prefix. A leading part must show where it ends:
//
//     integer, address   as in key_bytes.h, whose first byte gives the size; not a range
//     text               | its bytes, with 0 as 1 1, and 1 as 1 2 | 0 |
//
// Stored hashes see a typed part with text behind it, so that much never changes.
#pragma once

#include <hashcut/keys/key_options.h>

#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/rows.h"

namespace hashcut {

inline size_t longest_leading_part(Bytes part) { return 2 * part.size() + 1; }

// Returns the end of what it has written.
char* put_leading_part(char* to, Bytes part, KeyType type);

// Takes the first part off `key`. The result lies in `key` or in `room`, which is as long.
Bytes take_leading_part(Bytes& key, KeyType type, char* room);

// An interval of time as a part. It sorts by its start, and has its offset so that it can be printed without a zone.
inline constexpr size_t interval_size = 8;
char* put_interval(char* to, int64_t start, int offset);

// A key and one of its values, for --distinct:   | size of the key | key | value |
inline char* put_pair(char* to, Bytes key, Bytes value) {
  return put_padded(put_padded(put_varint(to, key.size()), key), value);
}
inline Bytes key_of_pair(Bytes pair) {
  const char* at = pair.data();
  const size_t size = take_varint(at);
  return {at, size};
}

// The parts of a job's keys. Keys that are one integer or address, or only text, are no tuples: their text parts are
// joined as they are printed.
struct KeyShape {
  enum class Kind : uint8_t {
    interval,  // of --every
    group,     // of --per
    typed,     // the first selected part, under --int or --ip
    texts,     // the other selected parts, joined
  };

  bool is_tuple() const { return !kinds.empty(); }
  // Of the parts that results are ordered by before their rank.
  size_t leading_size(Bytes key) const;
  // Replaces `text` with the parts of a tuple, joined by tabs.
  void print(Bytes key, std::string& text) const;

  KeyOptions keys;
  std::vector<Kind> kinds;
  size_t leading = 0;
  std::vector<std::string> names;  // of each part as it is printed
};

}  // namespace hashcut
