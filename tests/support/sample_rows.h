// Rows with every field, a naive way to merge them, and a small engine to put them through.
#pragma once

#include <hashcut/keys/key_options.h>

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "core/base/row_sink.h"
#include "core/base/state.h"
#include "core/spill/runtime.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

namespace hashcut::test {

struct SampleRow {
  std::string key;  // as Bytes
  uint64_t count = 0, position = 0, operands = 0;
  Int128 sum = 0, minimum = 0, maximum = 0;
  std::string payload;

  bool operator==(const SampleRow&) const = default;
};
using SampleRows = std::vector<SampleRow>;

// With about `keys` distinct keys, in every lane that the type has. No two rows have the same position.
SampleRows sample_rows(Random& random, KeyType type, size_t rows, uint64_t keys);
// One row for each key, in key order. The fields that `state` lacks are 0.
SampleRows merged(const SampleRows& rows, const State& state);
SampleRows in_key_order(SampleRows rows);

// Gives the rows on several workers, each key in the lane that a scan would use, and does not finish the sink.
void give(const SampleRows& rows, KeyType type, unsigned workers, RowSink& sink);

// Keeps the rows in the order in which they are given, if that has any. It takes one early batch for each turn.
class RowCollector : public RowSink {
 public:
  RowCollector(KeyType type, const State& state) : type_(type), state_(state) {}

  void take(unsigned worker, const AnyRows& batch) override;
  bool take_early(unsigned worker, const AnyRows& batch) override;
  void end_turn(unsigned worker) override;
  void finish() override { ++finishes; }

  SampleRows rows;
  int finishes = 0;

 private:
  void append(const AnyRows& batch, SampleRows& to) const;

  const KeyType type_;
  const State state_;
  std::mutex mutex_;
  std::map<unsigned, SampleRows> early_;
};

// A plan so small that a few thousand rows spill, fold and are cut again.
struct SmallEngine {
  Runtime runtime() { return {plan, monitor, pages}; }

  Plan plan{.threads = 3,
            .front_table = 16 * kibibyte,
            .output_buffer = 64 * kibibyte,
            .workspace = 256 * kibibyte,
            .page_size = 4096,
            .pool_pages = 400,
            .fan_out = 8,
            .recut_fan_out = 4};
  Resources resources;
  Monitor monitor{resources};
  Scratch folder;
  PageStore pages{plan, folder.path(), monitor};
};

}  // namespace hashcut::test
