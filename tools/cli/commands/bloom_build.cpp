#include <hashcut/jobs/bloom.h>

#include "tools/cli/commands/commands.h"

namespace hashcut::cli {
namespace {

constexpr Option filter_file{"output", 'o', "FILE", "the filter to write", Role::session};
constexpr Option capacity{"capacity", 0, "N", "make room for N keys (default: the distinct keys of the input)",
                          Role::filter};
constexpr Option counting{"counting", 0, "", "keep counters, so that keys can be removed; four times the size",
                          Role::filter};
constexpr Option intersection{"intersect", 0, "", "keep the keys that are in every filter, not in any"};

void build(const Arguments& arguments) {
  BloomBuildOptions options;
  read_job(arguments, options);
  options.filter = arguments.required(filter_file).real_path();
  if (auto value = arguments.value(option::fpr)) options.fpr = value->rate();
  if (auto value = arguments.value(capacity)) options.capacity = value->whole(1);
  options.layout = read_layout(arguments);
  if (arguments.has(counting)) {
    if (options.layout == FilterLayout::blocked)
      throw usage_error("a --counting filter is never blocked; drop --layout");
    options.layout = FilterLayout::counting;
  }
  options.overfill = arguments.has(option::overfill);
  options.input = read_operand(arguments);
  Session session(arguments, options.resources);
  session.finish(bloom_build(options));
}

void merge(const Arguments& arguments) {
  BloomMergeOptions options;
  options.resources = read_resources(arguments);
  options.filter = arguments.required(filter_file).real_path();
  options.inputs = arguments.operands();
  if (options.inputs.empty()) throw arguments.mistake("the filters to merge are missing");
  options.intersect = arguments.has(intersection);
  options.overfill = arguments.has(option::overfill);
  Session session(arguments, options.resources);
  session.finish(bloom_merge(options));
}

}  // namespace

Command bloom_build_command() {
  using namespace option;
  return {
      .name = "bloom build",
      .summary = "store keys in a Bloom filter file",
      .forms = {"-o FILTER [FILE...]"},
      .details =
          "Writes a filter that says whether a key may be among those of the input. It remembers --int, --ip, "
          "--mask, -i and --trim. Give --capacity if keys will be added later, or filters merged.",
      .examples = {{"bloom build -o seen.bloom urls.txt", "sized for these keys"},
                   {"bloom build -o f --capacity 1e9 /dev/null", "empty, with room to grow"}},
      .common = {&filter_file, &fpr, &capacity, &layout, &counting, &overfill, &memory},
      .shared = job_sections({}, {&slice}),
      .run = build,
  };
}

Command bloom_merge_command() {
  return {
      .name = "bloom merge",
      .summary = "combine filters of one shape",
      .forms = {"[--intersect] -o FILTER A B..."},
      .details =
          "Writes the union or the intersection of filters that were built with the same --capacity, --fpr, "
          "layout and key options.",
      .examples = {{"bloom merge -o all.bloom a.bloom b.bloom", "the keys of both"}},
      .common = {&filter_file, &intersection, &option::overfill},
      .shared = {option::resource_section()},
      .run = merge,
  };
}

}  // namespace hashcut::cli
