#include <hashcut/jobs/bloom.h>

#include "tools/cli/commands/commands.h"

namespace hashcut::cli {
namespace {

constexpr Option print_new{"print-new", 0, "",
                           "print the keys that were not there; misses about the filter's rate of them"};
constexpr Option invert{"invert", 'v', "", "print the records whose key is surely absent"};

template <typename Job>
Job read_filter_job(const Arguments& arguments) {
  if (arguments.operands().empty()) throw arguments.mistake("the filter file is missing");
  Job options;
  read_job(arguments, options);
  options.filter = arguments.operands().front();
  options.input = read_operand(arguments, 1);
  return options;
}

void add(const Arguments& arguments) {
  bool prints = arguments.has(print_new);
  if (!prints && (arguments.has(option::output) || read_format(arguments) || arguments.has(option::total))) {
    throw usage_error("--output, --format and --total need --print-new; the filter itself is changed in place");
  }
  auto options = read_filter_job<BloomAddOptions>(arguments);
  options.overfill = arguments.has(option::overfill);
  Session session(arguments, options.resources);
  session.finish(prints ? bloom_add_new(options, session.output()) : bloom_add(options));
}

void query(const Arguments& arguments) {
  auto options = read_filter_job<BloomQueryOptions>(arguments);
  options.invert = arguments.has(invert);
  Session session(arguments, options.resources);
  session.finish(bloom_query(options, session.streamed_output()));
}

void remove(const Arguments& arguments) {
  auto options = read_filter_job<BloomOptions>(arguments);
  Session session(arguments, options.resources);
  session.finish(bloom_remove(options));
}

}  // namespace

Command bloom_add_command() {
  using namespace option;
  return {
      .name = "bloom add",
      .summary = "add keys to a filter",
      .forms = {"FILTER [FILE...]"},
      .details = "Adds keys to the filter, all or none. Several writers may run at once; they take turns.",
      .examples = {{"bloom add seen.bloom today.txt", "remember more keys"},
                   {"bloom add --print-new seen.bloom today.txt", "and print the new ones"}},
      .common = {&print_new, &overfill, &field, &column, &memory},
      .shared = job_sections({&output, &key_format, &total}),
      .run = add,
  };
}

Command bloom_query_command() {
  using namespace option;
  return {
      .name = "bloom query",
      .summary = "the records whose key may be in a filter",
      .forms = {"[-v] FILTER [FILE...]"},
      .details = "Prints whole records in input order: every one whose key was added, and a few others.",
      .examples = {{"bloom query seen.bloom urls.txt", "probably seen before"},
                   {"bloom query -v seen.bloom urls.txt", "certainly new"}},
      .common = {&invert, &field, &column, &memory},
      .shared = job_sections({&output, &total}),
      .run = query,
  };
}

Command bloom_remove_command() {
  return {
      .name = "bloom remove",
      .summary = "take keys out of a counting filter",
      .forms = {"FILTER [FILE...]"},
      .details =
          "Undoes one insertion for each record, in a filter that was built with --counting. Remove only keys "
          "that were added: removing others can make the filter forget true keys.",
      .examples = {{"bloom remove live.bloom expired.txt", "forget these keys"}},
      .common = {&option::field, &option::column, &option::memory},
      .shared = option::job_sections({}),
      .run = remove,
  };
}

}  // namespace hashcut::cli
