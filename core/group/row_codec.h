// How rows lie in hash buckets. A job stores only the state that it has declared.
//
//     Bytes         | size | bytes | state |
//     fixed width   | the bits that the bucket does not imply, and one that says if the count is stored | state |
//
// So a key of fixed width that has come once and has nothing but a count takes only its bits: three bytes for a
// Number, seven for a 64-bit integer.
#pragma once

#include <functional>
#include <span>

#include "core/base/state.h"
#include "core/spill/bucket_writer.h"

namespace hashcut {

struct RowFormat {
  State state;
  unsigned key_bits = 0;  // that are stored of a fixed-width key

  unsigned key_width() const { return (key_bits + state.count + 7) / 8; }
};

// Puts the rows that `indexes` lists into the buckets that the top bits of their hashes name; there are 2^bits.
template <typename Key>
void write_rows(BucketWriter& writer, RowFormat format, const Rows<Key>& rows, const uint64_t* hashes, unsigned bits,
                std::span<const uint16_t> indexes);

template <typename Key>
void write_rows(BucketWriter& writer, RowFormat format, const Rows<Key>& rows, const uint64_t* hashes, unsigned bits) {
  write_rows(writer, format, rows, hashes, bits, {all_indexes.data(), rows.size});
}

// For a writer of one bucket.
template <typename Key>
void write_rows(BucketWriter& writer, RowFormat format, const Rows<Key>& rows) {
  static constexpr uint64_t no_hashes[batch_capacity] = {};
  write_rows(writer, format, rows, no_hashes, 0);
}

// Decodes what a BucketReader gives. A fixed-width key is its stored bits, so `Key` need hold only key_width() bytes.
template <typename Key>
void read_rows(std::string_view bytes, RowFormat format, const std::function<void(const Rows<Key>&)>& visit);

}  // namespace hashcut
