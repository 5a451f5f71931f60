#include "core/project/key_maker.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/keys/parts.h"
#include "core/keys/quoting.h"

namespace hashcut {

namespace {

// Steps of a fixed size become vector code, and leave few branches on the length.
std::string_view put_folded(char* to, std::string_view text) {
  constexpr size_t step = 32;
  for (size_t offset = 0; offset < text.size(); offset += step) {
    auto block = load<std::array<char, step>>(text.data() + offset);
    for (char& byte : block) byte = to_lower(byte);
    store(to + offset, block);
  }
  return {to, text.size()};
}

}  // namespace

KeyMaker::KeyMaker(const RecordFormat& format, const Plan& plan, Scratch& scratch)
    : format_(format), plan_(plan), scratch_(scratch), joined_(format.key_parts) {}

void KeyMaker::begin() {
  numbers_.size = wide_numbers_.size = texts_.size = keyless_count_ = 0;
  outcome_ = {};
  ranges_.clear();
  unchanged_texts_ = nullptr;
}

void KeyMaker::make_keys(const std::string_view* parts, const Column* columns, const Layout& layout, size_t size) {
  begin();
  layout_ = &layout;
  const bool whole = layout.whole_record;
  if (format_.interval_is_key()) {
    make_intervals(size);
  } else if (format_.first_type() == KeyType::integer) {
    make_integers({parts, size});
  } else if (format_.first_type() == KeyType::address) {
    make_addresses({parts, size}, whole);
  } else if (format_.keys.domain) {
    make_domains({parts, size});
  } else {
    make_texts({parts, size}, columns, whole);
  }
  if (format_.makes_tuples() && format_.shape.kinds.size() > 1) make_tuples(columns, size);
  if (format_.value_part) make_pairs(columns[*format_.value_part], size);
}

void KeyMaker::make_keys(std::span<const Integer> integers) {
  begin();
  for (size_t i = 0; i < integers.size(); ++i) add_integer(integers[i], i);
}

void KeyMaker::make_texts(std::span<const std::string_view> parts, const Column* columns, bool whole) {
  const bool joined = layout_->key_parts > 1 || format_.makes_tuples();
  const bool trimmed = format_.keys.trim, folded = format_.keys.fold_case;
  const bool empty_is_key = format_.records.raw && whole;
  if (!joined && !trimmed && !folded && !format_.has_counts() && !format_.value_part && !layout_->counted &&
      ((whole && columns == nullptr) || std::ranges::none_of(parts, [](Bytes part) { return part.empty(); }))) {
    unchanged_texts_ = parts.data();
    return texts_.one_for_each_record(parts.size());
  }
  size_t size = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    std::string_view key = joined ? join({columns, layout_->key_parts}, i) : trimmed ? trim_blanks(parts[i]) : parts[i];
    // There is no key if all parts are empty.
    if (joined && key.size() + 1 == layout_->key_parts && is_there(key)) key = gap_part(Gap::empty);
    if (key.empty() && (!empty_is_key || is_gap(key, Gap::broken))) [[unlikely]] {
      lacks_key(key, i);
      continue;
    }
    texts_.keys[size] = folded && !joined ? fold_case(key) : key;
    texts_.records[size++] = static_cast<uint16_t>(i);
  }
  texts_.size = size;
}

// Gives the gap of a part that is missing.
std::string_view KeyMaker::join(std::span<const Column> columns, size_t record) {
  for (size_t i = 0; i < columns.size(); ++i) {
    std::string_view part = columns[i][record];
    if (!is_there(part)) return part;
    if (format_.keys.trim) part = trim_blanks(part);
    // Folding can make `\T` an escape.
    if (format_.keys.fold_case && part.starts_with('"')) part = fold_case(part);
    joined_[i] = {part, format_.stored_spelling && !format_.makes_tuples() ? part.contains('\t')
                                                                           : needs_quotes(part, part_breaks)};
  }
  if (columns.size() == 1 && !joined_[0].quoted && !format_.keys.fold_case) return joined_[0].text;
  const auto write_parts = [&](auto append) {
    for (size_t i = 0; i < columns.size(); ++i) {
      if (i > 0) append("\t");
      joined_[i].quoted ? void(write_json_string(joined_[i].text, StrayBytes::keep, append)) : append(joined_[i].text);
    }
  };
  size_t size = 0;
  write_parts([&](std::string_view piece) { size += piece.size(); });
  if (size > plan_.record_limit) throw TooLong{"the key", &Plan::record_limit, size, record};
  char* const key = scratch_.take(size);
  char* end = key;
  write_parts([&](std::string_view piece) { end += piece.copy(end, piece.size()); });
  return format_.keys.fold_case ? put_folded(key, {key, size}) : std::string_view(key, size);
}

