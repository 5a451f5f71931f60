// Opening a source, and reading it as a stream.
#include "core/read/source.h"

#include <fmt/format.h>

#include <cstring>

#include "core/read/long_record.h"

namespace hashcut {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr size_t first_read = 4096;

ByteStream::Options stream_options(const InputFile& input, const RecordFormat& format, const Plan& plan) {
  const bool binary = format.binary_width() != 0;
  return {.codec = binary ? std::optional(codec_by_name(input.path)) : std::nullopt,
          .heed_utf16_mark = !binary && !format.records.raw,
          .encoding = format.records.encoding,
          .codec_memory = plan.codec_memory};
}

}  // namespace

Source::Source(const InputFile& input, size_t file_number, const RecordFormat& format, const Plan& plan, ScanMode mode)
    : input_(input), format_(format), plan_(plan), mode_(mode), file_(input.open()), carry_(plan.chunk) {
  input.verify(file_);
  stream_ = std::make_unique<ByteStream>(file_, stream_options(input, format, plan));
  read_header();
  choose_share(file_number);
}

// Reads until `decide(head, complete)` has an answer.
template <typename Decide>
auto Source::decide_from_head(Decide decide) {
  for (;;) {
    if (auto answer = decide(carry(), ended_ || carried_ == header_limit)) return *std::move(answer);
    carried_ += read(carry_.data() + carried_, std::min(std::max(carried_, first_read), header_limit - carried_));
  }
}

void Source::skip(size_t size) {
  next_ = {next_.offset + size, next_.line + count_bytes(carry().substr(0, size), format_.terminator)};
  std::memmove(carry_.data(), carry_.data() + size, carried_ -= size);
}

void Source::read_header() {
  const bool tidy = !format_.records.raw && format_.binary_width() == 0;
  const bool marked = tidy && decide_from_head([](std::string_view head, bool complete) -> std::optional<bool> {
                        if (head.size() < byte_order_mark.size() && byte_order_mark.starts_with(head) && !complete)
                          return std::nullopt;
                        return head.starts_with(byte_order_mark);
                      });
  if (marked) skip(byte_order_mark.size());
  // Rotation can leave a hole in front of a header.
  if (tidy && (format_.named_columns || format_.records.header) && format_.terminator == '\n') {
    decide_from_head([&](std::string_view head, bool /*complete*/) {
      skip(std::min(head.find_first_not_of('\0'), head.size()));
      return carried_ > 0 || ended_ ? std::optional(true) : std::nullopt;
    });
  }

  if (tidy && format_.terminator == '\n' && decide_from_head(has_bare_cr_line_ends)) {
    throw Error(fmt::format(
        "the lines of {} end in a bare CR, as on old Macs; convert them with `tr '\\r' '\\n'`, or use --raw",
        input_.name()));
  }

  if (format_.looks_inside_records() && format_.terminator == '\n' && decide_from_head(is_w3c_log)) {
    layout_ = std::make_shared<Layout>(w3c_layout({}, format_));
    return;
  }
  Header header = decide_from_head([&](std::string_view head, bool complete) {
    try {
      return find_header(head, complete, format_);
    } catch (RecordError& error) {
      error.place.offset += next_.offset;
      throw;
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", input_.name(), error.what()));
    }
  });
  layout_ = std::make_shared<Layout>(std::move(header.layout));
  const std::string_view text = carry().substr(0, header.size);
  if (mode_.whole_records && text.find_first_not_of(std::string_view("\r\n\0", 3)) != std::string_view::npos) {
    columns_ = std::move(header.columns);
    header_text_.append(marked ? byte_order_mark : "").append(text);
    if (!text.ends_with(format_.terminator)) header_text_ += format_.terminator;
  }
  skip(header.size);
}

