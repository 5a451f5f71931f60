#include "tools/cli/manual/help.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "tools/cli/running/terminal.h"
#include "tools/cli/syntax/lookup.h"

namespace hashcut::cli {
namespace {

class Page {
 public:
  void heading(std::string_view title) { text_ += fmt::format("\n{}\n", screen_.bold(fmt::format("{}:", title))); }
  void line(std::string_view text) { text_ += fmt::format("{}\n", text); }
  void paragraph(std::string_view text) { wrap("", text, 0); }

  // `text` starts at `column`, or on the next line if `term` is in the way or the screen is narrow.
  void entry(const std::string& term, std::string_view text, size_t column) {
    constexpr size_t least_room = 32;
    if (column + least_room > width_) column = 8;
    if (term.size() + 2 <= column) return wrap(term, text, column);
    line(term);
    wrap("", text, column);
  }

  void examples(const std::vector<Example>& examples) {
    heading("Examples");
    size_t widest = 0;
    size_t longest_purpose = 0;
    for (const Example& example : examples) {
      widest = std::max(widest, example.arguments.size());
      longest_purpose = std::max(longest_purpose, example.purpose.size());
    }
    bool beside = std::string_view("  hashcut   # ").size() + widest + longest_purpose <= width_;
    for (const Example& example : examples) {
      std::string comment = screen_.dim(fmt::format("# {}", example.purpose));
      line(beside ? fmt::format("  hashcut {:{}}  {}", example.arguments, widest, comment)
                  : fmt::format("  {}\n  hashcut {}", comment, example.arguments));
    }
  }

  const std::string& text() const { return text_; }

 private:
  void wrap(std::string start, std::string_view text, size_t column) {
    start.resize(column, ' ');
    for (std::string_view word : pieces(text, ' ')) {
      if (start.size() > column && start.size() + 1 + word.size() > width_) {
        line(start);
        start.assign(column, ' ');
      }
      if (start.size() > column) start += ' ';
      start += word;
    }
    line(start);
  }

  Screen screen_{STDOUT_FILENO};
  size_t width_ = screen_.is_terminal ? std::min<size_t>(screen_.width, 110) : 100;
  std::string text_;
};

std::string spelling(const Option& option) {
  std::string letter = option.letter != 0 ? fmt::format("-{},", option.letter) : "";
  return fmt::format("  {:3} --{}{}{}", letter, option.name, option.is_flag() ? "" : " ", option.value);
}

std::string command_help(const Command& command) {
  Page page;
  page.paragraph(fmt::format("hashcut {}: {}", command.name, command.summary));
  page.examples(command.examples);
  page.heading("Usage");
  for (std::string_view form : command.forms) page.line(fmt::format("  hashcut {} {}", command.name, form));
  page.line("");
  page.paragraph(command.details);
  for (const Section& section : command.sections()) {
    page.heading(section.title);
    for (const Option* option : section.options) page.entry(spelling(*option), option->help, 28);
  }
  return page.text();
}

// `group` may be empty, for every command.
std::string overview(std::string_view group) {
  Page page;
  page.paragraph(fmt::format("hashcut: {}", tagline));
  std::vector<const Command*> listed;
  std::vector<Example> examples;
  for (const Command& command : all_commands()) {
    if (!command.name.starts_with(group)) continue;
    listed.push_back(&command);
    examples.push_back(command.examples.front());
  }
  page.examples(group.empty() ? first_examples() : examples);
  page.heading("Commands");
  for (const Command* command : listed) {
    page.entry(fmt::format("  {}{}{}", command->name, command->alias.empty() ? "" : ", ", command->alias),
               command->summary, 19);
  }
  page.line("");
  page.paragraph(about_input);
  page.line("");
  page.paragraph("hashcut COMMAND --help shows a command's examples and options; hashcut --version, the version.");
  return page.text();
}

}  // namespace

const std::vector<Example>& first_examples() {
  static const std::vector<Example> examples{
      {"top --ip access.log*", "the ten busiest addresses"},
      {"once --int ids.txt", "integers that occur just once"},
      {"intersect a.txt b.txt -m 256M", "shared lines, in 256 MiB"},
      {"compare a.txt b.txt", "exact against approximate"},
  };
  return examples;
}

std::string help_on(std::span<const std::string> words) {
  if (words.empty()) return overview("");
  if (words.size() == 1 && is_group(words[0])) return overview(words[0]);
  return command_help(command_named_by(words));
}

}  // namespace hashcut::cli
