#include <hashcut/group/entry_codec.h>

#include <type_traits>

namespace hashcut {
namespace {

constexpr size_t longest_tail = longest_varint + 8;

}  // namespace

template <typename Key>
void write_entries(BucketWriter& writer, const EntryFormat format, const Entries<Key>& batch, const uint64_t* hashes,
                   unsigned bits, std::span<const uint16_t> indexes) {
  // A copy, because any store below might change the original as far as the compiler knows.
  const Entries<Key> entries = batch;
  if constexpr (std::is_same_v<Key, Number>) {
    // Straight from a scan, each entry is one word.
    if (const size_t size = format.number_width + format.counts;
        entries.counts == nullptr && !format.positions() && size <= 8) {
      const uint64_t count = format.counts ? uint64_t{1} << 8 * format.number_width : 0;
      for (const size_t i : indexes) writer.put_word(hashes[i] >> 1 >> (63 - bits), entries.keys[i] | count, size);
      return;
    }
  }
  const size_t capacity = writer.capacity();
  for (const size_t i : indexes) {
    const Key key = entries.keys[i];
    const size_t bucket = hashes[i] >> 1 >> (63 - bits);
    const auto put_tail = [&](char* to) {
      if (format.counts) to = put_varint(to, entries.count(i));
      if (format.positions()) store(to, entries.positions[i]);
      return to + format.position_width;
    };
    if constexpr (std::is_same_v<Key, Number>) {
      writer.put(bucket, sizeof(key) + longest_tail, [&](char* to) {
        store(to, key);
        return put_tail(to + format.number_width);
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
  const uint64_t number_mask = low_bits(8 * format.number_width), position_mask = low_bits(8 * format.position_width);
  const char* const end = bytes.data() + bytes.size();
  EntryBuffer<Key> batch;
  for (const char* at = bytes.data(); at != end;) {
    size_t size = 0;
    for (; size < batch_size && at != end; ++size) {
      __builtin_prefetch(at + 1024);
      if constexpr (std::is_same_v<Key, Number>) {
        batch.keys[size] = load<uint64_t>(at) & number_mask;
        at += format.number_width;
      } else {
        const size_t key_size = take_varint(at);
        batch.keys[size] = {at, key_size};
        at += key_size;
      }
      if (format.counts) batch.counts[size] = take_varint(at);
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
