#include "tools/cli/running/ranking.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"

namespace hashcut::cli {
namespace {

constexpr size_t share_width = 6;
constexpr size_t gap = 2;
constexpr size_t room_for_keys = 24;
constexpr size_t narrowest_bar = 5;
constexpr size_t widest_bar = 24;

std::string format_share(double share) {
  if (share > 0 && share < 0.00005) return "<0.01%";
  return share < 0.09995 ? fmt::format("{:.2f}%", 100 * share) : fmt::format("{:.1f}%", 100 * share);
}

// Takes a few thousand bytes of whole characters off `key`. Escaping a huge key at once could break the budget.
std::string_view take_piece(std::string_view& key) {
  size_t size = 0;
  while (size < key.size() && size < 4096) size += std::max<size_t>(utf8_length(key.substr(size)), 1);
  std::string_view piece = key.substr(0, size);
  key.remove_prefix(size);
  return piece;
}

}  // namespace

void Ranking::start(const Result& first) {
  started_ = true;
  highest_ = std::max<uint64_t>(first.count, 1);
  count_width_ = std::max(with_commas(first.count).size(), std::string_view("count").size());
  size_t taken = count_width_ + share_width + 3 * gap + std::max(room_for_keys, first.text.size());
  bar_width_ = screen_.width > taken ? std::min((screen_.width - taken) / 2, widest_bar) : 0;
  if (bar_width_ < narrowest_bar) bar_width_ = 0;
  size_t before_key = bar_width_ > 0 ? bar_width_ + gap : 0;
  print(screen_.bold(
            fmt::format("{:>{}}  {:>{}}  {:{}}key", "count", count_width_, "share", share_width, "", before_key)) +
        '\n');
}

void Ranking::add(const Result& result) {
  if (!started_) start(result);
  std::string line =
      fmt::format("{:>{}}  {:>{}}  ", with_commas(result.count), count_width_, format_share(result.share), share_width);
  if (bar_width_ > 0) {
    line += screen_.accent(screen_.bar(static_cast<double>(result.count) / static_cast<double>(highest_), bar_width_)) +
            "  ";
  }
  std::string_view key = result.text;
  line += printable(take_piece(key));
  while (!key.empty()) {
    print(line);
    line = printable(take_piece(key));
  }
  print(line + '\n');
}

}  // namespace hashcut::cli
