#include "core/project/tally.h"

#include <algorithm>

namespace hashcut {

void AddressCensus::add(std::span<const Line> lines) {
  lines_.insert(lines_.end(), lines.begin(), lines.end());
  std::sort(lines_.begin(), lines_.end());
  lines_.resize(std::min(lines_.size(), capacity));
}

bool AddressCensus::is_mostly_clear() const {
  return 2 * std::ranges::count(lines_, true, &Line::is_clear) > std::ssize(lines_);
}

void Tally::add(const Tally& other) {
  records += other.records;
  ruled_out += other.ruled_out;
  parsed += other.parsed;
  unmatched += other.unmatched;
  skipped += other.skipped;
  looks_counted |= other.looks_counted;
  total_count += other.total_count;
  for (const auto remark : {&Tally::first_skipped, &Tally::first_unclear, &Tally::first_ruled_out}) {
    if (other.*remark && (other.*remark)->is_before(this->*remark)) this->*remark = other.*remark;
  }
  census.add(other.census.lines());
  parts.resize(other.parts.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    parts[i].found |= other.parts[i].found;
    if (!other.parts[i].nearest.empty()) parts[i].offer(other.parts[i].nearest_slips, other.parts[i].nearest);
  }
}

}  // namespace hashcut
