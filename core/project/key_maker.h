#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "core/keys/key_bytes.h"
#include "core/parse/part_reader.h"
#include "core/project/key_batch.h"

namespace hashcut {

// Turns the selected parts of a batch of records into keys of the wanted type. One worker's.
class KeyMaker {
 public:
  // What became of the records of the last batch that have no key.
  struct Outcome {
    size_t unmatched = 0;
    size_t skipped = 0;
    size_t first_skipped = 0;
    const char* skip_cause = nullptr;
    std::optional<size_t> failed;  // the first record that ends the job
    std::string failure;
    std::vector<uint16_t> unclear;  // the skipped lines with several addresses
    std::string choices;            // what to say of the first of those
  };

  KeyMaker(const RecordFormat& format, const Plan& plan, Scratch& scratch);

  // `parts` is the first of the `columns`, which may be null if there is no other.
  void make_keys(const std::string_view* parts, const Column* columns, const Layout& layout, size_t size);
  void make_keys(std::span<const Integer> integers);
  // Where `make_keys` finds the interval of each record.
  char* room_for_intervals() { return intervals_ + key_padding; }
  // Fills the lanes of `batch` with those keys, their weights and their positions.
  void complete(const std::string_view* weights, KeyBatch& batch);

  const Outcome& outcome() const { return outcome_; }

 private:
  template <typename Key>
  struct LaneBuffer : RowBuffer<Key> {
    uint16_t records[batch_capacity];
    size_t size = 0;

    void add(Key key, size_t record) {
      this->keys[size] = key;
      records[size++] = static_cast<uint16_t>(record);
    }
    // After `keys` has been filled directly.
    void one_for_each_record(size_t count) {
      std::copy_n(all_indexes.begin(), count, records);
      size = count;
    }
  };

  struct JoinedPart {
    std::string_view text;
    bool quoted;
  };

  void begin();
  void make_texts(std::span<const std::string_view> parts, const Column* columns, bool whole);
  std::string_view join(std::span<const Column> columns, size_t record);
  void make_intervals(size_t size);
  void make_tuples(const Column* columns, size_t size);
  std::string_view make_tuple(Bytes selected, const Column* columns, size_t record);
  void make_pairs(const Column& values, size_t size);
  template <typename Remake>
  void remake_keys(size_t size, Remake remake);
  std::string_view fold_case(std::string_view text);
  void make_domains(std::span<const std::string_view> parts);
  void make_listed_domains(std::string_view line, size_t record);
  void make_integers(std::span<const std::string_view> parts);
  void add_integer(Integer integer, size_t record);
  void make_addresses(std::span<const std::string_view> parts, bool whole);
  void make_address(std::string_view text, bool whole, size_t record);
  void add_address(Address address, size_t record);
  void make_list_entry(std::string_view text, size_t record);
  void is_unclear(std::string_view line, size_t record);
  std::string_view without_colours(std::string_view text);
  Address masked(Address address) const;
  void add_range(Network range, std::string_view text, size_t record);
  template <typename Key>
  void complete(const std::string_view* weights, const KeyBatch& batch, LaneBuffer<Key>& buffer, Lane<Key>& lane);
  template <typename Key>
  void weigh(const std::string_view* weights, LaneBuffer<Key>& buffer);
  bool read_weight(std::string_view text, size_t record, Int128& amount, uint64_t& count);
  char* typed_key_room() { return typed_keys_ + texts_.size * longest_typed_key; }

  void lacks_key(std::string_view part, size_t record, const char* cause = nullptr);
  void skip(size_t record, const char* cause);
  void is_invalid(size_t record, const char* cause, const std::string& message);
  void fail(size_t record, const std::string& message);

  const RecordFormat& format_;
  const Plan& plan_;
  Scratch& scratch_;
  std::vector<JoinedPart> joined_;
  LaneBuffer<Number> numbers_;
  LaneBuffer<WideNumber> wide_numbers_;
  LaneBuffer<Bytes> texts_;
  const Bytes* unchanged_texts_ = nullptr;  // the parts are the keys, and were not copied
  uint16_t keyless_[batch_capacity];
  size_t keyless_count_ = 0;
  char typed_keys_[batch_capacity * longest_typed_key + key_padding];
  char intervals_[batch_capacity * interval_size + 2 * key_padding];
  std::vector<ListEntry> ranges_;
  const Layout* layout_ = nullptr;
  Outcome outcome_;
};

// Why a record is Gap::broken.
const char* misfit_cause(const Layout& layout);

}  // namespace hashcut
