#include <fmt/format.h>
#include <hashcut/jobs/version.h>

#include <algorithm>

#include "tools/cli/manual/help.h"

namespace hashcut::cli {
namespace {

// Plain text as roff, safe at the start of a line too.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (char letter : text) {
    switch (letter) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      default:
        escaped += letter;
    }
  }
  return escaped;
}

std::string entry(const Option& option) {
  std::string letter = option.letter != 0 ? fmt::format("\\fB\\-{}\\fR, ", option.letter) : "";
  std::string value = option.is_flag() ? "" : fmt::format(" \\fI{}\\fR", roff(option.value));
  return fmt::format(".TP\n{}\\fB\\-\\-{}\\fR{}\n{}\n", letter, roff(option.name), value, roff(option.help));
}

std::string example_block(const std::vector<Example>& examples) {
  std::string text = ".PP\n.EX\n";
  for (const Example& example : examples) {
    text += fmt::format("# {}\nhashcut {}\n", roff(example.purpose), roff(example.arguments));
  }
  return text + ".EE\n";
}

// The shared sections of all commands, merged by title.
std::vector<Section> shared_sections() {
  std::vector<Section> merged;
  for (const Command& command : all_commands()) {
    for (const Section& section : command.shared) {
      auto found = std::ranges::find(merged, section.title, &Section::title);
      Options& options =
          found != merged.end() ? found->options : merged.emplace_back(Section{section.title, {}}).options;
      for (const Option* option : section.options) {
        if (!std::ranges::contains(options, option)) options.push_back(option);
      }
    }
  }
  return merged;
}

// Describes the command's own options, and names the shared ones that it takes.
std::string command_part(const Command& command, const std::vector<Section>& shared) {
  std::string text =
      fmt::format(".SS {}{}{}\n.nf\n", roff(command.name), command.alias.empty() ? "" : ", ", command.alias);
  for (std::string_view form : command.forms)
    text += fmt::format("\\fBhashcut {}\\fR {}\n", roff(command.name), roff(form));
  text += fmt::format(".fi\n.PP\n{}\n", roff(command.details));
  Options own = command.options();
  std::erase(own, &help_option);
  std::string others;
  for (const Section& section : shared) {
    std::string names;
    size_t taken = 0;
    for (const Option* option : section.options) {
      if (std::erase(own, option) > 0) names += fmt::format("{}--{}", taken++ > 0 ? ", " : "", option->name);
    }
    if (taken > 0)
      others += fmt::format(".br\n{}: {}\n", section.title, taken == section.options.size() ? "all" : roff(names));
  }
  for (const Option* option : own) text += entry(*option);
  if (!others.empty()) text += ".PP\nShared options that it takes:\n" + others;
  return text + example_block(command.examples);
}

}  // namespace

std::string man_page() {
  std::string text = fmt::format(R"(.TH HASHCUT 1 "" "hashcut {}"
.nr HY 0
.nh
.ad l
.SH NAME
hashcut \- {}
.SH SYNOPSIS
\fBhashcut\fR \fICOMMAND\fR [\fIOPTION\fR...] [\fIFILE\fR...]
.br
\fBhashcut\fR [\fICOMMAND\fR] \fB\-\-help\fR
.br
\fBhashcut \-\-version\fR
.SH DESCRIPTION
{}
.PP
Options may stand before or after the files.
A job that does not fit its memory budget spills to temporary files, and gives the same result.
{}.SH COMMANDS
)",
                                 version(), tagline, roff(about_input), example_block(first_examples()));
  std::vector<Section> shared = shared_sections();
  for (const Command& command : all_commands()) text += command_part(command, shared);
  text += ".SH SHARED OPTIONS\n";
  for (const Section& section : shared) {
    text += fmt::format(".SS {}\n", section.title);
    for (const Option* option : section.options) text += entry(*option);
  }
  return text + R"(.SH ENVIRONMENT
.TP
.B TMPDIR
where to spill, unless \-\-temp\-dir is given
.TP
.B NO_COLOR
if not empty, turns colour off
.SH EXIT STATUS
0 on success, even with no results; 2 for a mistake in the command line; 1 for any other failure.
.SH SEE ALSO
.BR sort (1),
.BR uniq (1),
.BR comm (1),
and the guide and the reference in share/doc/hashcut.
)";
}

}  // namespace hashcut::cli
