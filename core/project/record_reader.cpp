#include "core/project/record_reader.h"

#include <algorithm>

#include "core/keys/parts.h"
#include "core/keys/print.h"
#include "core/keys/quoting.h"
#include "core/parse/log_format.h"

namespace hashcut {

RecordReader::RecordReader(const RecordFormat& format, const Plan& plan, Extras extras, Scratch& scratch)
    : format_(format),
      plan_(plan),
      extras_(extras),
      scratch_(scratch),
      framer_(format, extras.whole_records),
      maker_(format, plan, scratch),
      fields_(make_field_reader(scratch)),
      columns_(format.parts.size() + (format.records.counted || format.list ? 2 : 0)) {
  for (const std::string& expression : format.matches) matches_.emplace_back(expression, plan.regex_memory);
  for (const std::string& expression : format.records.exclude) excludes_.emplace_back(expression, plan.regex_memory);
  if (format.is(Selector::Kind::regex)) groups_ = make_regex_reader(format, plan);
  for (const Condition& condition : format.records.where) conditions_.emplace_back(condition, plan);
  if (format.needs_time()) times_.emplace(format);
  for (const RecordFormat::Part& part : format.parts) tally_.parts.push_back({.found = part.is_guess});
  batch_.positions = extras.positions ? positions_ : nullptr;
  batch_.terminator = format.terminator;
}

void RecordReader::begin(const Chunk& chunk, size_t file, uint64_t position, std::string_view header) {
  std::tie(chunk_, file_, position_, header_) = std::tuple(&chunk, file, position, header);
  is_framed_ = false;
  framer_.begin(chunk);
}

const KeyBatch* RecordReader::next() {
  if (!is_framed_) {
    if (!header_.empty()) {
      records_ = {.layout = chunk_->layout.get(), .header = std::exchange(header_, {})};
    } else if (!framer_.next(records_)) {
      return nullptr;
    }
    tally_.records += records_.size;
    is_framed_ = true;
  }
  scratch_.clear();
  batch_.bodies = records_.bodies.data();
  try {
    format_.binary_width() != 0 ? unpack() : make_keys();
    if (extras_.whole_records && records_.lacks_endings) give_endings();
  } catch (TooLong& error) {
    error.place = chunk_->place_of(records_.starts[error.record]);
    throw;
  }
  is_framed_ = false;
  batch_.size = records_.size;
  batch_.layout = records_.layout;
  batch_.header = records_.header;
  for (size_t i = 0; extras_.positions && i < batch_.size; ++i) positions_[i] = position_ + records_.starts[i];
  maker_.complete(format_.has_counts() ? columns_[format_.weight_part.value_or(format_.parts.size())].data() : nullptr,
                  batch_);
  settle();
  return &batch_;
}

const KeyBatch& RecordReader::read(const RecordBatch& lines, const Column* parts) {
  records_.size = lines.size;
  records_.layout = chunk_->layout.get();
  records_.header = {};
  records_.lacks_endings = false;
  std::copy_n(lines.bodies.begin(), lines.size, records_.bodies.begin());
  std::copy_n(lines.starts, lines.size, records_.starts);
  for (const auto [from, to] : records_.layout->loans)
    std::copy_n(parts[from].begin(), lines.size, columns_[to].begin());
  tally_.records += lines.size;
  is_framed_ = true;
  return *next();
}

void RecordReader::unpack() {
  const size_t width = format_.binary_width();
  const bool is_signed = format_.records.binary == Binary::i32 || format_.records.binary == Binary::i64;
  Integer integers[batch_size];
  for (size_t i = 0; i < records_.size; ++i) {
    const uint64_t high = load<uint64_t>(chunk_->text.data() + records_.starts[i]) << (64 - 8 * width);
    const auto extended = static_cast<uint64_t>(static_cast<int64_t>(high) >> (64 - 8 * width));
    integers[i] = is_signed ? Integer{extended, high >> 63 != 0} : Integer{high >> (64 - 8 * width), false};
  }
  for (size_t i = 0; extras_.whole_records && i < records_.size; ++i) {
    char* const text = scratch_.take(longest_printed_key);
    char* const end = print_integer(text, integers[i]);
    *end = format_.terminator;
    records_.bodies[i] = between(text, end);
  }
  maker_.make_keys({integers, records_.size});
}

void RecordReader::make_keys() {
  const Layout& layout = *records_.layout;
  if (!matches_.empty() || !excludes_.empty()) {
    uint8_t passes[batch_capacity];
    for (size_t i = 0; i < records_.size; ++i) {
      const auto finds = [&](Pattern& pattern) { return pattern.finds(records_.bodies[i]); };
      passes[i] = std::ranges::all_of(matches_, finds) && std::ranges::none_of(excludes_, finds);
    }
    keep_only(passes, layout.loans.empty() ? 0 : columns_.size());
  }
  if (layout.counted) split_counts();
  const bool has_printed_keys = format_.list && format_.list->has_printed_keys && layout.whole_record;
  for (size_t i = 0; has_printed_keys && i < records_.size; ++i)
    columns_.back()[i] = key_printed_as(records_.bodies[i]);
  const std::string_view* subjects =
      layout.counted || has_printed_keys ? columns_.back().data() : records_.bodies.data();
  if (layout.whole_record && layout.fields.size() == 1 && layout.kind != Layout::Kind::pattern)
    return maker_.make_keys(subjects, nullptr, layout, records_.size);
  read_parts({subjects, records_.size});
  if (times_) times_->read({subjects, records_.size}, columns_.data(), layout, instants_);
  sift();
  if (format_.records.every) times_->put_intervals({instants_, records_.size}, maker_.room_for_intervals());
  maker_.make_keys(columns_[0].data(), columns_.data(), layout, records_.size);
}

PartReader* RecordReader::reader_by_name(Layout::Kind kind) {
  using Kind = Layout::Kind;
  if (kind == Kind::fields || kind == Kind::w3c || kind == Kind::log) return nullptr;
  std::unique_ptr<PartReader>& reader = by_name_[kind == Kind::json_values ? Kind::json_lines : kind];
  if (!reader) reader = make_named_reader(kind, format_, plan_, scratch_, tally_.parts);
  return reader.get();
}

void RecordReader::read_parts(std::span<const std::string_view> subjects) {
  const Layout& layout = *records_.layout;
  for (PartReader* reader : {groups_.get(), fields_.get(), reader_by_name(layout.kind)}) {
    if (reader != nullptr) reader->read(subjects, layout, columns_.data());
  }
  if (layout.parts) layout.parts->split(subjects, columns_.data(), scratch_);
  tally_.parsed += subjects.size();
  for (size_t part = 0; part < layout.fields.size(); ++part) {
    bool& found = tally_.parts[part].found;
    found = found || std::any_of(columns_[part].begin(), columns_[part].begin() + subjects.size(), is_there);
  }
}

void RecordReader::split_counts() {
  Column& counts = columns_[format_.parts.size()];
  Column& keys = columns_.back();
  for (size_t i = 0; i < records_.size; ++i) {
    const std::string_view body = records_.bodies[i];
    const size_t tab = body.find('\t');
    counts[i] = body.substr(0, tab);
    keys[i] = tab == std::string_view::npos ? gap_part(Gap::broken) : key_printed_as(body.substr(tab + 1));
  }
}

inline std::string_view RecordReader::key_printed_as(std::string_view text) {
  if (!text.starts_with('"') || !is_quoted(text, line_breaks(format_.terminator))) return text;
  return *read_json_string(text, scratch_.take(text.size()));
}

void RecordReader::give_endings() {
  for (size_t i = 0; i < records_.size; ++i) {
    const std::string_view body = ended_[i] = records_.bodies[i];
    if (const char next = *(body.data() + body.size()); next == format_.terminator || next == '\r') continue;
    char* const copy = scratch_.take(body.size() + 1);
    copy[body.copy(copy, body.size())] = format_.terminator;
    ended_[i] = {copy, body.size()};
  }
  batch_.bodies = ended_.data();
}

void RecordReader::settle() {
  const KeyMaker::Outcome& outcome = maker_.outcome();
  if (outcome.failed) {
    const Place place = chunk_->place_of(records_.starts[*outcome.failed]);
    if (!rejected_ || place.offset < rejected_->place.offset) throw RecordError{place, outcome.failure};
  }
  if (rejected_) throw RecordError(*rejected_);
  if (outcome.skipped > 0) note(tally_.first_skipped, outcome.first_skipped, [&] { return outcome.skip_cause; });
  if (!outcome.unclear.empty()) note(tally_.first_unclear, outcome.unclear[0], [&] { return outcome.choices; });
  if (format_.takes_client() && records_.layout->whole_record && !format_.list) take_census();
  if (file_ == 0 && chunk_->start.offset == 0 && records_.size > 1 && records_.starts[0] == 0) look_for_counts();
  tally_.skipped += outcome.skipped;
  tally_.unmatched += outcome.unmatched;
  batch_.for_each_lane([&](const auto& lane) {
    Int128 total = lane.counts == nullptr && lane.sums == nullptr ? lane.size : 0;
    for (size_t i = 0; lane.sums == nullptr && lane.counts != nullptr && i < lane.size; ++i) total += lane.counts[i];
    for (size_t i = 0; lane.sums != nullptr && i < lane.size; ++i) total += lane.sums[i];
    if (total != 0) tally_.total_count += static_cast<double>(total) / (lane.sums != nullptr ? Decimal::scale : 1);
  });
}

void RecordReader::note(std::optional<Remark>& first, size_t record, const std::function<std::string()>& text) {
  if (!Remark{file_, {chunk_->start.offset + records_.starts[record]}}.is_before(first)) return;
  first = {file_, chunk_->place_of(records_.starts[record]), text()};
}

// As `count` prints them: highest first.
void RecordReader::look_for_counts() {
  if (!records_.layout->whole_record || format_.has_counts() || format_.binary_width() != 0) return;
  uint64_t last = UINT64_MAX;
  tally_.looks_counted = std::all_of(records_.bodies.begin(), records_.bodies.begin() + records_.size, [&](Bytes line) {
    const auto count = !line.contains('\t') ? std::nullopt : parse_integer(line.substr(0, line.find('\t')));
    return count && count->bits <= std::exchange(last, count->bits);
  });
}

void RecordReader::take_census() {
  if (records_.size == 0 || !tally_.census.wants(file_, chunk_->start.offset + records_.starts[0])) return;
  std::vector<AddressCensus::Line> lines;
  const auto add = [&](std::span<const uint16_t> records, bool is_clear) {
    for (const uint16_t i : records) lines.push_back({file_, chunk_->start.offset + records_.starts[i], is_clear});
  };
  batch_.for_each_lane([&](const auto& lane) { add({lane.records, lane.size}, true); });
  add(maker_.outcome().unclear, false);
  tally_.census.add(lines);
}

}  // namespace hashcut
