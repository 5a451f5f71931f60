#include "tools/cli/commands/commands.h"

namespace hashcut::cli {

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands{
      top_command(),          count_command(),       distinct_command(),    once_command(),       at_most_command(),
      at_least_command(),     intersect_command(),   subtract_command(),    diff_command(),       filter_command(),
      batch_command(),        parts_command(),       bloom_build_command(), bloom_add_command(),  bloom_query_command(),
      bloom_remove_command(), bloom_merge_command(), bloom_info_command(),  bloom_size_command(), split_command(),
      compare_command(),      bench_command(),       gen_command(),         docs_command(),
  };
  return commands;
}

}  // namespace hashcut::cli
