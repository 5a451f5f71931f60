#include "core/filter_file/filter_writer.h"

namespace hashcut {

FilterWriter::FilterWriter(const std::string& path, const FilterHeader& header)
    : output_(path), missing_(header.shape.bytes()), checksum_(header.encode()) {
  if (output_.is_terminal()) throw Error("a filter is not written to a terminal; give -o a file");
  output_.write(header.encode());
}

void FilterWriter::append(std::span<const char> piece) {
  if (piece.size() > missing_) throw usage_error("the filter's body is longer than its shape");
  missing_ -= piece.size();
  checksum_.add({piece.data(), piece.size()});
  output_.write({piece.data(), piece.size()});
}

void FilterWriter::flush() {
  if (flushed_) return;
  if (missing_ != 0) throw usage_error("the filter's body is shorter than its shape");
  output_.write(checksum_.bytes());
  output_.flush();
  flushed_ = true;
}

void FilterWriter::commit() {
  flush();
  output_.commit();
}

}  // namespace hashcut
