#include "core/sort/byte_items.h"

#include "core/keys/key_bytes.h"
#include "core/sort/memory_sort.h"

namespace hashcut {
namespace {

// Most counts are small, and take one byte. Its lowest eight values say how many bytes follow instead.
constexpr uint64_t largest_short_count = 255 - 8;
constexpr size_t longest_rank = 1 + sizeof(Int128);

// The first byte holds the sign and how many bytes follow.
constexpr unsigned rank_of_zero = sizeof(Int128);

char* put_amount_rank(char* to, Int128 amount) {
  const auto size = static_cast<Uint128>(amount < 0 ? -amount : amount);
  const auto high = static_cast<uint64_t>(size >> 64);
  const unsigned width = high != 0 ? 8 + bytes_to_hold(high) : bytes_to_hold(static_cast<uint64_t>(size));
  const Uint128 bits = amount < 0 ? size : ~size;
  *to++ = static_cast<char>(amount < 0 ? rank_of_zero + width : rank_of_zero - width);
  if (width > 8) to = put_big_endian(to, static_cast<uint64_t>(bits >> 64), width - 8);
  return put_big_endian(to, static_cast<uint64_t>(bits), std::min(width, 8U));
}

// Returns its size.
size_t take_amount_rank(Bytes rank, Int128& amount) {
  const auto lead = static_cast<uint8_t>(rank[0]);
  const bool negative = lead > rank_of_zero;
  const unsigned width = negative ? lead - rank_of_zero : rank_of_zero - lead;
  const Uint128 bits = Uint128{load_big_endian(rank.data() + 1)} << 64 | load_big_endian(rank.data() + 9);
  const auto size = static_cast<Int128>((negative ? bits : ~bits) >> (128 - 8 * width));
  amount = negative ? -size : size;
  return 1 + width;
}

char* put_rank(char* to, const ByteItems& items, const Columns& rows, size_t i) {
  if (items.order == Order::key) return to;
  if (items.order == Order::input) return put_big_endian(to, rows.positions[i], items.state.position_width);
  if (items.ranks_amounts()) return put_amount_rank(to, rows.sums[i]);
  const uint64_t count = rows.count(i);
  const unsigned width = bytes_to_hold(count);
  *to = static_cast<char>(count <= largest_short_count ? 255 - count : 8 - width);
  return count <= largest_short_count ? to + 1 : put_big_endian(to + 1, ~count, width);
}

// Returns the key behind the rank.
Bytes take_rank(Bytes key, const ByteItems& items, uint64_t& count, Int128& amount) {
  size_t size = items.order == Order::input ? items.state.position_width : 0;
  if (items.ranks_amounts()) {
    size = take_amount_rank(key, amount);
  } else if (items.order == Order::count) {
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
  char staged[capacity + key_padding], rank[longest_rank + key_padding], state[State::most_bytes + key_padding];
  char* to = staged;
  for (size_t i = 0; i < rows.size; ++i) {
    const Bytes key = rows.keys[i], payload = items.payloads ? rows.payloads[i] : Bytes();
    const size_t most = longest_rest + key.size() + payload.size();
    if (most > between(to, staged + capacity).size()) put_items(writer, between(staged, std::exchange(to, staged)));
    const size_t rank_size = between(rank, put_rank(rank, items, rows, i)).size();
    const Bytes state_bytes = between(state, carried.put(state, rows, i));
    to = put_varint(put_varint(to, rank_size + key.size()), state_bytes.size() + payload.size());
    const Bytes lead = key.substr(0, items.leading_size(key)), rest = key.substr(lead.size());
    if (most > capacity) [[unlikely]] {
      // Rows come only to splitters that look at the start of a key.
      char* end = to;
      for (const Bytes piece : {lead, Bytes(rank, rank_size), rest}) end += piece.copy(end, Splitters::window_size);
      const Bytes window = between(to, std::min(end, to + Splitters::window_size + longest_rank));
      uint32_t bucket = 0;
      splitters_.classify({&window, 1}, &bucket);
      writer.put_pieces(bucket, {between(staged, std::exchange(to, staged)), lead, Bytes(rank, rank_size), rest,
                                 state_bytes, payload});
      continue;
    }
    if (!lead.empty()) to = put_padded(to, lead);
    to = carried.put(put_padded(put_rank(to, items, rows, i), rest), rows, i);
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
    const size_t lead = items.leading_size(item.key);
    const Bytes rest = take_rank(item.key.substr(lead), items, batch_.counts[i], batch_.sums[i]);
    // The leading parts move up over the rank.
    char* const start = text_ + (rest.data() - text_) - lead;
    if (lead > 0) std::memmove(start, item.key.data(), lead);
    batch_.keys[i] = {start, lead + rest.size()};
    batch_.payloads[i] = between(carried.take(item.payload.data(), batch_, i), item.end());
  }
  offsets_ = offsets_.subspan(size);
  Rows<Bytes> rows(batch_.keys, carried.columns_in(batch_, size));
  if (items.ranks_amounts()) rows.sums = batch_.sums;
  if (items.order == Order::count && !items.ranks_amounts()) rows.counts = batch_.counts;
  if (items.payloads) rows.payloads = batch_.payloads;
  return rows;
}

}  // namespace hashcut
