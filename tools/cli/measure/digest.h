#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

struct XXH3_state_s;

namespace hashcut::cli {

// A hash of a job's output, however that is cut into pieces.
class Digest {
 public:
  // With a terminator, the order of the records that it ends does not matter.
  explicit Digest(std::optional<char> terminator);

  void add(std::string_view piece);
  uint64_t value() const;
  // Only with a terminator, which the last record may lack.
  uint64_t records() const { return records_ + (is_in_record_ ? 1 : 0); }

 private:
  std::optional<char> terminator_;
  std::shared_ptr<XXH3_state_s> unfinished_;
  uint64_t sum_of_records_ = 0;
  uint64_t records_ = 0;
  bool is_in_record_ = false;
};

}  // namespace hashcut::cli
