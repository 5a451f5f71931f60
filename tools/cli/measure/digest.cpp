#include "tools/cli/measure/digest.h"

#include <xxhash.h>

#include <new>
#include <utility>

namespace hashcut::cli {

Digest::Digest(std::optional<char> terminator)
    : terminator_(terminator), unfinished_(XXH3_createState(), XXH3_freeState) {
  if (!unfinished_) throw std::bad_alloc();
  XXH3_64bits_reset(unfinished_.get());
}

void Digest::add(std::string_view piece) {
  const auto find_end = [&] { return terminator_ ? piece.find(*terminator_) : piece.npos; };
  for (size_t end = 0; (end = find_end()) != piece.npos; piece.remove_prefix(end + 1)) {
    ++records_;
    if (!std::exchange(is_in_record_, false)) {
      sum_of_records_ += XXH3_64bits(piece.data(), end);
      continue;
    }
    XXH3_64bits_update(unfinished_.get(), piece.data(), end);
    sum_of_records_ += XXH3_64bits_digest(unfinished_.get());
    XXH3_64bits_reset(unfinished_.get());
  }
  XXH3_64bits_update(unfinished_.get(), piece.data(), piece.size());
  is_in_record_ |= !piece.empty();
}

uint64_t Digest::value() const { return sum_of_records_ + (is_in_record_ ? XXH3_64bits_digest(unfinished_.get()) : 0); }

}  // namespace hashcut::cli
