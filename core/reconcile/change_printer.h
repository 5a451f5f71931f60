// The last stage of `diff`. It takes rows in key order, whose keys RowBuilder::add_tagged has made: for each key its
// change, then its old records, then its new ones.
#pragma once

#include "core/emit/emitter.h"

namespace hashcut {

// A bit for each thing that is true of some variant of a key. Their union tells what became of the key.
namespace change {
inline constexpr uint64_t removed = 1;  // only the first operand has it
inline constexpr uint64_t added = 2;
inline constexpr uint64_t same = 4;  // both have it equally often
inline constexpr uint64_t changed = removed | added | same;

inline uint64_t of_key(uint64_t bits) { return std::has_single_bit(bits) ? bits : changed; }
}  // namespace change

class ChangePrinter {
 public:
  // The number of the first is the change, and that of the others a position.
  enum Tag : uint8_t { key, old_record, new_record };

  ChangePrinter(Emitter& emitter, bool as_json)
      : style_(emitter.style()), output_(emitter.writer(0)), as_json_(as_json) {}

  void take(const Rows<Bytes>& rows);
  void finish();

 private:
  void begin_json(Bytes leading_part);
  void write_json(Tag tag, Bytes record);

  const ResultStyle style_;
  ResultWriter& output_;
  const bool as_json_;
  uint64_t change_ = 0;
  std::optional<Tag> last_;  // in JSON
};

}  // namespace hashcut
