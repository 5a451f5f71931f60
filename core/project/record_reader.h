// Turns chunks into batches of keys, with one pass over the batch for each step that the options ask for: frame, match,
// select parts, test conditions, make keys.
#pragma once

#include <memory>
#include <vector>

#include "core/parse/framer.h"
#include "core/parse/pattern.h"
#include "core/project/key_maker.h"
#include "core/project/tally.h"

namespace hashcut {

// One worker's.
class RecordReader {
 public:
  RecordReader(const RecordFormat& format, const Plan& plan, Extras extras, Scratch& scratch);

  // `position` is that of the chunk within the operand. `header` comes with the first batch. Both views must last
  // until the chunk has been read.
  void begin(const Chunk& chunk, size_t file, uint64_t position, std::string_view header);
  // Null at the end of the chunk. Throws RecordError and TooLong; after NotYet it may be called again.
  const KeyBatch* next();

  const Tally& tally() const { return tally_; }

 private:
  void unpack();
  void make_keys();
  void read_parts(std::span<const std::string_view> subjects);
  void split_counts();
  std::string_view key_printed_as(std::string_view text);
  bool meets_conditions(size_t record) const;
  template <typename Keep>
  void rule_out(size_t columns, Keep keep);
  void give_endings();
  void settle();
  void take_census();

  const RecordFormat& format_;
  const Plan& plan_;
  const Extras extras_;
  Scratch& scratch_;
  Framer framer_;
  KeyMaker maker_;
  std::vector<Pattern> matches_, excludes_;
  std::unique_ptr<PartReader> groups_, fields_, json_;
  Tally tally_;

  const Chunk* chunk_ = nullptr;
  size_t file_ = 0;
  uint64_t position_ = 0;
  std::string_view header_;
  bool is_framed_ = false;  // `records_` has not become a batch yet
  RecordBatch records_;
  KeyBatch batch_;
  uint64_t positions_[batch_capacity];
  Column ended_;                 // copies of the records that have no ending of their own
  std::vector<Column> columns_;  // the parts; then, for counted records, the count and the key
};

}  // namespace hashcut
