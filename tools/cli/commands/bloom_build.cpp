#include <fmt/format.h>
#include <hashcut/jobs/bloom.h>

#include "core/base/text.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/running/json.h"
#include "tools/cli/running/layouts.h"

namespace hashcut::cli {
namespace {

constexpr Option filter_file{"output", 'o', "FILE", "the filter to write", Role::session};
constexpr Option capacity{"capacity", 0, "N", "make room for N keys (default: the distinct keys of the input)",
                          Role::filter};
constexpr Option planned_keys{"capacity", 0, "N", "the keys that it is to hold", Role::filter};
constexpr Option counting{"counting", 0, "", "keep counters, so that keys can be removed; four times the size",
                          Role::filter};
constexpr Option intersection{"intersect", 0, "", "keep the keys that are in every filter, not in any"};

std::optional<FilterLayout> with_counters_if_asked(const Arguments& arguments, std::optional<FilterLayout> layout) {
  if (!arguments.has(counting)) return layout;
  if (layout && layout != FilterLayout::classic)
    throw usage_error(fmt::format("a --counting filter is never {}; drop --layout", layout_name(*layout)));
  return FilterLayout::counting;
}

void build(const Arguments& arguments) {
  BloomBuildOptions options;
  read_job(arguments, options);
  options.filter = arguments.required(filter_file).real_path();
  if (auto value = arguments.value(option::fpr)) options.fpr = value->rate();
  if (auto value = arguments.value(capacity)) options.capacity = value->whole(1);
  options.layout = with_counters_if_asked(arguments, read_layout(arguments));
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

void size(const Arguments& arguments) {
  if (!arguments.operands().empty()) throw arguments.mistake("bloom size reads no file");
  const std::optional<Value> keys_given = arguments.value(planned_keys);
  if (!keys_given) throw arguments.mistake("--capacity N is missing");
  const uint64_t keys = keys_given->whole(1);
  double fpr = BloomBuildOptions().fpr;
  if (auto value = arguments.value(option::fpr)) fpr = value->rate();
  std::optional<FilterLayout> layout;
  if (auto value = arguments.value(any_layout)) layout = read_any_layout(*value);
  const FilterSize filter = bloom_size(keys, fpr, with_counters_if_asked(arguments, layout));
  if (wants_json(arguments)) {
    return print(json_line({{"layout", layout_name(filter.layout)},
                            {"bytes", filter.bytes},
                            {"bits_per_key", filter.bits_per_key},
                            {"hashes", uint64_t{filter.hashes}},
                            {"capacity", keys},
                            {"fpr", filter.fpr}}));
  }
  print(
      fmt::format("layout      {}, {} hashes\n"
                  "size        {}\n"
                  "bits a key  {:.2f}\n"
                  "capacity    {} keys at {} false positives\n",
                  layout_name(filter.layout), filter.hashes, format_size(filter.bytes), filter.bits_per_key,
                  with_commas(keys), format_rate(filter.fpr)));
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

Command bloom_size_command() {
  return {
      .name = "bloom size",
      .summary = "what a filter would take, without building it",
      .forms = {"--capacity N"},
      .details = "Prints the size of a filter for N keys, and the rate of false positives that it would then have.",
      .examples = {{"bloom size --capacity 1e9", "at a rate of 1%"},
                   {"bloom size --capacity 1e9 --fpr 0.001 --layout fuse", "the smallest kind"}},
      .common = {&planned_keys, &option::fpr, &any_layout, &counting, &option::format},
      .run = size,
  };
}

}  // namespace hashcut::cli
