// Turns chunks into batches of keys, with one pass over the batch for each step that the options ask for: frame, match,
// select parts, test conditions, make keys.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/parse/framer.h"
#include "core/parse/pattern.h"
#include "core/project/condition.h"
#include "core/project/key_maker.h"
#include "core/project/record_times.h"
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

  // In a batch, instead of `next`: takes lines that have been framed, and parts that have been found, for all jobs.
  const KeyBatch& read(const RecordBatch& lines, const Column* parts);

  const Tally& tally() const { return tally_; }

 private:
  void unpack();
  void make_keys();
  void read_parts(std::span<const std::string_view> subjects);
  void split_counts();
  std::string_view key_printed_as(std::string_view text);
  PartReader* reader_by_name(Layout::Kind kind);
  void sift();
  void drop_misfits(uint8_t* passes);
  void keep_window(uint8_t* passes);
  void keep_matching(uint8_t* passes);
  void reject(size_t record, const char* cause, uint8_t* passes);
  void note(std::optional<Remark>& first, size_t record, const std::function<std::string()>& text);
  void keep_only(const uint8_t* passes, size_t columns);
  void give_endings();
  void settle();
  void take_census();
  void look_for_counts();

  const RecordFormat& format_;
  const Plan& plan_;
  const Extras extras_;
  Scratch& scratch_;
  Framer framer_;
  KeyMaker maker_;
  std::vector<Pattern> matches_, excludes_;
  std::unique_ptr<PartReader> groups_, fields_;
  std::map<Layout::Kind, std::unique_ptr<PartReader>> by_name_;
  std::vector<ConditionCheck> conditions_;
  std::optional<RecordTimes> times_;
  Tally tally_;

  const Chunk* chunk_ = nullptr;
  size_t file_ = 0;
  uint64_t position_ = 0;
  std::string_view header_;
  bool is_framed_ = false;  // `records_` has not become a batch yet
  RecordBatch records_;
  KeyBatch batch_;
  uint64_t positions_[batch_capacity];
  std::optional<RecordError> rejected_;  // under --invalid fail; an earlier record may yet have another error
  int64_t instants_[batch_capacity];
  Column ended_;                 // copies of the records that have no ending of their own
  std::vector<Column> columns_;  // the parts; then, for counted records, the count and the key
};

}  // namespace hashcut
