#include "tests/support/log_questions.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <numeric>
#include <set>

namespace hashcut::test {
namespace {

constexpr int64_t midnight = 1798848000;
constexpr int64_t hour = 3600;

std::string spell_time(int64_t time, const char* format) {
  const std::time_t seconds = time;
  std::tm fields{};
  char text[64];
  return {text, std::strftime(text, sizeof(text), format, gmtime_r(&seconds, &fields))};
}

std::string spell_client(uint32_t client) { return fmt::format("10.0.{}.{}", client / 256, client % 256); }

std::string spell_billionths(int64_t billionths) {
  std::string text = fmt::format("{}{}.{:09}", billionths < 0 ? "-" : "", std::abs(billionths) / 1'000'000'000,
                                 std::abs(billionths) % 1'000'000'000);
  text.erase(text.find_last_not_of('0') + 1);
  return text.ends_with('.') ? text.substr(0, text.size() - 1) : text;
}

struct Seen {
  std::vector<int64_t> weights;
  std::set<int> statuses;
};

int64_t billionths_of(const Seen& seen, const RecordOptions& records) {
  const int64_t count = std::ssize(seen.weights),
                sum = std::accumulate(seen.weights.begin(), seen.weights.end(), int64_t{0});
  if (!records.weight) return (records.distinct ? std::ssize(seen.statuses) : count) * 1'000'000'000;
  if (records.by == By::min) return std::ranges::min(seen.weights);
  if (records.by == By::max) return std::ranges::max(seen.weights);
  return records.by == By::mean ? std::llrint(static_cast<long double>(sum) / static_cast<long double>(count)) : sum;
}

}  // namespace

SampleLog::SampleLog(const Scratch& folder, size_t requests, size_t distinct_paths, Random& random) {
  std::string texts[] = {"", "", "", "status,time,bytes,client,path\n"};
  for (size_t i = 0; i < requests; ++i) {
    Request request{static_cast<uint32_t>(random.below(random.pick({5, 3000}))),
                    midnight + static_cast<int64_t>(random.below(6 * hour)),
                    fmt::format("/files/of/some/length/{}", random.below(random.one_in(5) ? 4 : distinct_paths)),
                    random.pick({200, 200, 304, 404, 500})};
    if (!random.one_in(9))
      request.thousandths = (static_cast<int64_t>(random.below(300)) - 100) * random.pick({1, 1000, 1000});
    const std::string client = spell_client(request.client), iso = spell_time(request.time, "%FT%TZ");
    const std::string weight = request.thousandths ? spell_billionths(*request.thousandths * 1'000'000) : "-";
    const std::string lines[] = {
        fmt::format("{} - - [{}] \"GET {}?q HTTP/1.1\" {} {}\n", client,
                    spell_time(request.time + hour, "%d/%b/%Y:%T +0100"), request.path, request.status, weight),
        fmt::format("{{\"ts\":{},\"client\":\"{}\",\"path\":\"{}\",\"status\":{},\"bytes\":\"{}\"}}\n", request.time,
                    client, request.path, request.status, weight),
        fmt::format("time={} msg=\"status=1\" client={} path={} status={} bytes={}\n", iso, client, request.path,
                    request.status, weight),
        fmt::format("{},{},{},{},\"{}\"\n", request.status, iso, weight, client, request.path)};
    const size_t format = random.below(std::size(lines));
    texts[format] += lines[format];
    requests_.push_back(std::move(request));
  }
  for (const std::string& text : texts) paths_.push_back(folder.write(fmt::format("log{}", paths_.size()), text));
}

TopOptions SampleLog::question(Random& random) const {
  TopOptions question{.input = {paths_}, .limit = random.pick<uint64_t>({1, 3, 5000, UINT64_MAX, UINT64_MAX})};
  using Names = std::vector<std::string>;
  const auto parts = random.pick<Names>({{"path"}, {"path"}, {"client"}, {"client", "path"}, {}});
  RecordOptions& records = question.records;
  records.zone = "UTC";
  if (!parts.empty()) question.input.selector = {Selector::Kind::columns, parts};
  if (!parts.empty() && parts[0] == "client") question.keys.type = KeyType::address;
  if (parts.empty() || random.one_in(3)) records.every = std::chrono::hours(2);
  if (question.limit != UINT64_MAX && random.one_in(2)) records.per = "status";
  if (random.one_in(3)) records.where = {{"status", "304", random.one_in(2), Condition::Test::at_least}};
  if (random.one_in(3)) records.since = std::chrono::sys_seconds(std::chrono::seconds(midnight + hour));
  if (random.one_in(2)) {
    records.weight = "bytes";
    records.by = random.pick({By::sum, By::min, By::max, By::mean});
  } else if (random.one_in(2)) {
    records.distinct = "status";
  }
  return question;
}

std::string SampleLog::answer(const TopOptions& question) const {
  const RecordOptions& records = question.records;
  const std::vector<std::string>& parts = question.input.selector.parts;
  // The group; the address, to sort by; and the key.
  using Key = std::tuple<std::string, uint32_t, std::string>;
  std::map<Key, Seen> keys;
  for (const Request& request : requests_) {
    if (!records.where.empty() && (request.status >= 304) != records.where[0].equal) continue;
    if (records.since && request.time < midnight + hour) continue;
    if (records.weight && !request.thousandths && records.by != By::sum) continue;
    const std::string interval = spell_time(request.time - request.time % (2 * hour), "%FT%TZ");
    std::string group = records.every && !parts.empty() ? interval + '\t' : "", key = parts.empty() ? interval : "";
    if (records.per) group += fmt::format("{}\t", request.status);
    for (const std::string& part : parts)
      key += (key.empty() ? "" : "\t") + (part == "path" ? request.path : spell_client(request.client));
    Seen& seen = keys[{group, question.keys.type == KeyType::address ? request.client : 0, key}];
    seen.weights.push_back(request.thousandths.value_or(0) * 1'000'000);
    seen.statuses.insert(request.status);
  }
  // `count --every` prints by interval even where that is the whole key.
  const bool goes_by_key = parts.empty() && question.limit == UINT64_MAX;
  std::vector<std::pair<int64_t, const Key*>> rows;
  rows.reserve(keys.size());
  for (const auto& [key, seen] : keys) rows.emplace_back(billionths_of(seen, records), &key);
  std::ranges::stable_sort(rows, {}, [&](const auto& row) {
    return std::pair(std::string_view(std::get<0>(*row.second)), goes_by_key ? 0 : -row.first);
  });
  std::string text;
  std::map<std::string, uint64_t> printed;
  for (const auto& [measure, key] : rows) {
    const auto& [group, client, rest] = *key;
    if (printed[group]++ < question.limit) text += fmt::format("{}\t{}{}\n", spell_billionths(measure), group, rest);
  }
  return text;
}

Statistics ask(const TopOptions& question, const Output& output) {
  if (question.limit != UINT64_MAX) return top(question, output);
  return count({static_cast<const JobOptions&>(question), question.input}, output);
}

}  // namespace hashcut::test
