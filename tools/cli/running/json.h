// The one place that uses nlohmann-json.
#pragma once

#include <hashcut/base/statistics.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace hashcut::cli {

using Fields =
    std::vector<std::pair<std::string_view, std::variant<std::nullptr_t, bool, uint64_t, double, std::string>>>;

// One object and a newline.
std::string json_line(const Fields& fields);

// `first`, and then what --stats-json writes under other names.
Fields with_statistics(Fields first, const Statistics& statistics);
Statistics statistics_from_json(std::string_view text);

}  // namespace hashcut::cli
