#include "tools/cli/syntax/command.h"

#include <algorithm>

namespace hashcut::cli {

std::vector<std::string_view> pieces(std::string_view text, char separator) {
  std::vector<std::string_view> found;
  for (size_t end = 0; (end = text.find(separator)) != text.npos; text.remove_prefix(end + 1)) {
    found.push_back(text.substr(0, end));
  }
  found.push_back(text);
  return found;
}

std::vector<std::string_view> Option::choices() const {
  if (!value.contains('|')) return {};
  return pieces(value, '|');
}

std::vector<Section> Command::sections() const {
  std::vector<Section> all{{"Options", common}};
  all.front().options.push_back(&help_option);
  for (Section section : shared) {
    std::erase_if(section.options, [&](const Option* option) { return std::ranges::contains(common, option); });
    if (!section.options.empty()) all.push_back(section);
  }
  return all;
}

Options Command::options() const {
  Options all;
  for (const Section& section : sections()) all.insert(all.end(), section.options.begin(), section.options.end());
  return all;
}

const Option* Command::find(std::string_view long_name) const {
  for (const Option* option : options()) {
    if (option->name == long_name) return option;
  }
  return nullptr;
}

}  // namespace hashcut::cli
