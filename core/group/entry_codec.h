// How keys lie in hash buckets. What a job does not need is left out.
//
//     Bytes    | size | bytes | count | position |
//     Number   | the bits that its bucket does not imply, and one that says if a count follows | count | position |
#pragma once

#include <functional>
#include <span>

#include "core/base/entries.h"
#include "core/spill/bucket_writer.h"

namespace hashcut {

struct EntryFormat {
  bool counts = false;
  unsigned position_width = 0;
  unsigned number_bits = 0;    // that are stored
  uint64_t number_prefix = 0;  // the bits above those, which all Numbers of the bucket share

  bool positions() const { return position_width != 0; }
  unsigned number_width() const { return (number_bits + counts + 7) / 8; }
};

// Puts the entries that `indexes` lists into the buckets that the top bits of their hashes name; there are 2^bits.
template <typename Key>
void write_entries(BucketWriter& writer, EntryFormat format, const Entries<Key>& entries, const uint64_t* hashes,
                   unsigned bits, std::span<const uint16_t> indexes);

template <typename Key>
void write_entries(BucketWriter& writer, EntryFormat format, const Entries<Key>& entries, const uint64_t* hashes,
                   unsigned bits) {
  write_entries(writer, format, entries, hashes, bits, {all_indexes.data(), entries.size});
}

// Decodes what a BucketReader gives.
template <typename Key>
void read_entries(std::string_view bytes, EntryFormat format, const std::function<void(const Entries<Key>&)>& visit);

}  // namespace hashcut