std::string_view KeyMaker::fold_case(std::string_view text) { return put_folded(scratch_.take(text.size()), text); }

void KeyMaker::make_integers(std::span<const std::string_view> parts) {
  uint64_t bits[batch_capacity], forms[batch_capacity];
  if (parse_integers(parts, bits, forms)) {
    for (size_t i = 0; i < parts.size(); ++i) numbers_.keys[i] = number_of({bits[i]});
    return numbers_.one_for_each_record(parts.size());
  }
  // Ids and hashes are all wide, and need not be sorted into lanes one by one.
  size_t i = 0;
  for (; i < parts.size() && forms[i] != unusual_integer; ++i) {
    const Integer integer{bits[i], forms[i] == negative_integer};
    if (is_number(integer)) break;
    wide_numbers_.keys[i] = wide_number_of(integer);
  }
  for (wide_numbers_.one_for_each_record(i); i < parts.size(); ++i) {
    if (forms[i] != unusual_integer) [[likely]] {
      add_integer({bits[i], forms[i] == negative_integer}, i);
    } else if (const auto parsed = parse_integer(parts[i])) {
      add_integer(*parsed, i);
    } else if (trim_blanks(parts[i]).empty()) {
      lacks_key(parts[i], i);
    } else {
      is_invalid(i, "not an integer", fmt::format("{} is not an integer from -2^63 to 2^64-1", excerpt(parts[i])));
    }
  }
}

inline void KeyMaker::add_integer(Integer integer, size_t record) {
  if (is_number(integer)) {
    numbers_.add(number_of(integer), record);
  } else {
    wide_numbers_.add(wide_number_of(integer), record);
  }
}

const char* misfit_cause(const Layout& layout) {
  if (layout.is_json()) return "not a whole JSON object or array";
  return layout.kind == Layout::Kind::logfmt ? "no key=value" : "the line does not fit the log's format";
}

void KeyMaker::lacks_key(std::string_view part, size_t record, const char* cause) {
  if (is_gap(part, Gap::unmatched)) {
    ++outcome_.unmatched;
    keyless_[keyless_count_++] = static_cast<uint16_t>(record);
    return;
  }
  if (is_gap(part, Gap::broken) && layout_->counted && !layout_->is_json()) {
    return is_invalid(record, "not COUNT<TAB>KEY", "the record is not COUNT<TAB>KEY, which --counted reads");
  }
  if (is_gap(part, Gap::broken)) {
    cause = misfit_cause(*layout_);
  } else if (is_gap(part, Gap::absent) && layout_->is_json() && cause == nullptr) {
    cause = "the path, written like a.b.0, leads to no string, number or boolean";
  } else if (cause == nullptr) {
    cause = is_gap(part, Gap::absent) ? "the part is not there" : "the part is empty";
  }
  if (format_.records.invalid == Invalid::fail) {
    fail(record, fmt::format("the record has no key ({}); {}", cause,
                             format_.is_feed() ? "mend the list, or leave such lines out with --invalid skip"
                                               : "without --invalid fail it is skipped"));
  }
  skip(record, cause);
}

void KeyMaker::is_invalid(size_t record, const char* cause, const std::string& message) {
  if (format_.records.invalid != Invalid::skip) fail(record, message + "; --invalid skip leaves such records out");
  skip(record, cause);
}

void KeyMaker::skip(size_t record, const char* cause) {
  keyless_[keyless_count_++] = static_cast<uint16_t>(record);
  if (outcome_.skipped++ > 0 && outcome_.first_skipped < record) return;
  outcome_.first_skipped = record;
  outcome_.skip_cause = cause;
}

void KeyMaker::fail(size_t record, const std::string& message) {
  if (outcome_.failed && *outcome_.failed <= record) return;
  outcome_.failed = record;
  outcome_.failure = message;
}

}  // namespace hashcut
