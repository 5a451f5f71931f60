#include "core/group/entry_codec.h"

#include <algorithm>
#include <type_traits>

namespace hashcut {
namespace {

constexpr size_t longest_tail = longest_varint + 8;

// Reads a batch of Numbers at a fixed stride. Returns how many, or 0 if one of them has a count.
size_t read_bare_numbers(std::string_view bytes, const EntryFormat format, Number* numbers) {
  const size_t width = format.number_width(), size = std::min(batch_size, bytes.size() / width);
  const uint64_t mask = low_bits(format.number_bits);
  uint64_t seen = 0;
  for (size_t offset = 0; offset < size * width; offset += 64) __builtin_prefetch(bytes.data() + offset + 2048);
#pragma GCC unroll 8
  for (size_t i = 0; i < size; ++i) {
    const auto word = load<uint64_t>(bytes.data() + i * width);
    numbers[i] = format.number_prefix | (word & mask);
    seen |= word;
  }
  return format.counts && (seen >> format.number_bits & 1) != 0 ? 0 : size;
}

}  // namespace

template <typename Key>
void write_entries(BucketWriter& writer, const EntryFormat format, const Entries<Key>& batch, const uint64_t* hashes,
                   unsigned bits, std::span<const uint16_t> indexes) {
  // A copy, because any store below might change the original as far as the compiler knows.
  const Entries<Key> entries = batch;
  const size_t capacity = writer.capacity();
  for (const size_t i : indexes) {
    const Key key = entries.keys[i];
    const size_t bucket = hashes[i] >> 1 >> (63 - bits);
    const bool counted = format.counts && (std::is_same_v<Key, Bytes> || entries.count(i) != 1);
    const auto put_tail = [&](char* to) {
      if (counted) to = put_varint(to, entries.count(i));
      if (format.positions()) store(to, entries.positions[i]);
      return to + format.position_width;
    };
    if constexpr (std::is_same_v<Key, Number>) {
      writer.put(bucket, sizeof(key) + longest_tail, [&](char* to) {
        store(to, (key & low_bits(format.number_bits)) | uint64_t{counted} << format.number_bits);
        return put_tail(to + format.number_width());
      });
    } else if (const size_t most = longest_varint + key.size() + longest_tail; most <= capacity) [[likely]] {
      writer.put(bucket, most, [&](char* to) { return put_tail(put_padded(put_varint(to, key.size()), key)); });
    } else {
      char head[longest_varint], tail[longest_tail];
      writer.put_pieces(bucket, {between(head, put_varint(head, key.size())), key, between(tail, put_tail(tail))});
    }
  }
}

template <typename Key>
void read_entries(std::string_view bytes, const EntryFormat format,
                  const std::function<void(const Entries<Key>&)>& visit) {
  const uint64_t number_mask = low_bits(format.number_bits), position_mask = low_bits(8 * format.position_width);
  const uint64_t count_flag = uint64_t{format.counts} << format.number_bits;
  const size_t number_width = format.number_width();
  const char* const end = bytes.data() + bytes.size();
  EntryBuffer<Key> batch;
  for (const char* at = bytes.data(); at != end;) {
    if constexpr (std::is_same_v<Key, Number>) {
      if (const size_t size = format.positions() ? 0 : read_bare_numbers(between(at, end), format, batch.keys)) {
        at += size * number_width;
        visit(batch.view(size, false, false));
        continue;
      }
    }
    size_t size = 0;
    for (; size < batch_size && at != end; ++size) {
      __builtin_prefetch(at + 1024);
      if constexpr (std::is_same_v<Key, Number>) {
        const auto word = load<uint64_t>(at);
        batch.keys[size] = format.number_prefix | (word & number_mask);
        at += number_width;
        batch.counts[size] = (word & count_flag) != 0 ? take_varint(at) : 1;
      } else {
        const size_t key_size = take_varint(at);
        batch.keys[size] = {at, key_size};
        at += key_size;
        if (format.counts) batch.counts[size] = take_varint(at);
      }
      if (format.positions()) batch.positions[size] = load<uint64_t>(at) & position_mask;
      at += format.position_width;
    }
    visit(batch.view(size, format.counts, format.positions()));
  }
}

template void write_entries(BucketWriter&, EntryFormat, const Entries<Number>&, const uint64_t*, unsigned,
                            std::span<const uint16_t>);
template void write_entries(BucketWriter&, EntryFormat, const Entries<Bytes>&, const uint64_t*, unsigned,
                            std::span<const uint16_t>);
template void read_entries(std::string_view, EntryFormat, const std::function<void(const Entries<Number>&)>&);
template void read_entries(std::string_view, EntryFormat, const std::function<void(const Entries<Bytes>&)>&);

}  // namespace hashcut
