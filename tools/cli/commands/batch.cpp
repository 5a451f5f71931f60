#include <fcntl.h>
#include <fmt/format.h>
#include <hashcut/jobs/batch.h>
#include <unistd.h>

#include <deque>
#include <set>

#include "core/base/text.h"
#include "core/emit/line_format.h"
#include "core/io/byte_stream.h"
#include "core/keys/parts.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/running/terminal.h"
#include "tools/cli/syntax/shell_words.h"

namespace hashcut::cli {
namespace {

constexpr size_t largest_list = 256 * kibibyte;

std::string read_list(const std::string& path) {
  const File file = File::open(path, O_RDONLY);
  ByteStream stream(file, {});
  std::string text(largest_list + 1, '\0');
  size_t size = 0;
  for (bool has_more = stream.next(); has_more;) {
    const size_t got = stream.read(text.data() + size, text.size() - size);
    has_more = got > 0;
    size += got;
  }
  if (size > largest_list) {
    throw usage_error(
        fmt::format("{} is over {}, so it is no list of jobs", printable(path), format_size(largest_list)));
  }
  const size_t mark = text.starts_with("\xef\xbb\xbf") ? 3 : 0;
  return text.substr(mark, size - mark);
}

// The options of `batch` go in front of the job's own. Those that must narrow it, and not give way, are left to
// `narrow`.
std::vector<std::string> with_shared_options(std::vector<std::string> words, const Arguments& shared) {
  std::vector<std::string> inserted;
  for (const auto& [option, value, operands_before] : shared.given()) {
    const bool is_for_records =
        option->role == Role::reading || option->role == Role::operand || option->role == Role::key_form;
    if (!is_for_records || option == &option::match) continue;
    inserted.push_back(option->is_flag() ? value.label : value.label + '=' + value.text);
  }
  words.insert(words.begin() + 1, inserted.begin(), inserted.end());
  return words;
}

void narrow(RecordOptions& own, const Arguments& shared) {
  JobOptions all;
  read_job(shared, all);
  if (all.records.since) own.since = std::max(own.since, all.records.since);
  if (all.records.until) own.until = std::min(own.until, all.records.until);
  if (const auto match = read_pathless_operand(shared).match) own.also_match.push_back(*match);
}

BatchJob::Question read_question(const Arguments& line) {
  const std::string_view command = line.command().name;
  const bool takes_times = command == "at-most" || command == "at-least";
  if (takes_times && line.operands().empty()) throw usage_error(fmt::format("{} needs its N", command));
  if (line.operands().size() > (takes_times ? 1 : 0)) {
    throw usage_error(
        fmt::format("{} is no option; the files are given to batch itself", excerpt(line.operands().back())));
  }
  if (command == "top") return read_top(line);
  if (command == "count") return read_count(line);
  OccurrenceOptions options;
  read_set_job(line, options);
  if (command == "distinct") return static_cast<const DistinctOptions&>(options);
  (command == "at-least" ? options.least : options.most) = takes_times ? Value{"N", line.operands()[0]}.whole(1) : 1;
  return options;
}

void check_is_job(const Arguments& line) {
  const std::vector<std::string_view> commands{"top", "count", "distinct", "once", "at-most", "at-least"};
  if (!std::ranges::contains(commands, line.command().name))
    throw usage_error("a job is one of " + alternatives(commands));
  const Options resources = option::resource_section().options;
  for (const Arguments::Given& given : line.given()) {
    const Option* const own = given.option;
    if (std::ranges::contains(resources, own))
      throw usage_error(fmt::format("{} is for all jobs; give it to batch", given.value.label));
    if (own == &help_option || own->name == "step" || own->name == "exit-code" || own->name == "estimate") {
      throw usage_error(fmt::format("a job of a batch takes no {}", given.value.label));
    }
  }
}

// The jobs, and the files that get a --total, which are replaced along with all others.
class JobList {
 public:
  JobList(const Arguments& shared, BatchOptions& options) : shared_(shared), options_(options) {}

  void add(const ShellWords& line, const std::string& name) {
    check_is_job(Arguments(line.words));
    const Arguments arguments(with_shared_options(line.words, shared_));
    BatchJob& job = options_.jobs.emplace_back(BatchJob{.question = read_question(arguments), .name = name});
    std::visit(
        [&](auto& question) {
          question.input = read_pathless_operand(arguments);
          narrow(question.records, shared_);
        },
        job.question);
    const std::optional<std::string> path = output_path(arguments);
    if (path && !paths_.insert(*path).second && !path->starts_with("/dev/"))
      throw usage_error(fmt::format("an earlier job writes {} too", printable(*path)));
    if (!path) job.on_start = [heading = fmt::format("==> {} <==\n", line.text)] { print_heading(heading); };
    if (!arguments.has(option::total)) {
      job.output = output_for(arguments);
      return;
    }
    OutputFile& file = path ? totals_.emplace_back(*path) : totals_.emplace_back(STDOUT_FILENO);
    job.on_finish = [&file, arguments](uint64_t results) {
      file.write(total_line(arguments, results));
      file.flush();
    };
  }

  void for_each_total(void (OutputFile::*step)()) {
    for (OutputFile& file : totals_) (file.*step)();
  }

 private:
  static void print_heading(const std::string& heading) {
    isatty(STDOUT_FILENO) != 0 ? write_for_terminal(heading, print) : print(heading);
  }

  const Arguments& shared_;
  BatchOptions& options_;
  std::deque<OutputFile> totals_;
  std::set<std::string> paths_;
};

void run(const Arguments& arguments) {
  if (arguments.operands().empty()) throw arguments.mistake("JOBS is missing");
  const std::string path = Value{"JOBS", arguments.operands()[0]}.real_path();
  BatchOptions options{.resources = read_resources(arguments)};
  JobList list(arguments, options);
  const std::string text = read_list(path);
  size_t number = 0;
  for (const std::string_view line : pieces(text, '\n')) {
    const std::string name = fmt::format("{}:{}", path, ++number);
    with_name(name, [&] {
      const ShellWords words(without_cr(line));
      if (!words.words.empty() && options.jobs.size() <= most_jobs) list.add(words, name);
    });
  }
  options.paths = read_operand(arguments, 1).paths;
  Session session(arguments, options.resources);
  session.output();
  options.resources.before_commit = [&list,
                                     place_others = options.resources.before_commit](const Statistics& statistics) {
    place_others(statistics);
    list.for_each_total(&OutputFile::place);
  };
  const Statistics statistics = batch(options);
  list.for_each_total(&OutputFile::commit);
  session.finish(statistics);
}

}  // namespace

Command batch_command() {
  using namespace option;
  return {
      .name = "batch",
      .summary = "many questions in one pass",
      .forms = {"JOBS [FILE...]"},
      .details =
          "JOBS has a top, count, distinct, once, at-most or at-least job on each line, without files, quoted as in a "
          "shell. Each writes to its own -o, or to standard output under its line. The options given here apply to "
          "all.",
      .examples = {{"batch nightly.txt access.log*", "a report of several tables"},
                   {"batch nightly.txt --since 24h --where 'vhost=shop' logs/", "the same for a part of the logs"}},
      .common = {&where, &since, &until, &memory},
      .shared = {record_section({&delimiter, &quoted, &json_records, &invalid}), resource_section()},
      .run = run,
  };
}

}  // namespace hashcut::cli
