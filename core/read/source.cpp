#include "core/read/source.h"

#include "core/base/text.h"

namespace hashcut {

Source::Source(const InputFile& input, size_t file_number, const RecordFormat& format, const Plan& plan,
               const Options& options)
    : input_(input),
      is_own_share_(!format.records.slice ||
                    file_number % format.records.slice->count + 1 == format.records.slice->index),
      checks_starts_(options.checks_starts),
      file_(input.open()),
      context_{format, plan, Buffer(plan.chunk), {}, options.is_streamed} {
  input.verify(file_);
  // Waiting a little fills the chunks of a writer that is only just slower than the job.
  context_.is_quiet = [this, patience = std::chrono::milliseconds(options.is_streamed ? 0 : 20)] {
    return !input_.regular && !file_.has_input(patience);
  };
  ByteStream::Options reading = input.reading(format);
  reading.codec_memory = plan.codec_memory;
  reading.temp = options.temp;
  if (!input.regular) {
    reading.copy = input.copy.get();
    reading.on_silence = options.on_silence;
  }
  if (is_own_share_ || input.plain) bytes_.emplace(file_, std::move(reading));
}

bool Source::suits_ranges() const {
  const RecordFormat& format = context_.format;
  const Layout& layout = *text_->layout();
  if (!input_.plain || !text_->is_verbatim() || layout.kind == Layout::Kind::w3c || format.binary_width() != 0)
    return false;
  if (format.records.slice) return !layout.has_quotes();
  const bool is_csv = layout.syntax.kind == FieldSyntax::Kind::csv;
  return input_.size > context_.plan.chunk && (!layout.has_quotes() || (is_csv && checks_starts_));
}

bool Source::open_next_text() {
  text_.reset();
  if (!bytes_) return false;
  if (!bytes_->next()) {
    input_.verify(file_);
    if (input_.plain && bytes_->consumed() < input_.size) throw input_.changed();
    return false;
  }
  const auto member = std::make_shared<const std::string>(printable(bytes_->member()));
  first_.text_name = input_.name() + *member;
  const auto read = [this](char* data, size_t size) { return bytes_->read(data, size); };
  context_.modified = bytes_->modified().value_or(input_.modified);
  text_.emplace(read, first_.text_name, Place{offset_, 1, member}, context_);
  first_.header = text_->header_text();
  first_.columns = text_->columns();
  offset_ = text_->place().offset;
  if (suits_ranges()) {
    ranges_ = std::make_shared<FileRanges>(input_, std::move(file_), offset_, text_->layout(), context_.format,
                                           context_.plan);
  } else if (is_own_share_) {
    return true;
  }
  first_.range = {.begin = offset_, .end = offset_, .chunk = {.layout = text_->layout()}};
  text_.reset();
  bytes_.reset();
  return true;
}

bool Source::next(Piece& piece, char* buffer, Scratch& scratch) {
  if (!ranges_ && (!text_ || text_->is_exhausted()) && !open_next_text()) return false;
  if (text_) {
    Chunk chunk = text_->next(buffer, scratch);
    piece = std::exchange(first_, {});
    piece.range = {offset_, std::min(text_->place().offset, offset_ + context_.plan.chunk)};
    piece.range.chunk = std::move(chunk);
    piece.stored_bytes = bytes_->consumed() - std::exchange(stored_offset_, bytes_->consumed());
    offset_ = text_->place().offset;
  } else if (ranges_ && !ranges_->is_exhausted()) {
    piece = std::exchange(first_, {});
    piece.range = ranges_->claim();
    piece.ranges = ranges_;
    piece.stored_bytes = piece.range.end - piece.range.begin;
    offset_ = piece.range.end;
  } else {
    // A share with no records of this file still has its header.
    if (first_.header.empty()) return false;
    piece = std::exchange(first_, {});
  }
  return true;
}

}  // namespace hashcut
