#include "tools/cli/measure/comparison.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "core/base/text.h"
#include "jobs/key_job.h"

namespace hashcut::cli {
namespace {

// Inputs that can be read only once are copied to temporary files, and messages keep their real names.
class Copies {
 public:
  // The first reading of the operands. Afterwards `job` names files that can be read again.
  uint64_t count_negatives(SubtractOptions& job) {
    const Operand operands[] = {job.input, job.minus};
    KeyJob first_run(job, subtraction(operands, job), {});
    Engine& engine = first_run.engine();
    for (const size_t operand : {0, 1}) engine.prepare_to_read_twice(operand);
    const uint64_t negatives = first_run.run().results;
    adopt(engine.operand(0).files(), job.input);
    adopt(engine.operand(1).files(), job.minus);
    return negatives;
  }

  std::string with_real_names(std::string message) const {
    // Last first, since one descriptor's number may begin a later one's.
    for (auto copy = copies_.rbegin(); copy != copies_.rend(); ++copy) {
      const std::string& path = copy->path;
      if (size_t at = message.find(path); at != message.npos) message.replace(at, path.size(), copy->name);
    }
    return message;
  }

 private:
  void adopt(const InputFiles& files, Operand& operand) {
    if (operand.paths.empty()) operand.paths = {"-"};
    for (size_t i = 0; i < files.size(); ++i) {
      const InputFile& file = files[i];
      if (!file.copy && file.path != "-") continue;
      copies_.push_back({file.copy, path_for_child(file.open()), file.name()});
      std::ranges::replace(operand.paths, file.path, copies_.back().path);
    }
  }

  struct Copy {
    std::shared_ptr<Spool> bytes;
    std::string path, name;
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

std::vector<Trial> run_trials(const SubtractOptions& job, uint64_t negatives, Words words,
                              const std::vector<Method>& approximate, ProgressLine& progress) {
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
  // First, so that every timed run finds the files in the page cache alike.
  progress.announce("counting the keys of A that B lacks");
  const uint64_t negatives = copies.count_negatives(job);
  try {
    std::vector<Trial> trials = run_trials(job, negatives, job_words, approximate, progress);
    for (std::string& note : trials.front().statistics.notes) note = copies.with_real_names(note);
    return trials;
  } catch (const Error& error) {
    throw Error(copies.with_real_names(error.what()), error.kind());
  }
}

}  // namespace hashcut::cli
