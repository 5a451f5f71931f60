// The records that a second scan is to pick, by where they start. Positions are cut by range like any other numbers,
// and come back through a bitset that moves along the input, so input order costs no sort.
#pragma once

#include <hashcut/sets/bitset.h>

#include <deque>
#include <optional>

#include "core/base/per_worker.h"
#include "core/base/row_sink.h"
#include "core/group/range_cutter.h"

namespace hashcut {

class PositionSet : public RowSink {
 public:
  // For an operand of that many bytes.
  PositionSet(const Runtime& runtime, uint64_t bytes);

  void take(unsigned worker, const AnyRows& rows) override {
    levels_[0].ranges.add(worker, {columns_of(rows).positions, columns_of(rows).size});
  }
  // When all has been taken.
  void close() { levels_[0].ranges.close(); }

  // For each chunk of one scan in order, with the arguments of OrderedConsumer::begin_chunk.
  void begin_chunk(unsigned worker, uint64_t from, uint64_t to);
  // For positions in the worker's chunk.
  void contains(unsigned worker, std::span<const uint64_t> positions, uint8_t* answers);

 private:
  // A range that is wider than the window is cut into narrower ones when the scan reaches it.
  struct Level {
    Level(const Runtime& runtime, uint64_t first, uint64_t size, size_t fan_out);
    uint64_t begin, end;
    RangeCutter ranges;
  };
  struct ChunkBits {
    explicit ChunkBits(uint64_t size) : bits(size) {}
    Bitset bits;
    uint64_t first = 0;
  };

  void load_window(unsigned worker, uint64_t first);

  const Runtime runtime_;
  std::deque<Level> levels_;
  BucketReader reader_;
  Bitset window_;
  std::optional<uint64_t> window_first_;
  PerWorker<ChunkBits> chunks_;
};

}  // namespace hashcut
