#include "core/emit/table.h"

#include <fmt/format.h>

#include <numeric>

#include "core/base/text.h"

namespace hashcut {
namespace {

constexpr size_t most_first_bytes = 128 * 1024;
constexpr size_t share_width = 6;
constexpr size_t gap = 2;
constexpr size_t room_for_keys = 24;
constexpr size_t widest_part = 48;  // longer ones push the rest of their row aside
constexpr size_t narrowest_bar = 5;
constexpr size_t widest_bar = 24;

std::string format_share(double share) {
  if (share > 0 && share < 0.00005) return "<0.01%";
  return std::abs(share) < 0.09995 ? fmt::format("{:.2f}%", 100 * share) : fmt::format("{:.1f}%", 100 * share);
}

// "-1,234" and ".5"
std::pair<std::string, std::string> format_measure(Decimal measure) {
  const std::string text = measure.text();
  const auto whole = static_cast<uint64_t>((measure < 0 ? -measure.billionths : measure.billionths) / Decimal::scale);
  return {(measure < 0 ? "-" : "") + with_commas(whole), text.substr(std::min(text.find('.'), text.size()))};
}

size_t width_of(std::string_view text) {
  const std::string shown = printable(text.substr(0, 4 * widest_part));
  const auto characters = std::ranges::count_if(shown, [](char byte) { return (byte & 0xc0) != 0x80; });
  return std::min(static_cast<size_t>(characters), widest_part);
}

// Takes a few thousand bytes of whole characters off `key`. Escaping a huge key at once could break the budget.
std::string_view take_piece(std::string_view& key) {
  size_t size = 0;
  while (size < key.size() && size < 4096) size += std::max<size_t>(utf8_length(key.substr(size)), 1);
  const std::string_view piece = key.substr(0, size);
  key.remove_prefix(size);
  return piece;
}

}  // namespace

void Table::add(const Result& result) {
  if (!started_) {
    measure_up(result.text, result.measure);
    first_bytes_ += sizeof(Row) + result.text.size();
    if (first_bytes_ <= most_first_bytes)
      return first_rows_.push_back({std::string(result.text), result.measure, result.share});
    start();
  }
  print(result.text, result.measure, result.share);
}

void Table::finish() {
  if (!started_ && !first_rows_.empty()) start();
}

void Table::measure_up(std::string_view key, Decimal measure) {
  const auto [whole, fraction] = format_measure(measure);
  highest_ = std::max(highest_, measure);
  whole_width_ = std::max(whole_width_, whole.size());
  fraction_width_ = std::max(fraction_width_, fraction.size());
  for_each_part(key, style_, [&](size_t index, std::string_view part) {
    part_widths_[index] = std::max(part_widths_[index], width_of(part));
  });
}

void Table::start() {
  started_ = true;
  const std::vector<std::string>& names = style_.shape->names;
  for (size_t i = 0; i < names.size(); ++i) part_widths_[i] = std::max(part_widths_[i], width_of(names[i]));
  std::string head;
  if (style_.counts) {
    const std::string_view name = name_of(style_.measure);
    whole_width_ = std::max(whole_width_ + fraction_width_, name.size()) - fraction_width_;
    head = fmt::format("{:>{}}  {}", name, whole_width_ + fraction_width_, has_shares() ? " share  " : "");
    const size_t keys = std::accumulate(part_widths_.begin(), part_widths_.end(), gap * (names.size() - 1));
    const size_t taken = head.size() + gap + std::max(room_for_keys, keys);
    bar_width_ = screen_.width > taken ? std::min((screen_.width - taken) / 2, widest_bar) : 0;
    if (bar_width_ < narrowest_bar) bar_width_ = 0;
    head.append(bar_width_ > 0 ? bar_width_ + gap : 0, ' ');
  }
  for (size_t i = 0; i + 1 < names.size(); ++i)
    head += printable(names[i]) + std::string(part_widths_[i] - width_of(names[i]) + gap, ' ');
  append_(screen_.bold(head + (names.size() == 1 ? "key" : printable(names.back()))) + '\n');
  for (const Row& row : std::exchange(first_rows_, {})) print(row.key, row.measure, row.share);
}

void Table::print(std::string_view key, Decimal measure, double share) const {
  std::string line;
  if (style_.counts) {
    const auto [whole, fraction] = format_measure(measure);
    line = fmt::format("{:>{}}{:{}}  ", whole, whole_width_, fraction, fraction_width_);
    if (has_shares()) line += fmt::format("{:>{}}  ", format_share(share), share_width);
    const double filled = highest_ > 0 ? measure.approximately() / highest_.approximately() : 0;
    if (bar_width_ > 0) line += screen_.accent(screen_.bar(filled, bar_width_)) + "  ";
  }
  for_each_part(key, style_, [&](size_t index, std::string_view part) {
    const size_t padding = part_widths_[index] - std::min(width_of(part), part_widths_[index]) + gap;
    for (line += printable(take_piece(part)); !part.empty(); line = printable(take_piece(part))) append_(line);
    if (index + 1 < part_widths_.size()) line.append(padding, ' ');
  });
  append_(line + '\n');
}

}  // namespace hashcut
