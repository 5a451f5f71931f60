#include "tools/cli/syntax/lookup.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/base/text.h"
#include "tools/cli/syntax/value.h"

namespace hashcut::cli {
namespace {

constexpr std::pair<std::string_view, std::string_view> habits[] = {
    {"uniq", "use distinct for sort -u, count for uniq -c, once for uniq -u, and at-least 2 for uniq -d"},
    {"sort", "use distinct --order key for sort -u, and top for sort | uniq -c | sort -rn"},
    {"comm", "use intersect for comm -12, subtract for comm -23, and diff for comm -3"},
    {"join", "use filter --in LIST --show-match to look records up, and intersect for the keys that files share"},
    {"grep", "use filter --match RE, or filter --in LIST for grep -Fxf"},
};

// The name that `word` begins or nearly spells, if any.
std::string_view likely_meant(std::string_view word, const std::vector<std::string_view>& names) {
  std::string_view best;
  size_t least = word.size() > 2 ? 3 : 0;
  for (std::string_view name : names) {
    size_t distance = word.size() > 2 && name.starts_with(word) ? 0 : slips_between(word, name).value_or(least);
    if (distance < least) {
      least = distance;
      best = name;
    }
  }
  return best;
}

}  // namespace

std::vector<std::string_view> names_under(std::string_view group) {
  std::vector<std::string_view> names;
  for (const Command& command : all_commands()) {
    std::vector<std::string_view> words = pieces(command.name, ' ');
    if (!group.empty() && (words.size() < 2 || words.front() != group)) continue;
    std::string_view name = group.empty() ? words.front() : words.back();
    if (names.empty() || names.back() != name) names.push_back(name);
    if (!command.alias.empty()) names.push_back(command.alias);
  }
  return names;
}

const Command& command_named_by(std::span<const std::string> words) {
  if (words.empty()) throw usage_error("a command is missing; see hashcut --help");
  const std::string& first = words.front();
  std::string two = words.size() > 1 ? first + ' ' + words[1] : "";
  bool one_word = !first.empty() && !first.contains(' ');
  for (const Command& command : all_commands()) {
    if (one_word && (command.name == first || command.alias == first || command.name == two)) return command;
  }
  if (auto members = names_under(first); one_word && !members.empty()) {
    throw usage_error(fmt::format("{} must be followed by {}", first, alternatives(members)));
  }
  if (first == "hashcut") throw usage_error("leave out the second \"hashcut\"");
  if (first.starts_with('-')) throw usage_error("the command comes before its options; see hashcut --help");
  for (const auto& [habit, advice] : habits) {
    if (first == habit) throw usage_error(fmt::format("there is no command {}; {}", habit, advice));
  }
  std::string_view meant = likely_meant(first, names_under());
  throw usage_error(fmt::format("there is no command {}; {}", excerpt(first),
                                meant.empty() ? "see hashcut --help" : fmt::format("did you mean {}?", meant)));
}

Error unknown_option(const Command& command, std::string_view word) {
  std::string advice = fmt::format("see hashcut {} --help", command.name);
  if (word.starts_with("--")) {
    word = word.substr(0, word.find('='));
    std::vector<std::string_view> owners;
    for (const Command& other : all_commands()) {
      if (other.find(word.substr(2)) != nullptr) owners.push_back(other.name);
    }
    std::vector<std::string_view> names;
    for (const Option* option : command.options()) names.push_back(option->name);
    if (!owners.empty() && command.name == "bench") {
      advice = "put -- before the job, as in hashcut bench -- top --ip FILE";
    } else if (!owners.empty()) {
      advice = "it goes with " + alternatives(owners);
    } else if (std::string_view meant = likely_meant(word.substr(2), names); !meant.empty()) {
      advice = fmt::format("did you mean --{}?", meant);
    }
  }
  return usage_error(fmt::format("{} has no option {}; {}", command.name, printable(word), advice));
}

}  // namespace hashcut::cli
