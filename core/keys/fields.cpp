// Each syntax turns a block of a record into a mask of marks, and a field is what lies between two of them. Whole
// blocks are skipped by counting their marks, and the search stops at the field, however long the record is.
#include "core/keys/fields.h"

#include "core/keys/parts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/keys/fields.cpp"
#include <hwy/foreach_target.h>

#include "core/keys/block.h"

HWY_BEFORE_NAMESPACE();
namespace hashcut::HWY_NAMESPACE {

// Marks the first byte of each word and the byte after its last.
struct WordMarks {
  static constexpr size_t marks_per_field = 2;
  uint64_t in_word = 0;

  HWY_INLINE uint64_t next(const char* block, size_t left) {
    const uint64_t blanks = bytes_equal(block, ' ') | bytes_equal(block, '\t') | bytes_equal(block, '\n');
    const uint64_t words = ~blanks & low_bits(left);
    const uint64_t marks = words ^ (words << 1 | in_word);
    in_word = words >> 63;
    return marks;
  }
};

// Marks each separator, and the end of the record.
template <bool quoting>
struct SeparatorMarks {
  static constexpr size_t marks_per_field = 1;
  char separator;
  QuoteState quotes;

  HWY_INLINE uint64_t next(const char* block, size_t left) {
    uint64_t marks = bytes_equal(block, separator);
    if constexpr (quoting) marks &= ~follow_quotes(bytes_equal(block, '"') & low_bits(left), marks, quotes).inside;
    return left < 64 ? (marks & low_bits(left)) | uint64_t{1} << left : marks;
  }
};

template <typename Marks>
HWY_INLINE size_t count_fields(std::string_view record, Marks marks) {
  size_t count = 0;
  for (size_t offset = 0; offset <= record.size(); offset += 64) {
    count += hwy::PopCount(marks.next(record.data() + offset, record.size() - offset));
  }
  return count / Marks::marks_per_field;
}

template <typename Marks>
HWY_INLINE std::string_view field_at(std::string_view record, Marks marks, size_t index) {
  constexpr bool separated = Marks::marks_per_field == 1;
  // No separator stands before the first field.
  const char* start = separated && index == 0 ? record.data() : nullptr;
  size_t skip = separated ? index - (index != 0) : 2 * index;
  for (size_t offset = 0; offset <= record.size(); offset += 64) {
    const char* block = record.data() + offset;
    uint64_t bits = marks.next(block, record.size() - offset);
    if (const size_t count = hwy::PopCount(bits); count <= skip) {
      skip -= count;
      continue;
    }
    for (; skip > 0; --skip) bits &= bits - 1;
    if (start == nullptr) {
      start = block + std::countr_zero(bits) + separated;
      bits &= bits - 1;
    }
    if (bits != 0) return between(start, block + std::countr_zero(bits));
  }
  return gap_part(Gap::absent);
}

template <typename Marks>
HWY_INLINE void select_by(std::span<const std::string_view> records, Marks marks, int number,
                          std::string_view* fields) {
  for (const std::string_view record : records) {
    const int64_t index = number > 0 ? number - 1 : static_cast<int64_t>(count_fields(record, marks)) + number;
    *fields++ = index < 0 ? gap_part(Gap::absent) : field_at(record, marks, static_cast<size_t>(index));
  }
}

void select_marked(std::span<const std::string_view> records, FieldSyntax syntax, int number,
                   std::string_view* fields) {
  if (syntax.kind == FieldSyntax::Kind::blanks) {
    select_by(records, WordMarks{}, number, fields);
  } else if (syntax.kind == FieldSyntax::Kind::separated) {
    select_by(records, SeparatorMarks<false>{syntax.separator}, number, fields);
  } else {
    select_by(records, SeparatorMarks<true>{syntax.separator}, number, fields);
  }
}

}  // namespace hashcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashcut {
namespace {

std::string_view take_bracketed(std::string_view& rest) {
  while (!rest.empty() && is_blank(rest.front())) rest.remove_prefix(1);
  if (rest.empty()) return gap_part(Gap::absent);
  const char opener = rest.front();
  size_t size = 0;
  if (opener == '"' || opener == '[') {
    rest.remove_prefix(1);
    size = opener == '"' ? closing_quote(rest) : std::min(rest.find(']'), rest.size());
  } else {
    while (size < rest.size() && !is_blank(rest[size])) ++size;
  }
  const std::string_view field = rest.substr(0, size);
  // What clings to a closing bracket, as the port of `[::1]:80` does, starts no field of its own.
  while (size < rest.size() && !is_blank(rest[size])) ++size;
  rest.remove_prefix(size);
  return field;
}

// `rest` has no data once its last field has been taken.
std::string_view take_tab_separated(std::string_view& rest) {
  if (rest.data() == nullptr) return gap_part(Gap::absent);
  const std::string_view field = rest.substr(0, rest.find('\t', quoted_field_size(rest)));
  rest = field.size() == rest.size() ? std::string_view() : rest.substr(field.size() + 1);
  return field;
}

template <auto take>
std::string_view field_by(std::string_view record, int64_t number) {
  if (number < 0) {
    ++number;
    for (std::string_view rest = record; !is_gap(take(rest), Gap::absent);) ++number;
  }
  std::string_view field = gap_part(Gap::absent);
  for (; number > 0; --number) {
    field = take(record);
    if (is_gap(field, Gap::absent)) break;
  }
  return field;
}

}  // namespace

size_t quoted_field_size(std::string_view rest) {
  if (!rest.starts_with('"')) return 0;
  size_t close = rest.find('"', 1);
  while (close != std::string_view::npos && rest.substr(close).starts_with("\"\"")) close = rest.find('"', close + 2);
  return close != std::string_view::npos && (close + 1 == rest.size() || rest[close + 1] == '\t') ? close + 1 : 0;
}

HWY_EXPORT(select_marked);

void select_fields(std::span<const std::string_view> records, FieldSyntax syntax, int number,
                   std::string_view* fields) {
  if (number == 0) {
    std::copy(records.begin(), records.end(), fields);
  } else if (syntax.kind == FieldSyntax::Kind::bracketed) {
    for (const std::string_view record : records) *fields++ = field_by<take_bracketed>(record, number);
  } else if (syntax.kind == FieldSyntax::Kind::tsv) {
    for (const std::string_view record : records) *fields++ = field_by<take_tab_separated>(record, number);
  } else {
    HWY_DYNAMIC_DISPATCH(select_marked)(records, syntax, number, fields);
  }
}

}  // namespace hashcut
#endif
