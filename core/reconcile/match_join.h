// `filter --show-match` with lists whose records do not fit in memory.
//
//     entries of the lists -.
//                            >-- sort by key --> matches -.
//     keys of the input ----'                              >-- sort by position --> output
//                                      records that match -'
//
// An entry sorts in front of the keys that ask for it, and a match in front of its record, so one text at a time is
// in hand. The ranges are in memory, and give the id of an entry, which then serves as its key.
#pragma once

#include "core/emit/result_writer.h"
#include "core/reconcile/lists.h"
#include "core/sort/row_builder.h"
#include "core/sort/sorter.h"

namespace hashcut {

// It needs at least two Needs::hashed_lanes.
class MatchJoin {
 public:
  MatchJoin(const Runtime& runtime, std::span<Scanner* const> lists, const NetworkList& ranges, Scanner& input);

  // Reads the lists again, and the input, and may use `memory` meanwhile. `close` follows the last share.
  void join_share(Shares& shares, uint64_t memory);
  void close();

  // Of the records that have a match.
  PositionSet& positions() { return *positions_; }
  // For a second scan in order, which gives those of them whose answer is true.
  void begin_chunk(unsigned worker, uint64_t from) { next_positions_[worker] = from; }
  void add_records(unsigned worker, const KeyBatch& batch, std::span<const uint8_t> answers);
  void add_header(unsigned worker, std::string text);
  void print(ResultWriter& output);

 private:
  void find_matches(Sorter<ByteItems>& by_key, RowSink& matched);

  const Runtime runtime_;
  const std::span<Scanner* const> lists_;
  const NetworkList& ranges_;
  Scanner& input_;
  const uint64_t seed_;
  Sorter<ByteItems> by_position_;
  std::optional<PositionSet> positions_;
  std::vector<uint64_t> next_positions_;  // for each worker, where a header would stand
  uint64_t headers_ = 0;
};

}  // namespace hashcut
