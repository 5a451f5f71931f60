// The libFuzzer entry point. HASHCUT_FUZZ_TARGET names the parser; tools/fuzz sets it.
#include <fmt/format.h>
#include <hwy/targets.h>

#include <cstdint>
#include <cstdlib>
#include <map>
#include <vector>

#include "tests/support/parser_checks.h"

namespace {

using namespace hashcut::test;
using Check = std::string (*)(std::string_view);

std::vector<Check> chosen_checks() {
  const std::map<std::string_view, std::vector<Check>> targets = {
      {"fields", {check_fields}},
      {"csv", {check_record_ends, check_csv}},
      {"tsv", {check_tsv}},
      {"json_cutter", {check_json_cutter}},
      {"lists", {check_list_entry}},
      {"w3c", {check_w3c}},
      {"addresses", {check_address}},
      {"decimals", {check_decimal}},
      {"times", {check_time}},
      {"templates", {check_template}},
      {"integers", {check_integer}},
      {"json_strings", {check_json_string}},
      {"json_lines", {check_json_lines}},
      {"filter_file", {check_filter_file, check_sealed_filter_file}}};
  const char* name = std::getenv("HASHCUT_FUZZ_TARGET");
  return targets.at(name != nullptr ? name : "fields");
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::vector<Check> checks = chosen_checks();
  static const std::vector<int64_t> instruction_sets = hwy::SupportedAndGeneratedTargets();
  hwy::SetSupportedTargetsForTest(instruction_sets[size % instruction_sets.size()]);
  for (const Check check : checks) {
    const std::string mistake = check({reinterpret_cast<const char*>(data), size});
    if (mistake.empty()) continue;
    fmt::print(stderr, "wrong: {}\n", mistake);
    std::abort();
  }
  return 0;
}
