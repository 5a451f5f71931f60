#include "core/parse/framer.h"

#include <hashcut/base/error.h>

#include "core/keys/parts.h"
#include "core/parse/header.h"
#include "core/parse/json_cutter.h"

namespace hashcut {
namespace {

constexpr size_t none = std::string_view::npos;

// The size of the first JSON object of a line, if another follows it.
size_t size_of_leading_object(std::string_view line) {
  const size_t start = json_start(line);
  if (start == none) return none;
  JsonNesting nesting;
  const size_t end = nesting.skip(line.data() + start, line.data() + line.size()) - line.data();
  const size_t next = line.find_first_not_of(" \t", end);
  return nesting.depth == 0 && next != none && line[next] == '{' ? end : none;
}

}  // namespace

void Framer::begin(const Chunk& chunk) {
  chunk_ = &chunk;
  layout_ = chunk.layout.get();
  start_ = next_end_ = end_count_ = 0;
  if (layout_->syntax.kind == FieldSyntax::Kind::tsv) {
    const bool has_quotes = chunk.text.contains('"');
    simpler_ = *layout_;
    simpler_.syntax.kind = has_quotes ? FieldSyntax::Kind::csv : FieldSyntax::Kind::separated;
    if (!has_quotes) layout_ = &simpler_;
  }
  if (layout_->kind == Layout::Kind::w3c) follow_directive(chunk.directive ? *chunk.directive : std::string_view());
  splits_lines_ = layout_->kind == Layout::Kind::json_lines && !layout_->counted && has_adjacent_objects(chunk.text);
  walk_ = layout_->record_ends();
}

bool Framer::next(RecordBatch& batch) {
  if (start_ >= chunk_->text.size()) return false;
  batch.header = {};
  batch.lacks_endings = splits_lines_;
  if (format_.binary_width() != 0) {
    list_packed(batch);
  } else {
    if (next_end_ == end_count_) find_ends();
    const char* const text = chunk_->text.data();
    if (walk_.all_tidy && next_end_ == 0 && static_cast<uint8_t>(text[start_]) >= '$' && !splits_lines_ &&
        layout_->kind != Layout::Kind::json_values) {
      list_lines(text, static_cast<uint32_t>(start_), ends_, end_count_, batch.starts, batch.bodies.data());
      batch.size = next_end_ = end_count_;
      start_ = ends_[end_count_ - 1] + 1;
    } else {
      list_untidy(batch);
    }
  }
  batch.layout = walk_.all_as_csv ? &simpler_ : layout_;
  return true;
}

void Framer::find_ends() {
  const std::optional<size_t>& misquoted = walk_.text_after_quote;
  next_end_ = 0;
  end_count_ = walk_.next(chunk_->text, ends_);
  // The records before it may hold an earlier error.
  while (misquoted && end_count_ > 0 && ends_[end_count_ - 1] >= *misquoted) --end_count_;
  if (end_count_ == 0)
    throw misquoted ? text_after_quote(chunk_->place_of(start_)) : unclosed_quote(chunk_->place_of(start_));
}

void Framer::list_packed(RecordBatch& batch) {
  const size_t width = format_.binary_width();
  batch.size = std::min(batch_size, (chunk_->text.size() - start_) / width);
  for (size_t i = 0; i < batch.size; ++i, start_ += width) batch.starts[i] = static_cast<uint32_t>(start_);
}

void Framer::list_untidy(RecordBatch& batch) {
  const char* const text = chunk_->text.data();
  const bool is_cut_json = layout_->kind == Layout::Kind::json_values;
  const bool raw = format_.records.raw && !is_cut_json;
  const bool drops_cr = !raw && layout_->terminator == '\n';
  const bool is_w3c = layout_->kind == Layout::Kind::w3c;
  const bool is_feed = format_.is_feed();
  const bool is_rare = is_cut_json || splits_lines_;
  size_t size = 0, index = next_end_, next = start_;
  for (const size_t count = end_count_; index < count; ++index) {
    size_t from = std::exchange(next, ends_[index] + 1);
    std::string_view body(text + from, ends_[index] - from);
    // One test sends every odd line the slow way: NUL, the line ends, blanks and `#` all sort before `$`.
    if (static_cast<uint8_t>(*body.data()) < '$') [[unlikely]] {
      if (!raw) body.remove_prefix(std::min(body.find_first_not_of('\0'), body.size()));
      if (is_w3c && is_layout_line(body)) {
        start_ = from;
        if (size > 0 || !batch.header.empty()) {
          next = from;
          break;
        }
        follow_directive(without_cr(body));
        if (gives_headers_) batch.header = {body.data(), body.size() + 1};
      }
      if (is_w3c ? body.starts_with('#') : is_feed && trim_blanks(body).starts_with('#')) continue;
      if (body.empty() ? !raw : drops_cr && body == "\r") continue;
    }
    if (drops_cr) body.remove_suffix(body.back() == '\r');
    if (is_rare) [[unlikely]] {
      if (is_cut_json) {
        const size_t first = body.find_first_not_of('\n');
        if (first == none) continue;
        from += first;
        body = body.substr(first, body.size() - first - 1);
      } else if (size == batch_size) {
        next = from;
        break;
      } else if (const size_t object = size_of_leading_object(body); object != none) {
        next = body.data() + body.find('{', object) - text;
        body = body.substr(0, object);
        --index;
      }
    }
    batch.starts[size] = static_cast<uint32_t>(from);
    batch.bodies[size++] = body;
  }
  batch.size = size;
  next_end_ = index;
  start_ = next;
}

// A line that repeats the layout in force matters only if it is to be printed.
bool Framer::is_layout_line(std::string_view body) const {
  return is_directive(body) && (gives_headers_ || without_cr(body) != directive_);
}

void Framer::follow_directive(std::string_view line) {
  layout_ = &w3c_;
  if (line == directive_) return;
  try {
    const std::string padded = std::string(line).append(key_padding, '\0');
    w3c_ = w3c_layout({padded.data(), line.size()}, format_);
    w3c_.modified = chunk_->layout->modified;
    directive_ = line;
  } catch (const Error& error) {
    throw RecordError{chunk_->place_of(start_), error.what()};
  }
}

}  // namespace hashcut
