#include "core/sort/byte_items.h"

#include "core/keys/key_bytes.h"
#include "core/sort/memory_sort.h"

namespace hashcut {
namespace {

// Most counts are small, and take one byte. Its lowest eight values say how many bytes follow instead.
constexpr uint64_t largest_short_count = 255 - 8;
constexpr size_t longest_rank = 9;

char* put_rank(char* to, const ByteItems& items, const Columns& rows, size_t i) {
  if (items.order == Order::key) return to;
  if (items.order == Order::input) return put_big_endian(to, rows.positions[i], items.state.position_width);
  const uint64_t count = rows.count(i);
  const unsigned width = bytes_to_hold(count);
  *to = static_cast<char>(count <= largest_short_count ? 255 - count : 8 - width);
  return count <= largest_short_count ? to + 1 : put_big_endian(to + 1, ~count, width);
}

// Returns the key behind the rank.
Bytes take_rank(Bytes key, const ByteItems& items, uint64_t& count) {
  size_t size = items.order == Order::input ? items.state.position_width : 0;
  if (items.order == Order::count) {
    const auto lead = static_cast<uint8_t>(key[0]);
    const unsigned width = lead < 8 ? 8 - lead : 0;
    count = width == 0 ? 255 - lead : ~load_big_endian(key.data() + 1) >> (64 - 8 * width);
    size = 1 + width;
  }
  key.remove_prefix(size);
  return key;
}

}  // namespace

// Items are put together in a small buffer, as a bucket is chosen by the rank and the key in one piece.
void ByteItems::Distributor::put_rows(BucketWriter& writer, const AnyRows& any_rows) const {
  constexpr size_t capacity = 8192, longest_rest = 2 * longest_varint + longest_rank + State::most_bytes;
  const ByteItems items = items_;
  const State carried = items.carried();
  KeySpeller speller(items.type);
  const Rows<Bytes> rows = speller.spell(any_rows);
  char staged[capacity + key_padding], rank[longest_rank], state[State::most_bytes + key_padding];
  char* to = staged;
  for (size_t i = 0; i < rows.size; ++i) {
    const Bytes key = rows.keys[i], payload = items.payloads ? rows.payloads[i] : Bytes();
    const size_t most = longest_rest + key.size() + payload.size();
    if (most > between(to, staged + capacity).size()) put_items(writer, between(staged, std::exchange(to, staged)));
    const size_t rank_size = between(rank, put_rank(rank, items, rows, i)).size();
    const Bytes state_bytes = between(state, carried.put(state, rows, i));
    to = put_varint(put_varint(to, rank_size + key.size()), state_bytes.size() + payload.size());
    to = put_rank(to, items, rows, i);
    if (most > capacity) [[unlikely]] {
      // Rows come only to splitters that look at the start of a key.
      const Bytes window = between(to - rank_size, to + key.copy(to, Splitters::window_size));
      uint32_t bucket = 0;
      splitters_.classify({&window, 1}, &bucket);
      writer.put_pieces(bucket, {between(staged, std::exchange(to, staged)), key, state_bytes, payload});
      continue;
    }
    to = carried.put(put_padded(to, key), rows, i);
    if (items.payloads) to = put_padded(to, payload);
  }
  put_items(writer, between(staged, to));
}

void ByteItems::Distributor::put_items(BucketWriter& writer, std::string_view items) const {
  RowBuffer<Bytes> batch;
  Bytes* const wholes = batch.payloads;
  uint32_t buckets[batch_size];
  for (const char *at = items.data(), *end = at + items.size(); at != end;) {
    size_t count = 0;
    for (; count < batch_size && at != end; ++count) {
      const SortItem item = sort_item_at(at);
      batch.keys[count] = item.key;
      wholes[count] = between(std::exchange(at, item.end()), item.end());
    }
    splitters_.classify({batch.keys, count}, buckets);
    for (size_t i = 0; i < count; ++i) {
      if (wholes[i].size() > writer.capacity()) {
        writer.put_pieces(buckets[i], {wholes[i]});
      } else {
        writer.put(buckets[i], wholes[i].size(), [&](char* to) { return put_padded(to, wholes[i]); });
      }
    }
  }
}

void ByteItems::MemorySort::open(Bucket& bucket, uint64_t limit) {
  const std::span offsets(memory_.as<uint64_t>(), bucket.entries);
  char* const text = memory_.data() + offsets.size_bytes();
  size_t size = 0;
  uint64_t* offset = offsets.data();
  reader_.drain(bucket, [&](std::string_view items) {
    for_each_item(items,
                  [&](const char* start, const SortItem&) { *offset++ = size + between(items.data(), start).size(); });
    size += items.copy(text + size, items.size());
  });
  sort_items({text, size}, offsets);
  text_ = text;
  offsets_ = offsets.first(limit);
}

std::optional<AnyRows> ByteItems::MemorySort::next() {
  const size_t size = std::min(batch_size, offsets_.size());
  if (size == 0) return std::nullopt;
  const ByteItems items = items_;
  const State carried = items.carried();
  for (size_t i = 0; i < size; ++i) {
    const SortItem item = sort_item_at(text_ + offsets_[i]);
    batch_.keys[i] = take_rank(item.key, items, batch_.counts[i]);
    batch_.payloads[i] = between(carried.take(item.payload.data(), batch_, i), item.end());
  }
  offsets_ = offsets_.subspan(size);
  Rows<Bytes> rows(batch_.keys, carried.columns_in(batch_, size));
  if (items.order == Order::count) rows.counts = batch_.counts;
  if (items.payloads) rows.payloads = batch_.payloads;
  return rows;
}

}  // namespace hashcut
