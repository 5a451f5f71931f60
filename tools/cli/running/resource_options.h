// The options that say what a job may use, and how it is watched.
#pragma once

#include "tools/cli/syntax/command.h"

namespace hashcut::cli::option {

inline constexpr Option memory{"memory", 'm', "SIZE",
                               "ceiling on resident memory, from 16M (default: 1G, or half of the machine's if less)",
                               Role::resource};
inline constexpr Option threads{"threads", 't', "N", "use up to N threads (default: every CPU allowed)",
                                Role::resource};
inline constexpr Option temp_dir{"temp-dir", 'T', "DIR", "where to spill (default: $TMPDIR, else /var/tmp)",
                                 Role::resource};
inline constexpr Option temp_limit{
    "temp-limit", 0, "SIZE", "ceiling on temporary space, kept by reading files again (default: 90% of what is free)",
    Role::resource};
inline constexpr Option strategy{"strategy", 0, "auto|bitmap|hash|sort", "how to group keys; the result is the same",
                                 Role::resource};
inline constexpr Option progress{"progress", 0, "", "show progress even if standard error is no terminal",
                                 Role::session};
inline constexpr Option no_progress{"no-progress", 0, "", "never show progress", Role::session};
inline constexpr Option stats{"stats", 0, "", "say on standard error what the job did", Role::local};
inline constexpr Option stats_json{"stats-json", 0, "FILE", "write the same to FILE as JSON", Role::local};

inline Section resource_section() {
  return {"Resources",
          {&memory, &threads, &temp_dir, &temp_limit, &strategy, &progress, &no_progress, &stats, &stats_json}};
}

}  // namespace hashcut::cli::option
