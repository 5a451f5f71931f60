#include "core/project/record_reader.h"

#include <algorithm>
#include <tuple>

#include "core/keys/parts.h"
#include "core/keys/print.h"
#include "core/keys/quoting.h"

namespace hashcut {

void Tally::add(const Tally& other) {
  if (other.skipped > 0 && (skipped == 0 || std::tie(other.first_skip_file, other.first_skip.offset) <
                                                std::tie(first_skip_file, first_skip.offset))) {
    first_skip_file = other.first_skip_file;
    first_skip = other.first_skip;
    first_skip_cause = other.first_skip_cause;
  }
  records += other.records;
  ruled_out += other.ruled_out;
  unmatched += other.unmatched;
  skipped += other.skipped;
  total_count += other.total_count;
}

RecordReader::RecordReader(const RecordFormat& format, const Plan& plan, ScanMode mode, Scratch& scratch)
    : format_(format),
      mode_(mode),
      scratch_(scratch),
      maker_(format, plan, scratch),
      columns_(format.parts.size() + (format.records.counted ? 2 : 0)) {
  if (format.match) matches_.emplace_back(*format.match, plan.regex_memory);
  for (const std::string& expression : format.records.exclude) excludes_.emplace_back(expression, plan.regex_memory);
  if (format.is(Selector::Kind::regex)) readers_.push_back(make_regex_reader(format, plan));
  readers_.push_back(format.is(Selector::Kind::json) ? make_json_reader(format, plan, scratch)
                                                     : make_field_reader(format, scratch));
  batch_.bodies = bodies_.data();
  batch_.positions = mode.positions ? positions_ : nullptr;
  batch_.terminator = format.terminator;
}

void RecordReader::read(const Chunk& chunk, size_t file, uint64_t position,
                        const std::function<void(const KeyBatch&)>& take) {
  RecordEnds walk = chunk.layout->record_ends(format_.terminator);
  for (size_t start = 0; start < chunk.text.size();) {
    scratch_.clear();
    bool misquoted = false;
    if (format_.binary_width() != 0) {
      unpack(chunk, start);
    } else {
      size_t count = walk.next(chunk.text, ends_);
      // The records before it may hold an earlier error.
      for (; walk.text_after_quote && count > 0 && ends_[count - 1] > *walk.text_after_quote; --count) misquoted = true;
      tally_.records += batch_.size = frame(chunk, count, walk.all_tidy, start);
      try {
        make_keys(*chunk.layout);
      } catch (TooLong& error) {
        const Place place = chunk.place_of(starts_[error.offset], format_.terminator);
        error.offset = place.offset;
        error.line = place.line;
        throw;
      }
    }
    for (size_t i = 0; mode_.positions && i < batch_.size; ++i) positions_[i] = position + starts_[i];
    maker_.complete(format_.has_counts() ? columns_[format_.parts.size() - !format_.records.counted].data() : nullptr,
                    batch_);
    settle(chunk, file);
    if (misquoted) throw text_after_quote(chunk.place_of(start, format_.terminator));
    take(batch_);
  }
}

// Lists the `count` records that `ends_` holds from `start` on, without what is no part of them.
size_t RecordReader::frame(const Chunk& chunk, size_t count, bool all_tidy, size_t& start) {
  const char* const text = chunk.text.data();
  if (all_tidy && count > 0 && static_cast<uint8_t>(text[start]) >= '$') {
    list_lines(text, static_cast<uint32_t>(std::exchange(start, ends_[count - 1] + 1)), ends_, count, starts_,
               bodies_.data());
    return count;
  }
  const bool raw = format_.records.raw;
  const bool drops_cr = !raw && format_.terminator == '\n';
  const bool comments = chunk.layout->w3c || (format_.is_list && format_.keys.type == KeyType::address);
  size_t size = 0;
  auto next = static_cast<uint32_t>(start);
  for (size_t i = 0; i < count; ++i) {
    const uint32_t from = std::exchange(next, ends_[i] + 1);
    std::string_view body(text + from, ends_[i] - from);
    // One test sends every odd line the slow way: NUL, the line ends, blanks and `#` all sort before `$`.
    if (static_cast<uint8_t>(*body.data()) < '$') [[unlikely]] {
      if (!raw) body.remove_prefix(std::min(body.find_first_not_of('\0'), body.size()));
      if (comments && (format_.is_list ? trim_blanks(body) : body).starts_with('#')) continue;
      if (body.empty() ? !raw : drops_cr && body == "\r") continue;
    }
    if (drops_cr) body.remove_suffix(body.back() == '\r');
    starts_[size] = from;
    bodies_[size++] = body;
  }
  start = next;
  return size;
}

void RecordReader::unpack(const Chunk& chunk, size_t& start) {
  const size_t width = format_.binary_width();
  const bool is_signed = format_.records.binary == Binary::i32 || format_.records.binary == Binary::i64;
  Integer integers[batch_size];
  tally_.records += batch_.size = std::min(batch_size, (chunk.text.size() - start) / width);
  for (size_t i = 0; i < batch_.size; ++i, start += width) {
    const uint64_t high = load<uint64_t>(chunk.text.data() + start) << (64 - 8 * width);
    const auto extended = static_cast<uint64_t>(static_cast<int64_t>(high) >> (64 - 8 * width));
    integers[i] = is_signed ? Integer{extended, high >> 63 != 0} : Integer{high >> (64 - 8 * width), false};
    starts_[i] = static_cast<uint32_t>(start);
  }
  for (size_t i = 0; mode_.whole_records && i < batch_.size; ++i) {
    char* const text = scratch_.take(longest_printed_key);
    char* const end = print_integer(text, integers[i]);
    *end = format_.terminator;
    bodies_[i] = between(text, end);
  }
  maker_.make_keys({integers, batch_.size});
}

template <typename Keep>
void RecordReader::rule_out(size_t columns, Keep keep) {
  size_t size = 0;
  for (size_t i = 0; i < batch_.size; ++i) {
    if (!keep(i)) continue;
    for (size_t column = 0; column < columns; ++column) columns_[column][size] = columns_[column][i];
    starts_[size] = starts_[i];
    bodies_[size++] = bodies_[i];
  }
  tally_.ruled_out += std::exchange(batch_.size, size) - size;
}

void RecordReader::make_keys(const Layout& layout) {
  if (!matches_.empty() || !excludes_.empty()) {
    rule_out(0, [&](size_t i) {
      const auto finds = [&](Pattern& pattern) { return pattern.finds(bodies_[i]); };
      return std::ranges::all_of(matches_, finds) && std::ranges::none_of(excludes_, finds);
    });
  }
  if (format_.records.counted) split_counts();
  const std::string_view* subjects = format_.records.counted ? columns_.back().data() : bodies_.data();
  const bool whole = format_.is(Selector::Kind::record) && layout.fields[0] == 0;
  if (whole && format_.parts.size() == 1) return maker_.make_keys(subjects, nullptr, true, batch_.size);

  for (const auto& reader : readers_) reader->read({subjects, batch_.size}, layout, columns_.data());
  if (!format_.records.where.empty()) rule_out(columns_.size(), [&](size_t i) { return meets_conditions(i); });
  maker_.make_keys(columns_[0].data(), columns_.data(), whole, batch_.size);
}

void RecordReader::split_counts() {
  Column& counts = columns_[format_.parts.size()];
  Column& keys = columns_.back();
  for (size_t i = 0; i < batch_.size; ++i) {
    const size_t tab = bodies_[i].find('\t');
    counts[i] = bodies_[i].substr(0, tab);
    keys[i] = tab == std::string_view::npos ? gap_part(Gap::broken) : bodies_[i].substr(tab + 1);
    if (keys[i].starts_with('"') && is_quoted(keys[i], line_breaks(format_.terminator))) {
      keys[i] = *read_json_string(keys[i], scratch_.take(keys[i].size()));
    }
  }
}

// A broken record passes, to be tallied as having no key.
bool RecordReader::meets_conditions(size_t record) const {
  const Column* column = &columns_[format_.key_parts];
  return std::ranges::all_of(format_.records.where, [&](const Condition& condition) {
    const std::string_view part = (*column++)[record];
    return is_gap(part, Gap::broken) || (part == condition.value) == condition.equal;
  });
}

void RecordReader::settle(const Chunk& chunk, size_t file) {
  const KeyMaker::Outcome& outcome = maker_.outcome();
  const auto place_of = [&](size_t record) { return chunk.place_of(starts_[record], format_.terminator); };
  if (outcome.failed) throw RecordError{place_of(*outcome.failed), outcome.failure};
  // A worker's chunks of one file come in order.
  if (outcome.skipped > 0 && (tally_.skipped == 0 || file < tally_.first_skip_file)) {
    tally_.first_skip_file = file;
    tally_.first_skip = place_of(outcome.first_skipped);
    tally_.first_skip_cause = outcome.skip_cause;
  }
  tally_.skipped += outcome.skipped;
  tally_.unmatched += outcome.unmatched;
  const auto add_counts = [&](const auto& lane) {
    if (lane.counts == nullptr) tally_.total_count += static_cast<double>(lane.size);
    for (size_t i = 0; lane.counts != nullptr && i < lane.size; ++i) {
      tally_.total_count += static_cast<double>(lane.counts[i]);
    }
  };
  batch_.for_each_lane(add_counts);
}

}  // namespace hashcut
