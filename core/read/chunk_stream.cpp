#include "core/read/chunk_stream.h"

#include <fmt/format.h>

#include <cstring>

#include "core/base/rows.h"
#include "core/keys/parts.h"
#include "core/read/long_record.h"
#include "core/read/text_filters.h"

namespace hashcut {
namespace {

constexpr size_t none = std::string_view::npos;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr size_t first_read = 4096;

std::optional<bool> is_marked(Head head) {
  const bool may_be = head.text.size() < byte_order_mark.size() && byte_order_mark.starts_with(head.text);
  return may_be && !head.is_whole_text ? std::nullopt : std::optional(head.text.starts_with(byte_order_mark));
}

// The last `#Fields:` line of whole records; empty if there is none.
std::string_view last_directive(std::string_view text) {
  std::string_view found;
  for (size_t at = 0, ahead = 0; (ahead = find_text(text.substr(at), directive_stem)) != none; ++at) {
    at += ahead;
    const size_t start = at - std::min<size_t>(at, 2);
    const size_t before = start == 0 ? none : text.find_last_not_of('\0', start - 1);
    if ((before == none || text[before] == '\n') && is_directive(text.substr(start))) found = text.substr(start);
  }
  return without_cr(found.substr(0, found.find('\n')));
}

}  // namespace

ChunkStream::ChunkStream(ByteSource source, const std::string& name, Place start, Context& context)
    : source_(std::move(source)), name_(name), context_(context), format_(context.format), next_(std::move(start)) {
  read_header();
}

// Reads until `decide(head)` has an answer.
template <typename Decide>
auto ChunkStream::decide_from_head(Decide decide) {
  for (;;) {
    if (auto answer = decide(Head{carry(), ended_})) return *std::move(answer);
    carried_ +=
        read(context_.carry.data() + carried_, std::min(std::max(carried_, first_read), header_limit - carried_));
  }
}

void ChunkStream::skip(size_t size) {
  next_.offset += size;
  next_.line += count_bytes(carry().substr(0, size), format_.terminator);
  std::memmove(context_.carry.data(), context_.carry.data() + size, carried_ -= size);
}

// For a filter to read from.
ByteSource ChunkStream::take_back_head() {
  is_verbatim_ = ended_ = false;
  return preceded_by({context_.carry.data(), std::exchange(carried_, 0)}, std::move(source_));
}

void ChunkStream::read_header() {
  const bool tidy = !format_.records.raw && format_.binary_width() == 0;
  const bool marked = tidy && decide_from_head(is_marked);
  if (marked) skip(byte_order_mark.size());
  if (tidy && format_.terminator == '\n') {
    // Rotation can leave a hole in front of a header.
    if (format_.may_be_table() || format_.records.header) {
      decide_from_head([&](Head head) {
        skip(std::min(head.text.find_first_not_of('\0'), head.text.size()));
        return carried_ > 0 || ended_ ? std::optional(true) : std::nullopt;
      });
    }
    if (decide_from_head(has_bare_cr_line_ends)) source_ = with_line_feeds_for_crs(take_back_head());
    if (has_wide_characters(carry())) {
      throw Error(
          fmt::format("{} looks like UTF-16 or UTF-32 with no mark; give its --encoding, such as UTF-16LE, or "
                      "read its bytes with --raw",
                      name_));
    }
  }
  Header header = decide_from_head([&](Head head) {
    try {
      return find_header(head, format_, context_.is_streamed && context_.is_quiet());
    } catch (RecordError& error) {
      error.place = {next_.offset + error.place.offset, error.place.line, next_.member};
      throw;
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", name_, error.what()));
    }
  });
  header.layout.modified = context_.modified;
  for (Layout::View& view : header.layout.views) {
    view.layout->modified = context_.modified;
    view.header_end += next_.offset;
  }
  layout_ = std::make_shared<Layout>(std::move(header.layout));
  const std::string_view text = carry().substr(0, header.size);
  if (text.find_first_not_of(std::string_view("\r\n\0", 3)) != none) {
    columns_ = std::move(header.columns);
    header_text_.append(marked ? byte_order_mark : "").append(text);
    if (!text.ends_with(format_.terminator)) header_text_ += format_.terminator;
  }
  skip(header.size);
  if (layout_->kind == Layout::Kind::json_values) {
    source_ = cut_into_json_records(take_back_head(), name_, format_.records.json_records);
  }
}

size_t ChunkStream::read(char* data, size_t size) {
  size = ended_ ? 0 : source_(data, size);
  ended_ = size == 0;
  return size;
}

// How much of `text` can be a chunk.
size_t ChunkStream::whole_records(std::string_view text) const {
  if (const size_t width = format_.binary_width(); width != 0) return text.size() - text.size() % width;
  if (layout_->has_quotes() && text.contains('"')) {
    RecordEnds walk = layout_->record_ends();
    walk.may_grow = !ended_;
    uint32_t ends[batch_capacity];
    size_t size = 0;
    while (const size_t count = walk.next(text, ends)) size = ends[count - 1] + 1;
    return size;
  }
  const void* last = memrchr(text.data(), layout_->terminator, text.size());
  return last == nullptr ? 0 : static_cast<size_t>(static_cast<const char*>(last) - text.data()) + 1;
}

Chunk ChunkStream::next(char* buffer, Scratch& scratch) {
  const size_t chunk = context_.plan.chunk;
  size_t size = carry().copy(buffer, carried_);
  while (size < chunk && !ended_ && !(size > 0 && context_.is_quiet() && whole_records({buffer, size}) > 0)) {
    size += read(buffer + size, chunk - size);
  }
  const std::string_view text(buffer, size);
  if (const size_t whole = whole_records(text); whole > 0 || size == 0) {
    return hand_out(text.substr(0, whole), text.substr(whole), whole);
  }
  if (format_.binary_width() != 0) {
    throw Error(fmt::format("{} ends in the middle of an integer of {} bytes; check the type that --binary names",
                            name_, format_.binary_width()));
  }
  if (ended_) {
    buffer[size] = layout_->terminator;
    return hand_out({buffer, size + 1}, {}, size);
  }
  carried_ = text.copy(context_.carry.data(), size);
  const auto fill = [&](char* data, size_t wanted) {
    size_t filled = 0;
    while (filled < wanted && !ended_) filled += read(data + filled, wanted - filled);
    return filled;
  };
  const LongRecord record = read_long_record(text, next_, *layout_, format_, context_.plan, scratch, fill);
  return hand_out(record.text, record.beyond, record.stored_size);
}

Chunk ChunkStream::hand_out(std::string_view text, std::string_view beyond, uint64_t stored_size) {
  carried_ = beyond.copy(context_.carry.data(), beyond.size());
  Chunk chunk{text, next_, layout_, directive_};
  if (const std::string_view line = layout_->kind == Layout::Kind::w3c ? last_directive(text) : ""; !line.empty()) {
    directive_ = std::make_shared<std::string>(line);
  }
  next_.offset += stored_size;
  next_.line += layout_->lines_in(text);
  return chunk;
}

}  // namespace hashcut
