#include "tools/cli/measure/comparison.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <hashcut/jobs/distinct.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "core/base/text.h"
#include "core/parse/record_format.h"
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
      // A descriptor of its own keeps the bytes when the job that copied them has ended.
      File bytes(fcntl(file.open().descriptor(), F_DUPFD_CLOEXEC, 0), file.name());
      if (!bytes.is_open()) throw file_error("copy", file.name());
      std::string path = path_for_child(bytes);
      copies_.push_back({std::move(bytes), std::move(path), file.name()});
      std::ranges::replace(operand.paths, file.path, copies_.back().path);
    }
  }

  struct Copy {
    File bytes;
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

// The width of a key in the narrowest lane that holds it.
size_t bytes_of_key(std::string_view printed, KeyType type) {
  if (type == KeyType::text) return printed.size();
  if (type == KeyType::address) return !printed.contains(':') ? 4 : 16;
  int64_t value = 0;
  const bool has_64_bits = std::from_chars(printed.begin(), printed.end(), value).ec == std::errc();
  return has_64_bits && value >= INT32_MIN && value <= UINT32_MAX ? 4 : 8;
}

// What a filter stands in for: an exact job must keep each of B's keys whole.
double exact_bits_per_key(const SubtractOptions& job) {
  DistinctOptions options{{job}, job.minus};
  options.order = Order::any;
  const KeyType type = settle_key_options(job.keys, job.records).type;
  uint64_t bytes = 0;
  const uint64_t keys =
      distinct(options, Output::to_callback([&](const Result& key) { bytes += bytes_of_key(key.text, type); })).results;
  return keys == 0 ? 0 : 8 * static_cast<double>(bytes) / static_cast<double>(keys);
}

std::optional<double> share(uint64_t part, uint64_t whole) {
  if (whole == 0) return std::nullopt;
  return static_cast<double>(part) / static_cast<double>(whole);
}

class Trials {
 public:
  Trials(const Comparison& comparison, uint64_t negatives, ProgressLine& progress)
      : comparison_(comparison), negatives_(negatives), progress_(progress) {
    for (const uint64_t budget : comparison.budgets) {
      trials_.push_back({{"exact"}, {.memory_bytes = budget}});
      for (const Method& method : comparison.approximate) trials_.push_back({method, {.memory_bytes = budget}});
    }
  }

  std::vector<Trial> run() {
    progress_.announce("measuring the keys of B");
    const double exact_bits = exact_bits_per_key(comparison_.job);
    for (Trial& trial : trials_) run_and_check(trial);
    // In rounds, so that a busy moment does not fall on one method alone.
    for (uint64_t round = 2; round <= comparison_.runs; ++round) {
      for (Trial& trial : trials_) run_again(trial);
    }
    for (Trial& trial : trials_) {
      if (trial.is_exact()) trial.statistics.bits_per_key = exact_bits;
    }
    return trials_;
  }

 private:
  File new_file() const { return File::temporary(comparison_.job.resources.temp_dir); }

  Statistics run_once(const Trial& trial, const File& results) {
    progress_.announce(fmt::format("running {} in {}", trial.method.name, format_size(trial.statistics.memory_bytes)));
    Words words = trial.method.words;
    words.push_back(fmt::format("--memory={}", trial.statistics.memory_bytes));
    words.insert(words.end(), comparison_.job_words.begin(), comparison_.job_words.end());
    append_paths(words, comparison_.job.input);
    words.emplace_back("--with");
    append_paths(words, comparison_.job.minus);
    return run_child("intersect", words, results);
  }

  void run_and_check(Trial& trial) {
    File results = new_file();
    trial.statistics = run_once(trial, results);
    const uint64_t printed = trial.statistics.results;
    if (truth_.is_open()) {
      progress_.announce("checking " + trial.method.name);
      trial.false_negatives = count_surplus(truth_, results, comparison_.job);
      trial.false_positives = printed - (trials_.front().statistics.results - trial.false_negatives);
    } else {
      truth_ = std::move(results);
    }
    trial.measured_fpr = share(trial.false_positives, negatives_);
    trial.precision = share(printed - trial.false_positives, printed);
  }

  void run_again(Trial& trial) {
    const Statistics again = run_once(trial, new_file());
    Statistics& kept = trial.statistics;
    kept.seconds = std::min(kept.seconds, again.seconds);
    kept.peak_memory_bytes = std::max(kept.peak_memory_bytes, again.peak_memory_bytes);
    kept.peak_temp_bytes = std::max(kept.peak_temp_bytes, again.peak_temp_bytes);
  }

  const Comparison& comparison_;
  const uint64_t negatives_;
  ProgressLine& progress_;
  std::vector<Trial> trials_;
  File truth_;
};

}  // namespace

std::vector<Trial> compare_methods(Comparison comparison, ProgressLine& progress) {
  comparison.job.resources.memory = std::ranges::max(comparison.budgets);
  Copies copies;
  // First, so that every timed run finds the files in the page cache alike.
  progress.announce("counting the keys of A that B lacks");
  const uint64_t negatives = copies.count_negatives(comparison.job);
  try {
    std::vector<Trial> trials = Trials(comparison, negatives, progress).run();
    std::vector<std::string>& notes = trials.front().statistics.notes;
    for (std::string& note : notes) note = copies.with_real_names(note);
    if (negatives == 0) notes.emplace_back("B has every key of A, so no filter can err and no rate can be measured");
    return trials;
  } catch (const Error& error) {
    throw Error(copies.with_real_names(error.what()), error.kind());
  }
}

}  // namespace hashcut::cli
