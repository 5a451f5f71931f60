#include "tests/support/reference.h"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>
#include <unordered_map>

namespace hashcut::test {

namespace {

using Counts = std::unordered_map<std::string_view, uint64_t>;

struct Winner {
  const SampleRecord* record;
  std::string_view rank;
  uint64_t count;
};

Counts counts_of(const SampleOperand& operand) {
  Counts counts(operand.size());
  for (const SampleRecord& record : operand) {
    if (record.key) counts[record.key->rank] += record.weight;
  }
  return counts;
}

bool wins(const Job& job, std::string_view key, const std::vector<Counts>& counts) {
  const uint64_t count = counts[0].at(key);
  switch (job.command) {
    case Command::count:
    case Command::at_most:
    case Command::at_least:
      return count >= job.min && count <= job.max;
    case Command::once:
      return count == 1;
    case Command::intersect:
    case Command::filter_in:
      return std::all_of(counts.begin(), counts.end(), [&](const Counts& other) { return other.contains(key); });
    case Command::subtract:
    case Command::filter_not_in:
      return !counts[1].contains(key);
    default:
      return true;
  }
}

bool keeps_records_with_no_key(const Job& job) {
  return job.command == Command::filter_not_in ||
         (job.rows && (job.command == Command::distinct || job.command == Command::subtract));
}

Order order_of(const Job& job) {
  if (job.order != Order::natural) return job.order;
  if (job.counts()) return Order::count;
  return job.keys.type == KeyType::text || job.rows || job.filters() ? Order::input : Order::key;
}

std::string printed(const Job& job, const Winner& winner) {
  if (job.rows || job.filters() || !winner.record->key) return winner.record->row;
  const char ending = job.records.nul_terminated ? '\0' : '\n';
  const std::string& key = winner.record->key->printed;
  return (job.counts() ? std::to_string(winner.count) + '\t' : "") + (!key.contains(ending) ? key : json_string(key)) +
         ending;
}

using Records = std::vector<const SampleRecord*>;

// The first records with each value have partners.
std::string without_partners(const Records& records, const Records& others, char mark) {
  std::map<std::string_view, uint64_t> partners;
  for (const SampleRecord* other : others) ++partners[other->value];
  std::string lines;
  for (const SampleRecord* record : records) {
    if (uint64_t& left = partners[record->value]; left > 0) {
      --left;
    } else {
      lines.append({mark, '\t'}).append(record->row);
    }
  }
  return lines;
}

std::vector<std::string> differences(const std::vector<SampleOperand>& operands) {
  std::map<std::string_view, std::array<Records, 2>> by_key;
  for (const size_t side : {0, 1}) {
    for (const SampleRecord& record : operands[side]) {
      by_key[record.key ? record.key->rank : std::string_view()][side].push_back(&record);
    }
  }
  std::vector<std::string> results;
  for (const auto& [key, sides] : by_key) {
    const auto& [before, after] = sides;
    std::string lines = without_partners(before, after, after.empty() ? '-' : '<') +
                        without_partners(after, before, before.empty() ? '+' : '>');
    if (!lines.empty()) results.push_back(std::move(lines));
  }
  return results;
}

// What --show-match prints in front of a record, by its key.
using Entries = std::unordered_map<std::string_view, std::string>;

Entries first_entries(const SampleOperand& list) {
  Entries entries;
  for (const SampleRecord& entry : list) {
    const size_t ending = entry.row.ends_with("\r\n") ? 2 : 1;
    entries.try_emplace(entry.key->rank, entry.row.substr(0, entry.row.size() - ending) + '\t');
  }
  return entries;
}

}  // namespace

std::vector<std::string> reference_results(const Job& job, const std::vector<SampleOperand>& operands) {
  if (job.command == Command::diff) return differences(operands);
  std::vector<Counts> counts(operands.size());
  std::transform(operands.begin(), operands.end(), counts.begin(), counts_of);

  std::vector<Winner> winners;
  Counts seen(operands[0].size());
  for (const SampleRecord& record : operands[0]) {
    if (!record.key) {
      if (keeps_records_with_no_key(job)) winners.push_back({&record, {}, 0});
      continue;
    }
    const std::string& key = record.key->rank;
    const uint64_t wanted = job.keep == KeptRows::last ? counts[0][key] : 1;
    const bool stands_for_key = job.filters() || job.keep == KeptRows::all || ++seen[key] == wanted;
    if (stands_for_key && wins(job, key, counts)) winners.push_back({&record, key, counts[0][key]});
  }

  if (const Order order = order_of(job); order == Order::key || order == Order::count) {
    std::stable_sort(winners.begin(), winners.end(), [&](const Winner& a, const Winner& b) {
      return order == Order::count && a.count != b.count ? a.count > b.count : a.rank < b.rank;
    });
  }
  if (job.command == Command::top && winners.size() > job.max) winners.resize(job.max);

  std::vector<std::string> results;
  results.reserve(winners.size());
  const auto entries = job.show_match ? first_entries(operands[1]) : Entries();
  for (const Winner& winner : winners)
    results.push_back((job.show_match ? entries.at(winner.rank) : "") + printed(job, winner));
  return results;
}

}  // namespace hashcut::test
