#include "tools/cli/running/json.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace hashcut::cli {
namespace {

using Json = nlohmann::ordered_json;

void for_each_member(auto& statistics, auto visit) {
  visit("records", statistics.records);
  visit("skipped", statistics.skipped);
  visit("results", statistics.results);
  visit("input_bytes", statistics.input_bytes);
  visit("seconds", statistics.seconds);
  visit("memory_bytes", statistics.memory_bytes);
  visit("peak_memory_bytes", statistics.peak_memory_bytes);
  visit("peak_temp_bytes", statistics.peak_temp_bytes);
  visit("threads", statistics.threads);
  visit("strategy", statistics.strategy);
  visit("recuts", statistics.recuts);
  visit("folds", statistics.folds);
  visit("bits_per_key", statistics.bits_per_key);
  visit("fpr", statistics.predicted_fpr);
  visit("dropped", statistics.dropped);
  visit("passes", statistics.passes);
  visit("temp_written_bytes", statistics.temp_written_bytes);
  visit("buckets", statistics.buckets);
  visit("bitmap_bytes", statistics.bitmap_bytes);
}

}  // namespace

std::string json_line(const Fields& fields) {
  Json object = Json::object();
  for (const auto& field : fields) {
    std::visit([&](const auto& value) { object[std::string(field.first)] = value; }, field.second);
  }
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Fields with_statistics(Fields first, const Statistics& statistics) {
  for_each_member(statistics, [&]<typename Member>(std::string_view name, const Member& member) {
    using Wide = std::conditional_t<std::is_integral_v<Member>, uint64_t, Member>;
    if (!std::ranges::contains(first, name, &Fields::value_type::first)) first.emplace_back(name, Wide{member});
  });
  return first;
}

Statistics statistics_from_json(std::string_view text) {
  Json object = Json::parse(text);
  Statistics statistics;
  for_each_member(statistics, [&](const char* name, auto& member) { object.at(name).get_to(member); });
  return statistics;
}

}  // namespace hashcut::cli
