// Commands and their options as data. Parsing, --help, the man page and the shell completions all read these.
#pragma once

#include <string_view>
#include <vector>

namespace hashcut::cli {

class Arguments;

// The step of a job that an option belongs to. A cluster's driver passes it to that step's tasks.
enum class Role {
  reading,   // how records are read, in every operand
  operand,   // the same, but it is given once for all operands or once for each
  selector,  // the same, and all selectors count as one option
  key_form,  // needed wherever keys are read, even from counts
  resource,
  result,
  filter,   // the shape of a Bloom filter
  divider,  // starts the next operand
  session,  // concerns only the process that the user started
  local,    // needs the whole job in one process
};

// An option is known by its address, so each is defined once, as a constant.
struct Option {
  std::string_view name;
  char letter = 0;
  // Empty for a flag. "a|b" lists the choices; FILE and DIR complete as paths.
  std::string_view value;
  std::string_view help;
  Role role = Role::reading;

  bool is_flag() const { return value.empty(); }
  std::vector<std::string_view> choices() const;
};

using Options = std::vector<const Option*>;

struct Section {
  std::string_view title;
  Options options;
};

struct Example {
  std::string_view arguments;
  std::string_view purpose;
};

struct Command {
  std::string_view name;  // "top", or "bloom build"
  std::string_view alias;
  std::string_view summary;
  std::vector<std::string_view> forms;  // what may follow the name
  std::string_view details;
  std::vector<Example> examples;
  Options common;               // its own options, and the shared ones that it is most used with
  std::vector<Section> shared;  // may repeat some of `common`
  void (*run)(const Arguments&) = nullptr;

  // `common` and then `shared`, with each option once.
  std::vector<Section> sections() const;
  Options options() const;
  const Option* find(std::string_view long_name) const;
};

// In the order of --help.
const std::vector<Command>& all_commands();

inline constexpr Option help_option{"help", 'h', "", "show this help", Role::session};

// The pieces of `text` between separators; there is always at least one.
std::vector<std::string_view> pieces(std::string_view text, char separator);

}  // namespace hashcut::cli
