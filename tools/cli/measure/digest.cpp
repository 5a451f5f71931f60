#include "tools/cli/measure/digest.h"

#include <xxhash.h>

#include <new>

namespace hashcut::cli {

Digest::Digest(std::optional<char> terminator)
    : terminator_(terminator), unfinished_(XXH3_createState(), XXH3_freeState) {
  if (!unfinished_) throw std::bad_alloc();
  XXH3_64bits_reset(unfinished_.get());
}

void Digest::add(std::string_view piece) {
  if (size_t end = terminator_ ? piece.find(*terminator_) : piece.npos; terminator_ && end != piece.npos) {
    XXH3_64bits_update(unfinished_.get(), piece.data(), end);
    sum_of_records_ += XXH3_64bits_digest(unfinished_.get());
    XXH3_64bits_reset(unfinished_.get());
    for (piece.remove_prefix(end + 1); (end = piece.find(*terminator_)) != piece.npos; piece.remove_prefix(end + 1)) {
      sum_of_records_ += XXH3_64bits(piece.data(), end);
    }
  }
  XXH3_64bits_update(unfinished_.get(), piece.data(), piece.size());
}

uint64_t Digest::value() const { return sum_of_records_ + XXH3_64bits_digest(unfinished_.get()); }

}  // namespace hashcut::cli
