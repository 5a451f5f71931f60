#include "core/group/row_codec.h"

#include <algorithm>

namespace hashcut {
namespace {

static_assert(sizeof(WideNumber) + State::most_bytes <= Plan::least_stage,
              "a row of fixed width is written in one piece");

// Reads a batch of keys at a fixed stride. Returns how many, or 0 if one of them has a count.
template <typename Key>
size_t read_bare_keys(std::string_view bytes, const RowFormat format, Key* keys) {
  const size_t width = format.key_width(), size = std::min(batch_size, bytes.size() / width);
  const Key mask = ((Key{1} << format.key_bits) - 1);
  Key seen = 0;
  for (size_t offset = 0; offset < size * width; offset += 64) __builtin_prefetch(bytes.data() + offset + 2048);
#pragma GCC unroll 8
  for (size_t i = 0; i < size; ++i) {
    const auto word = load<Key>(bytes.data() + i * width);
    keys[i] = word & mask;
    seen |= word;
  }
  return format.state.count && (seen >> format.key_bits & 1) != 0 ? 0 : size;
}

template <typename Key>
[[gnu::always_inline]] inline void write_each(BucketWriter& writer, const RowFormat format, const Rows<Key>& batch,
                                              const uint64_t* hashes, unsigned bits,
                                              std::span<const uint16_t> indexes) {
  // A copy, because any store below might change the original as far as the compiler knows.
  const Rows<Key> rows = batch;
  const size_t capacity = writer.capacity(), longest_state = format.state.words() * longest_varint;
  for (const size_t i : indexes) {
    const Key key = rows.keys[i];
    const size_t bucket = hashes[i] >> 1 >> (63 - bits);
    if constexpr (is_fixed_width<Key>) {
      State stored = format.state;
      stored.count = stored.count && rows.count(i) != 1;
      writer.put(bucket, sizeof(key) + longest_state, [&](char* to) {
        store(to, (key & ((Key{1} << format.key_bits) - 1)) | Key{stored.count} << format.key_bits);
        return stored.put(to + format.key_width(), rows, i);
      });
    } else if (const size_t most = longest_varint + key.size() + longest_state; most <= capacity) [[likely]] {
      writer.put(bucket, most,
                 [&](char* to) { return format.state.put(put_padded(put_varint(to, key.size()), key), rows, i); });
    } else {
      char head[longest_varint], tail[State::most_bytes];
      writer.put_pieces(
          bucket, {between(head, put_varint(head, key.size())), key, between(tail, format.state.put(tail, rows, i))});
    }
  }
}

}  // namespace

// The usual states get a loop each, which then does not ask what a row has.
template <typename Key>
void write_rows(BucketWriter& writer, const RowFormat format, const Rows<Key>& rows, const uint64_t* hashes,
                unsigned bits, std::span<const uint16_t> indexes) {
  const State& state = format.state;
  const auto write_as = [&](const State& known) __attribute__((always_inline)) {
    write_each(writer, {known, format.key_bits}, rows, hashes, bits, indexes);
  };
  if (state.words() != size_t{state.count} + state.has_position()) return write_as(state);
  if (!state.has_position()) return state.count ? write_as({.count = true}) : write_as({});
  write_as({.count = state.count, .position = Position::first, .position_width = state.position_width});
}

template <typename Key>
void read_rows(std::string_view bytes, const RowFormat format, const std::function<void(const Rows<Key>&)>& visit) {
  const State rest = format.state.without_count();
  const char* const end = bytes.data() + bytes.size();
  RowBuffer<Key> batch;
  for (const char* at = bytes.data(); at != end;) {
    if constexpr (is_fixed_width<Key>) {
      if (const size_t size = rest.words() > 0 ? 0 : read_bare_keys(between(at, end), format, batch.keys)) {
        at += size * format.key_width();
        visit({batch.keys, {size}});
        continue;
      }
    }
    size_t size = 0;
    for (; size < batch_size && at != end; ++size) {
      __builtin_prefetch(at + 1024);
      if constexpr (is_fixed_width<Key>) {
        const auto word = load<Key>(at);
        batch.keys[size] = word & ((Key{1} << format.key_bits) - 1);
        at += format.key_width();
        batch.counts[size] = (word & Key{format.state.count} << format.key_bits) != 0 ? take_varint(at) : 1;
        at = rest.take(at, batch, size);
      } else {
        const size_t key_size = take_varint(at);
        batch.keys[size] = {at, key_size};
        at = format.state.take(at + key_size, batch, size);
      }
    }
    visit({batch.keys, format.state.columns_in(batch, size)});
  }
}

template void write_rows(BucketWriter&, RowFormat, const Rows<Number>&, const uint64_t*, unsigned,
                         std::span<const uint16_t>);
template void write_rows(BucketWriter&, RowFormat, const Rows<WideNumber>&, const uint64_t*, unsigned,
                         std::span<const uint16_t>);
template void write_rows(BucketWriter&, RowFormat, const Rows<Bytes>&, const uint64_t*, unsigned,
                         std::span<const uint16_t>);
template void read_rows(std::string_view, RowFormat, const std::function<void(const Rows<Number>&)>&);
template void read_rows(std::string_view, RowFormat, const std::function<void(const Rows<WideNumber>&)>&);
template void read_rows(std::string_view, RowFormat, const std::function<void(const Rows<Bytes>&)>&);

}  // namespace hashcut
