// Gathers rows whose keys are put together from several pieces into batches. One worker's, on its stack.
#pragma once

#include <hashcut/memory/buffer.h>

#include <functional>
#include <utility>

#include "core/keys/parts.h"
#include "core/keys/tuple_key.h"

namespace hashcut {

class RowBuilder {
 public:
  using Give = std::function<void(const Rows<Bytes>&)>;
  static constexpr Bytes no_payload = gap_part(Gap::empty);

  explicit RowBuilder(Give give) : give_(std::move(give)) {}

  // Calls `write(to)`, which writes a key of at most `most` bytes to padded memory and returns its end. The payload
  // must last until the next flush.
  template <typename Write>
  void add(size_t most, Write write, Bytes payload = no_payload) {
    if (size_ == batch_size || most > capacity - used_) [[unlikely]] {
      flush();
      if (most > capacity) {
        const Buffer room(most);
        const Bytes key = between(room.data(), write(room.data()));
        return give_({&key, {.size = 1, .payloads = &payload}});
      }
    }
    char* const start = text_ + key_padding + used_;
    keys_[size_] = between(start, write(start));
    used_ += keys_[size_].size();
    payloads_[size_++] = payload;
  }

  // The rows sort by `key`, then by `tag`, then by `number`; see TaggedKey.
  void add_tagged(Bytes key, uint8_t tag, uint64_t number, Bytes payload = no_payload) {
    const auto write = [&](char* to) { return put_tag(put_leading_part(to, key, KeyType::text), tag, number); };
    add(longest_leading_part(key) + tag_size, write, payload);
  }

  void flush() {
    used_ = 0;
    if (size_ > 0) give_({keys_, {.size = std::exchange(size_, 0), .payloads = payloads_}});
  }

  static constexpr size_t tag_size = 9;
  static char* put_tag(char* to, uint8_t tag, uint64_t number) {
    *to = static_cast<char>(tag);
    return put_big_endian(to + 1, number, 8);
  }

 private:
  static constexpr size_t capacity = 24 * 1024;

  const Give give_;
  size_t size_ = 0, used_ = 0;
  union {
    Bytes keys_[batch_size];  // not initialised
  };
  union {
    Bytes payloads_[batch_size];
  };
  char text_[capacity + 2 * key_padding];
};

// A key that ends in what RowBuilder::put_tag has written.
struct TaggedKey {
  explicit TaggedKey(Bytes key)
      : front(key.substr(0, key.size() - RowBuilder::tag_size)),
        tag(static_cast<uint8_t>(key[front.size()])),
        number(load_big_endian(key.data() + front.size() + 1)) {}

  Bytes front;
  uint8_t tag;
  uint64_t number;
};

}  // namespace hashcut
