// A file a command. To add one, declare it here and list it in commands.cpp.
#pragma once

#include <hashcut/jobs/count.h>

#include "tools/cli/running/operands.h"
#include "tools/cli/running/options.h"
#include "tools/cli/running/session.h"
#include "tools/cli/running/settings.h"
#include "tools/cli/syntax/arguments.h"
#include "tools/cli/syntax/command.h"

namespace hashcut::cli {

Command top_command();
Command count_command();
Command distinct_command();
Command once_command();
Command at_most_command();
Command at_least_command();
Command intersect_command();
Command subtract_command();
Command diff_command();
Command filter_command();
Command parts_command();
Command batch_command();
Command bloom_build_command();
Command bloom_add_command();
Command bloom_query_command();
Command bloom_remove_command();
Command bloom_merge_command();
Command bloom_info_command();
Command bloom_size_command();
Command split_command();
Command compare_command();
Command bench_command();
Command gen_command();
Command docs_command();

// All of their options but the operand, for a batch too.
TopOptions read_top(const Arguments& arguments);
CountOptions read_count(const Arguments& arguments);

}  // namespace hashcut::cli
