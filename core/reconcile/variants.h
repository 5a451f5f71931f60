// A variant is a key together with one spelling (see spelling.h) of its records. Its Bytes are one-to-one, and begin
// with the key in the form of its lane:
//
//     | lane, and whether the spelling is just the key | key | spelling |
#pragma once

#include "core/base/per_worker.h"
#include "core/project/key_batch.h"
#include "core/reconcile/spelling.h"
#include "core/sort/row_builder.h"
#include "core/spill/runtime.h"

namespace hashcut {

// Calls `visit(lane)` for each lane that has keys, and then with an empty key for each record that has none.
template <typename Visit>
void for_each_lane_and_keyless(const KeyBatch& batch, Visit visit) {
  batch.for_each_lane([&](const auto& lane) {
    if (lane.size > 0) visit(lane);
  });
  if (batch.keyless.empty()) return;
  RowBuffer<Bytes> room;
  std::fill_n(room.keys, batch.keyless.size(), gap_part(Gap::empty));
  visit(Lane<Bytes>{{room.keys, {batch.keyless.size()}}, batch.keyless.data()});
}

class Variants {
 public:
  Variants(const Plan& plan, KeyType type, Comparison& comparison);

  // Calls `add(record, most, write)` for each record that is `wanted`, with the arguments of RowBuilder::add.
  template <typename Wanted, typename Add>
  void for_each(unsigned worker, const KeyBatch& batch, Wanted wanted, Add add) {
    Spelling& spelling = spellings_.get(worker, comparison_);
    spelling.begin(*batch.layout, {batch.bodies, batch.size});
    for_each_lane_and_keyless(batch, [&](const auto& lane) {
      for (size_t i = 0; i < lane.size; ++i) {
        const size_t record = lane.records[i];
        if (!wanted(record)) continue;
        const Bytes body = batch.bodies[record];
        add(record, most_bytes(lane.keys[i]) + spelling.most_bytes(body),
            [&](char* to) { return checked(to, put(to, lane.keys[i], spelling, body), body); });
      }
    });
  }

  // Gives the keys of the variants in their lanes, each with its operands if they have those.
  void give_keys(unsigned worker, const Rows<Bytes>& variants, RowSink& sink) const;
  // As Bytes that sort by value. `room` holds a typed key.
  Bytes key_of(Bytes variant, char* room) const;

 private:
  enum Tag : uint8_t { number, wide_number, text, text_alone };
  static constexpr unsigned tag_bits = 2;
  static constexpr size_t number_size = 5;

  static size_t most_bytes(Uint128 /*key*/) { return 1 + sizeof(WideNumber); }
  static size_t most_bytes(Bytes key) { return 1 + longest_varint + key.size(); }

  static char* put(char* to, Number key, Spelling& spelling, Bytes record) {
    store(to, key << tag_bits | number);
    return spelling.put(to + number_size, record);
  }
  char* put(char* to, WideNumber key, Spelling& spelling, Bytes record) const {
    *to = wide_number;
    store(to + 1, key);
    return spelling.put(to + 1 + wide_size_, record);
  }
  static char* put(char* to, Bytes key, Spelling& spelling, Bytes record) {
    char* const start = put_padded(put_varint(to + 1, key.size()), key);
    char* const end = spelling.put(start, record);
    const bool is_key = between(start, end) == key;
    *to = is_key ? text_alone : text;
    return is_key ? start : end;
  }

  char* checked(const char* start, char* end, Bytes record) const {
    if (between(start, end).size() > longest_) [[unlikely]]
      refuse(record, between(start, end).size());
    return end;
  }
  [[noreturn]] void refuse(Bytes record, size_t size) const;

  template <typename Visit>
  void with_key(Bytes variant, Visit visit) const;

  const Plan& plan_;
  const KeyType type_;
  const size_t wide_size_, longest_;
  Comparison& comparison_;
  PerWorker<Spelling> spellings_;
};

}  // namespace hashcut
