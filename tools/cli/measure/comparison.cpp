#include "tools/cli/measure/comparison.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "core/base/text.h"

namespace hashcut::cli {
namespace {

// Inputs that can be read only once are copied to temporary files, and messages keep their real names.
class Copies {
 public:
  void make_rereadable(Operand& operand, const std::string& temp_dir) {
    if (operand.paths.empty()) operand.paths = {"-"};
    for (std::string& path : operand.paths) {
      if (is_rereadable(path)) continue;
      File source = path == "-" ? File::borrow(STDIN_FILENO, "standard input") : File::open(path, O_RDONLY);
      if (!S_ISCHR(source.status().st_mode) && std::ranges::count(copies_, source.name(), &Copy::name) > 0) {
        throw usage_error(fmt::format("{} can be read only once; name it once", printable(source.name())));
      }
      File copy = File::temporary(temp_dir);
      drain(source, [&](std::string_view piece) { copy.write(piece); });
      path = path_for_child(copy);
      copies_.push_back({std::move(copy), source.name()});
    }
  }

  std::string with_real_names(std::string message) const {
    // Last first, since one descriptor's number may begin a later one's.
    for (auto copy = copies_.rbegin(); copy != copies_.rend(); ++copy) {
      std::string path = path_for_child(copy->file);
      if (size_t at = message.find(path); at != message.npos) message.replace(at, path.size(), printable(copy->name));
    }
    return message;
  }

 private:
  struct Copy {
    File file;
    std::string name;
  };
  std::vector<Copy> copies_;
};

void append_paths(Words& words, const Operand& operand) {
  for (const std::string& path : operand.paths) words.push_back(path.starts_with('-') ? "./" + path : path);
}

// How many of the lines that one run printed the other did not.
uint64_t count_surplus(const File& of, const File& over, const SubtractOptions& job) {
  SubtractOptions options;
  options.records.raw = true;
  options.records.nul_terminated = job.records.nul_terminated;
  options.resources = job.resources;
  options.resources.strategy = Strategy::automatic;
  options.input.paths = {of.descriptor_path()};
  options.minus.paths = {over.descriptor_path()};
  return subtract(options, {}).results;
}

std::vector<Trial> run_trials(const SubtractOptions& job, Words words, const std::vector<Method>& approximate,
                              ProgressLine& progress) {
  // First, so that every timed run finds the files in the page cache alike.
  progress.announce("counting the keys of A that B lacks");
  uint64_t negatives = subtract(job, {}).results;

  append_paths(words, job.input);
  words.emplace_back("--with");
  append_paths(words, job.minus);
  auto run = [&](const Method& method, const File& results) {
    progress.announce("running " + method.name);
    Words all = method.words;
    all.insert(all.end(), words.begin(), words.end());
    return Trial{method, run_child("intersect", all, results)};
  };

  File truth = File::temporary(job.resources.temp_dir);
  std::vector<Trial> trials{run({"exact", {}}, truth)};
  for (const Method& method : approximate) {
    File results = File::temporary(job.resources.temp_dir);
    Trial& trial = trials.emplace_back(run(method, results));
    progress.announce("checking " + method.name);
    trial.false_positives = count_surplus(results, truth, job);
    trial.false_negatives = count_surplus(truth, results, job);
    if (negatives > 0) trial.measured_fpr = static_cast<double>(trial.false_positives) / static_cast<double>(negatives);
  }
  return trials;
}

}  // namespace

std::vector<Trial> compare_methods(SubtractOptions job, const Words& job_words, const std::vector<Method>& approximate,
                                   ProgressLine& progress) {
  Copies copies;
  copies.make_rereadable(job.input, job.resources.temp_dir);
  copies.make_rereadable(job.minus, job.resources.temp_dir);
  try {
    std::vector<Trial> trials = run_trials(job, job_words, approximate, progress);
    for (std::string& note : trials.front().statistics.notes) note = copies.with_real_names(note);
    return trials;
  } catch (const Error& error) {
    throw Error(copies.with_real_names(error.what()), error.kind());
  }
}

}  // namespace hashcut::cli
