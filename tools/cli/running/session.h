#pragma once

#include <hashcut/base/resources.h>
#include <hashcut/base/statistics.h>
#include <hashcut/emit/output.h>

#include <functional>
#include <optional>
#include <string>

#include "core/io/output_file.h"
#include "tools/cli/running/progress.h"
#include "tools/cli/syntax/arguments.h"

namespace hashcut::cli {

// Thrown under --exit-code, when a job that has results is over.
struct HasResults {};

// What surrounds every job: progress while it runs, a place for its results, and notes and statistics afterwards.
class Session {
 public:
  // Has `resources` report here, so the session must outlive the job.
  Session(const Arguments& arguments, Resources& resources);

  // Where -o, --format and --total send the results.
  Output output();
  // The same, for a job that gives results while it still reads.
  Output streamed_output();
  // The same, for a job that prints its totals by itself.
  Output unreduced_output();
  void finish(const Statistics& statistics);

 private:
  void place_files(const Statistics& statistics);

  const Arguments& arguments_;
  ProgressLine progress_;
  // Results go to a terminal, or down a pipe that may end at one.
  bool shares_screen_ = false;
  // Opened before the job, so that a wrong path does not waste it.
  std::optional<OutputFile> stats_file_;
  std::optional<OutputFile> total_file_;
};

// The path that -o names, or nothing for standard output.
std::optional<std::string> output_path(const Arguments& arguments);

// Where -o and --format send the results.
Output output_for(const Arguments& arguments);
// What --total prints.
std::string total_line(const Arguments& arguments, uint64_t total);

// For a command that writes one file and runs no job.
void commit_last(OutputFile& file);

// Calls `write`, for output whose reader may leave without ending the command.
void write_aside(const std::function<void()>& write);

}  // namespace hashcut::cli
