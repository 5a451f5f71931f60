#include <fmt/format.h>
#include <hashcut/jobs/bloom.h>

#include "core/base/text.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/running/json.h"
#include "tools/cli/running/layouts.h"

namespace hashcut::cli {
namespace {

std::string type_name(const KeyOptions& keys) {
  if (keys.type == KeyType::text) return keys.domain ? "domain" : "text";
  return keys.type == KeyType::integer ? "int" : "ip";
}

std::string as_json(const FilterInfo& info) {
  Fields fields{{"version", uint64_t{info.version}},
                {"layout", layout_name(info.layout)},
                {"bytes", info.bytes},
                {"cells", info.cells},
                {"hashes", uint64_t{info.hashes}},
                {"capacity", info.capacity},
                {"fpr", info.fpr},
                {"estimated_keys", info.estimated_keys},
                {"current_fpr", info.current_fpr},
                {"key_type", type_name(info.keys)},
                {"ignore_case", info.keys.fold_case},
                {"trim", info.keys.trim},
                {"mask", nullptr}};
  if (info.keys.mask) fields.back().second = fmt::format("{},{}", info.keys.mask->v4, info.keys.mask->v6);
  return json_line(fields);
}

std::string as_text(const FilterInfo& info) {
  std::string keys = type_name(info.keys);
  if (info.keys.mask) keys += fmt::format(" --mask {},{}", info.keys.mask->v4, info.keys.mask->v6);
  if (info.keys.fold_case) keys += " --ignore-case";
  if (info.keys.trim) keys += " --trim";
  return fmt::format(
      "layout          {}, {} hashes\n"
      "size            {}\n"
      "key type        {}\n"
      "capacity        {} keys at {} false positives\n"
      "estimated keys  {}\n"
      "present rate    {} false positives\n",
      layout_name(info.layout), info.hashes, format_size(info.bytes), keys, with_commas(info.capacity),
      format_rate(info.fpr), with_commas(info.estimated_keys), format_rate(info.current_fpr));
}

void run(const Arguments& arguments) {
  if (arguments.operands().size() != 1) throw arguments.mistake("bloom info takes one filter file");
  bool json = wants_json(arguments);
  FilterInfo info = bloom_info(arguments.operands().front(), read_resources(arguments));
  print(json ? as_json(info) : as_text(info));
}

}  // namespace

Command bloom_info_command() {
  return {
      .name = "bloom info",
      .summary = "a filter's shape, fill and present error rate",
      .forms = {"FILTER"},
      .details = "Reads the whole filter, checks it, and describes it.",
      .examples = {{"bloom info seen.bloom", "how full is it?"}},
      .common = {&option::format, &option::memory, &option::threads, &option::temp_dir},
      .run = run,
  };
}

}  // namespace hashcut::cli
