#include "tools/cli/running/estimating.h"

#include <fmt/format.h>
#include <unistd.h>

#include "tools/cli/running/json.h"
#include "tools/cli/running/session.h"
#include "tools/cli/running/settings.h"

namespace hashcut::cli {

void print_estimate(const Arguments& arguments, Resources& resources, const std::function<Estimate()>& job) {
  arguments.refuse_together(option::estimate, option::exit_code);
  const bool json = wants_json(arguments);
  const std::optional<std::string> path = output_path(arguments);
  OutputFile file = path ? OutputFile(*path) : OutputFile(STDOUT_FILENO);
  Session session(arguments, resources);
  const Estimate estimate = job();
  file.write(json ? json_line({{"estimate", estimate.results}, {"low", estimate.low}, {"high", estimate.high}})
                  : fmt::format("{}\t{}\t{}\n", estimate.results, estimate.low, estimate.high));
  commit_last(file);
  session.finish(estimate.statistics);
}

}  // namespace hashcut::cli
