// From the shared options to the library's structs. Only syntax is checked here: the library judges combinations.
#pragma once

#include <hashcut/jobs/job.h>
#include <hashcut/sets/filter_layout.h>

#include <optional>

#include "tools/cli/running/options.h"
#include "tools/cli/syntax/arguments.h"

namespace hashcut::cli {

inline constexpr unsigned most_threads = 4096;

Resources read_resources(const Arguments& arguments);
void read_job(const Arguments& arguments, JobOptions& options);
// Includes read_job.
void read_set_job(const Arguments& arguments, SetOptions& options);
std::optional<FilterLayout> read_layout(const Arguments& arguments);
std::optional<Output::Format> read_format(const Arguments& arguments);
inline bool wants_json(const Arguments& arguments) { return read_format(arguments) == Output::Format::json; }

}  // namespace hashcut::cli
