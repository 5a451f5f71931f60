#include <fmt/format.h>
#include <hashcut/jobs/parts.h>

#include "core/base/text.h"
#include "core/keys/quoting.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/running/terminal.h"

namespace hashcut::cli {
namespace {

constexpr size_t longest_shown = 200;

std::string json_string(std::string_view text) {
  std::string quoted;
  write_json_string(text, StrayBytes::replace, [&](std::string_view piece) { quoted += piece; });
  return quoted;
}

void print_json(const RecordParts& found) {
  std::string members;
  for (const auto& [name, value] : found.named) {
    members += fmt::format("{}{}:{}", members.empty() ? "" : ",", json_string(name), json_string(value));
  }
  print(fmt::format("{{\"format\":{},\"parts\":{{{}}}}}\n", json_string(found.format), members));
}

void print_plain(const RecordParts& found) {
  size_t width = 2;
  for (const auto& [name, value] : found.named) width = std::max(width, std::min<size_t>(printable(name).size(), 40));
  const auto print_part = [&](std::string_view name, std::string_view value) {
    const std::string shown = printable(value.substr(0, longest_shown)) + (value.size() > longest_shown ? "..." : "");
    print(shown.empty() ? fmt::format("  {}\n", printable(name))
                        : fmt::format("  {:{}}  {}\n", printable(name), width, shown));
  };
  print(fmt::format("format: {}\n", found.format));
  if (!found.named.empty()) print("by name:\n");
  for (const auto& [name, value] : found.named) print_part(name, value);
  if (!found.fields.empty())
    print(found.format == "csv" ? "by field number, beside a name or with -d:\n" : "by field number:\n");
  for (size_t i = 0; i < found.fields.size(); ++i) print_part(std::to_string(i + 1), found.fields[i]);
}

void run(const Arguments& arguments) {
  PartsOptions options;
  read_job(arguments, options);
  options.input = read_operand(arguments);
  (wants_json(arguments) ? print_json : print_plain)(parts(options));
}

}  // namespace

Command parts_command() {
  using namespace option;
  return {
      .name = "parts",
      .summary = "a file's format, and the parts of its first record",
      .forms = {"[FILE]"},
      .details = "Shows the names and field numbers that -c, -f, --where and the other options for a PART can take.",
      .examples = {{"parts access.log", "what can be asked of this log"},
                   {"parts --log-format '$remote_addr $status $request_time' app.log", "try a template"}},
      .common = {&format, &input_format, &log_format, &pattern, &json_records, &delimiter, &quoted, &header, &encoding,
                 &zero_terminated, &memory},
      .run = run,
  };
}

}  // namespace hashcut::cli
