// The part of KeyMaker that gives keys their state: a position, and a count or an amount.
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/keys/decimal.h"
#include "core/keys/parts.h"
#include "core/project/key_maker.h"

namespace hashcut {

void KeyMaker::complete(const std::string_view* weights, KeyBatch& batch) {
  complete(weights, batch, numbers_, batch.numbers);
  complete(weights, batch, wide_numbers_, batch.wide_numbers);
  complete(weights, batch, texts_, batch.texts);
  if (unchanged_texts_ != nullptr) batch.texts.keys = unchanged_texts_;
  batch.keyless = {keyless_, keyless_count_};
  batch.ranges = ranges_;
}

template <typename Key>
void KeyMaker::complete(const std::string_view* weights, const KeyBatch& batch, LaneBuffer<Key>& buffer,
                        Lane<Key>& lane) {
  if (weights != nullptr && buffer.size > 0) weigh(weights, buffer);
  lane = {{buffer.keys, {buffer.size}}, buffer.records};
  if (weights != nullptr && (format_.whole_counts || format_.measure == Measure::mean)) lane.counts = buffer.counts;
  if (format_.counts_runs()) lane.counts = buffer.counts;
  if (weights != nullptr && !format_.whole_counts) {
    (format_.measure == Measure::min   ? lane.minima
     : format_.measure == Measure::max ? lane.maxima
                                       : lane.sums) = buffer.sums;
  }
  if (batch.positions == nullptr) return;
  lane.positions = buffer.size == batch.size ? batch.positions : buffer.positions;
  if (buffer.size == batch.size) return;
  for (size_t i = 0; i < buffer.size; ++i) buffer.positions[i] = batch.positions[buffer.records[i]];
}

// Drops the keys that have no weight.
template <typename Key>
void KeyMaker::weigh(const std::string_view* weights, LaneBuffer<Key>& buffer) {
  const size_t size = buffer.size;
  uint64_t bits[batch_capacity], forms[batch_capacity];
  for (size_t i = 0; i < size; ++i) buffer.payloads[i] = weights[buffer.records[i]];
  parse_integers({buffer.payloads, size}, bits, forms);
  const bool whole_counts = format_.whole_counts;
  size_t kept = 0;
  for (size_t i = 0; i < size; ++i) {
    buffer.sums[kept] = Decimal(bits[i]).billionths;
    buffer.counts[kept] = whole_counts ? bits[i] : 1;
    if (forms[i] != plain_integer) [[unlikely]] {
      if (!read_weight(buffer.payloads[i], buffer.records[i], buffer.sums[kept], buffer.counts[kept])) continue;
    }
    buffer.keys[kept] = buffer.keys[i];
    buffer.records[kept++] = buffer.records[i];
  }
  buffer.size = kept;
}

bool KeyMaker::read_weight(std::string_view text, size_t record, Int128& amount, uint64_t& count) {
  const char* const what = format_.records.counted ? "count" : "weight";
  const std::string_view trimmed = trim_blanks(text);
  if (const auto partial = format_.is_later_step() ? parse_partial_amount(text) : std::nullopt) {
    std::tie(amount, count) = *partial;
    return true;
  }
  if (trimmed.empty()) return lacks_key(text, record, "no weight"), false;
  if (trimmed == "-" && is_amount(format_.measure) && format_.measure != Measure::sum) {
    return lacks_key(gap_part(Gap::unmatched), record), false;
  }
  const auto number = trimmed == "-" ? RoundedDecimal{} : parse_decimal(trimmed);
  if (!number) {
    return is_invalid(record, "not a number", fmt::format("the {} {} is not a number", what, excerpt(text))), false;
  }
  if (!number->value.is_in_range()) {
    return is_invalid(record, "too large a number",
                      fmt::format("the {} {} is not between -2^64 and 2^64", what, excerpt(text))),
           false;
  }
  amount = number->value.billionths;
  if (!format_.whole_counts) return true;
  count = static_cast<uint64_t>(amount / Decimal::scale);
  if (Decimal(count) == number->value) return true;
  is_invalid(record, "not a whole number", fmt::format("the count {} is no number of occurrences", excerpt(text)));
  return false;
}

}  // namespace hashcut
