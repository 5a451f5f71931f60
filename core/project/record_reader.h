#pragma once

#include <memory>
#include <vector>

#include "core/parse/pattern.h"
#include "core/project/key_maker.h"

namespace hashcut {

struct Tally {
  uint64_t records = 0;
  uint64_t ruled_out = 0;  // by --match, --exclude or --where
  uint64_t unmatched = 0;  // by --regex
  uint64_t skipped = 0;
  double total_count = 0;

  size_t first_skip_file = 0;
  Place first_skip;
  const char* first_skip_cause = nullptr;

  void add(const Tally& other);
};

// Turns chunks into batches of keys, one pass over the batch for each step that the options ask for:
// frame, tidy, match, select parts, test conditions, make keys. One worker's.
class RecordReader {
 public:
  RecordReader(const RecordFormat& format, const Plan& plan, ScanMode mode, Scratch& scratch);

  // `position` is that of the chunk within the operand. Throws RecordError and TooLong.
  void read(const Chunk& chunk, size_t file, uint64_t position, const std::function<void(const KeyBatch&)>& take);

  const Tally& tally() const { return tally_; }

 private:
  size_t frame(const Chunk& chunk, size_t count, bool all_tidy, size_t& start);
  void unpack(const Chunk& chunk, size_t& start);
  void make_keys(const Layout& layout);
  void split_counts();
  bool meets_conditions(size_t record) const;
  template <typename Keep>
  void rule_out(size_t columns, Keep keep);
  void settle(const Chunk& chunk, size_t file);

  const RecordFormat& format_;
  const ScanMode mode_;
  Scratch& scratch_;
  KeyMaker maker_;
  std::vector<Pattern> matches_, excludes_;
  std::vector<std::unique_ptr<PartReader>> readers_;
  Tally tally_;

  KeyBatch batch_;
  uint32_t ends_[batch_capacity];
  uint32_t starts_[batch_capacity];
  uint64_t positions_[batch_capacity];
  Column bodies_;
  std::vector<Column> columns_;  // the parts; then, for counted records, the count and the key
};

}  // namespace hashcut
