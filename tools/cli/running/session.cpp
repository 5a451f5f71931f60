#include "tools/cli/running/session.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/memory/machine.h"
#include "tools/cli/running/idle_code.h"
#include "tools/cli/running/json.h"
#include "tools/cli/running/settings.h"
#include "tools/cli/running/signals.h"
#include "tools/cli/running/statistics_text.h"

namespace hashcut::cli {
namespace {

// A larger one always leaves more of its shares untouched than there is code.
constexpr uint64_t tight_budget = 48 * mebibyte;

bool may_reach_a_screen(int descriptor) {
  struct stat status{};
  return isatty(descriptor) != 0 || (fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode));
}

}  // namespace

std::optional<std::string> output_path(const Arguments& arguments) {
  auto value = arguments.value(option::output);
  if (!value || value->text == "-") return std::nullopt;
  check_output_name(value->path());
  return value->path();
}

Output output_for(const Arguments& arguments) {
  const std::optional<std::string> path = output_path(arguments);
  Output output = path ? Output::to_file(*path) : Output::to_descriptor(STDOUT_FILENO);
  const bool is_for_eyes = arguments.command().name == "top" && !path && isatty(STDOUT_FILENO) != 0;
  output.format = read_format(arguments).value_or(is_for_eyes ? Output::Format::table : Output::Format::plain);
  return output;
}

std::string total_line(const Arguments& arguments, uint64_t total) {
  if (wants_json(arguments)) return json_line({{"total", total}});
  return fmt::format("{}{}\n", read_format(arguments) == Output::Format::csv ? "total\n" : "", total);
}

void commit_last(OutputFile& file) {
  file.flush();
  ignore_signals();
  file.commit();
}

void write_aside(const std::function<void()>& write) {
  try {
    write();
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::closed_pipe) throw;
  }
}

Session::Session(const Arguments& arguments, Resources& resources) : arguments_(arguments), progress_(arguments) {
  if (auto value = arguments.value(option::stats_json)) {
    check_output_name(value->text);
    value->text == "-" ? stats_file_.emplace(STDOUT_FILENO) : stats_file_.emplace(value->path());
  }
  resources.before_commit = [this](const Statistics& statistics) { place_files(statistics); };
  const bool is_tight = (resources.memory ? *resources.memory : default_memory()) <= tight_budget;
  if (is_tight) release_idle_code();
  if (!progress_.is_wanted() && !is_tight) return;
  resources.on_progress = [this, is_tight, phase = std::string_view()](const Progress& progress) mutable {
    if (is_tight && std::exchange(phase, progress.phase) != progress.phase) release_idle_code();
    if (!progress_.is_wanted()) return;
    if (shares_screen_ && progress.phase == "writing") progress_.make_way();
    progress_.update(progress);
  };
}

Output Session::output() {
  if (!arguments_.has(option::total)) return unreduced_output();
  wants_json(arguments_);  // a wrong --format must not wait for the job
  const std::optional<std::string> path = output_path(arguments_);
  path ? total_file_.emplace(*path) : total_file_.emplace(STDOUT_FILENO);
  return {};
}

Output Session::unreduced_output() {
  const std::optional<std::string> path = output_path(arguments_);
  Output output = output_for(arguments_);
  shares_screen_ = !path && may_reach_a_screen(STDOUT_FILENO);
  return output;
}

Output Session::streamed_output() {
  Output streamed = output();
  if (shares_screen_) progress_.make_way();
  return streamed;
}

// Whatever can fail or wait comes before the job's own files are replaced. Should that fail, these are taken back.
void Session::place_files(const Statistics& statistics) {
  progress_.wipe();
  if (total_file_) {
    total_file_->write(total_line(arguments_, statistics.results));
    total_file_->flush();
  }
  if (stats_file_) {
    write_aside([&] {
      stats_file_->write(json_line(with_statistics({}, statistics)));
      stats_file_->flush();
    });
  }
  ignore_signals();
  if (stats_file_) stats_file_->place();
  if (total_file_) total_file_->place();
}

void Session::finish(const Statistics& statistics) {
  if (stats_file_) stats_file_->commit();
  if (total_file_) total_file_->commit();
  for (const std::string& note : statistics.notes) say(note);
  if (arguments_.has(option::stats)) say_statistics(statistics);
  if (arguments_.has(option::exit_code) && statistics.results > 0) throw HasResults{};
}

}  // namespace hashcut::cli
