// How keys lie in hash buckets. What a job does not need is left out.
//
//     | number, or size and bytes | count | position |
#pragma once

#include <hashcut/base/entries.h>
#include <hashcut/spill/bucket_writer.h>

#include <functional>

namespace hashcut {

struct EntryFormat {
  bool counts = false;
  unsigned position_width = 0;
  unsigned number_width = 5;

  bool positions() const { return position_width != 0; }
};

// Puts the entries into the buckets that the top bits of their hashes name; there are 2^bits of them.
template <typename Key>
void write_entries(BucketWriter& writer, EntryFormat format, const Entries<Key>& entries, const uint64_t* hashes,
                   unsigned bits);

// Decodes what a BucketReader gives.
template <typename Key>
void read_entries(std::string_view bytes, EntryFormat format, const std::function<void(const Entries<Key>&)>& visit);

// The entries that `indexes` lists, and their hashes, moved together.
template <typename Key>
Entries<Key> gather(const Entries<Key>& from, const uint16_t* indexes, size_t count, EntryBuffer<Key>& to,
                    uint64_t* hashes) {
  for (size_t i = 0; i < count; ++i) {
    to.keys[i] = from.keys[indexes[i]];
    to.counts[i] = from.count(indexes[i]);
    to.positions[i] = from.position(indexes[i]);
    hashes[i] = hashes[indexes[i]];
  }
  return to.view(count, from.counts != nullptr, from.positions != nullptr);
}

}  // namespace hashcut