void Source::choose_share(size_t file_number) {
  const Slice slice = format_.records.slice.value_or(Slice{});
  const bool in_ranges = input_.plain && !layout_->w3c && !format_.csv && format_.binary_width() == 0;
  if (in_ranges) {
    const auto cut = [&](unsigned shares) {
      return first_record_ +
             static_cast<uint64_t>(__extension__ static_cast<unsigned __int128>(input_.size - first_record_) * shares /
                                   slice.count);
    };
    first_record_ = next_.offset;
    next_ = {cut(slice.index - 1), 0};
    end_ = cut(slice.index);
  } else if (file_number % slice.count == slice.index - 1) {
    return;
  }
  stream_.reset();
  carry_ = {};
}

void Source::drop_decoder_if_exhausted() {
  if (is_stream() && is_exhausted()) stream_.reset();
}

size_t Source::read(char* data, size_t size) {
  if (input_.plain) size = std::min<uint64_t>(size, input_.size - read_);
  const size_t count = ended_ || size == 0 ? 0 : stream_->read(data, size);
  read_ += count;
  if (count > 0 || std::exchange(ended_, true)) return count;
  if (input_.plain && read_ < input_.size) throw input_.changed();
  input_.verify(file_);
  return 0;
}

size_t Source::fill(char* data, size_t size) {
  size_t filled = 0;
  while (filled < size && !ended_) filled += read(data + filled, size - filled);
  return filled;
}

// How much of `text` can be a chunk.
size_t Source::whole_records(std::string_view text) const {
  if (const size_t width = format_.binary_width(); width != 0) return text.size() - text.size() % width;
  if (RecordEnds walk = layout_->record_ends(format_.terminator); walk.csv_separator) {
    uint32_t ends[batch_capacity];
    size_t size = 0;
    while (const size_t count = walk.next(text, ends)) size = ends[count - 1] + 1;
    return size;
  }
  // A chunk has one layout, so a new one starts the next.
  for (size_t at = 0; layout_->w3c && (at = text.find('#', at + 1)) != std::string_view::npos;) {
    if (text[at - 1] == '\n' && text.substr(at).starts_with(w3c_directive)) return at;
  }
  const void* last = memrchr(text.data(), format_.terminator, text.size());
  return last == nullptr ? 0 : static_cast<size_t>(static_cast<const char*>(last) - text.data()) + 1;
}

Chunk Source::read_stream(char* buffer, Scratch& scratch) {
  size_t size = carry().copy(buffer, carried_);
  const bool eager = mode_.eager && !input_.regular;
  while (size < plan_.chunk && !ended_ && !(eager && whole_records({buffer, size}) > 0)) {
    size += read(buffer + size, plan_.chunk - size);
  }
  const std::string_view text(buffer, size);
  if (const size_t whole = whole_records(text); whole > 0 || size == 0) {
    return hand_out(text.substr(0, whole), text.substr(whole), whole);
  }
  if (format_.binary_width() != 0) {
    throw Error(fmt::format("{} ends in the middle of an integer of {} bytes; check the type that --binary names",
                            input_.name(), format_.binary_width()));
  }
  if (ended_) {
    buffer[size] = format_.terminator;
    if (whole_records({buffer, size + 1}) == 0) throw unclosed_quote(next_);
    return hand_out({buffer, size + 1}, {}, size);
  }
  const LongRecord record = read_long_record(text, next_, *layout_, format_, plan_, scratch,
                                             [&](char* data, size_t wanted) { return fill(data, wanted); });
  return hand_out(record.text, record.beyond, record.stored_size);
}

Chunk Source::hand_out(std::string_view text, std::string_view beyond, uint64_t stored_size) {
  carried_ = beyond.copy(carry_.data(), beyond.size());
  if (layout_->w3c && text.starts_with(w3c_directive)) {
    try {
      layout_ = std::make_shared<Layout>(w3c_layout(text, format_));
    } catch (const Error& error) {
      throw RecordError{next_, error.what()};
    }
  }
  Chunk chunk{text, next_, layout_};
  next_ = {next_.offset + stored_size, next_.line + count_bytes(text, format_.terminator)};
  return chunk;
}

}  // namespace hashcut
