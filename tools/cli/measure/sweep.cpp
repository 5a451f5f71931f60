#include "tools/cli/measure/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "tools/cli/measure/digest.h"
#include "tools/cli/running/options.h"
#include "tools/cli/syntax/arguments.h"

namespace hashcut::cli {
namespace {

bool gives(const Arguments& job, std::string_view name, std::string_view value = "") {
  return std::ranges::any_of(job.given(), [&](const Arguments::Given& given) {
    return given.option->name == name && given.value.text == value;
  });
}

bool reads_only_files(const Arguments& job) {
  // "N [FILE...]" and "[-v] FILTER [FILE...]" start with a word that is no input.
  size_t leading = job.command().name == "at-most" || job.command().name == "bloom query" ? 1 : 0;
  for (const Arguments::Given& given : job.given()) {
    bool divides = given.option == &option::with || given.option->name == "minus";
    if (divides && given.operands_before == 0) return false;
    if (given.option->value == "FILE" && !is_rereadable(given.value.text)) return false;
  }
  return job.operands().size() > leading && std::ranges::all_of(job.operands(), is_rereadable);
}

void check_repeatable(const Arguments& job) {
  const Command& command = job.command();
  if (command.find("output") != &option::output || command.find("stats") == nullptr || command.name == "bloom add") {
    throw usage_error(
        fmt::format("bench repeats jobs that only read files and print results, and {} is not one", command.name));
  }
  for (const Option* own : {&option::memory, &option::threads, &option::strategy}) {
    if (job.has(*own)) throw usage_error(fmt::format("give --{} to bench itself, before the --", own->name));
  }
  for (const Option* useless :
       {&option::output, &option::stats, &option::stats_json, &option::progress, &help_option}) {
    if (job.has(*useless))
      throw usage_error(fmt::format("bench takes the job's output itself; drop --{}", useless->name));
  }
  if (!reads_only_files(job)) throw usage_error("bench reads its input many times, so name files, not a pipe");
}

// Remembers the first result, and throws at one that differs.
class Referee {
 public:
  explicit Referee(const Arguments& job) : approximate_(gives(job, "approx")) {
    if (gives(job, "order", "any")) terminator_ = job.has(option::zero_terminated) ? '\0' : '\n';
  }

  Digest new_digest() const { return Digest(terminator_); }

  void check(const Digest& digest, uint64_t memory, const std::string& run) {
    // An approximate result may depend on the budget.
    const First& first = firsts_.try_emplace(approximate_ ? memory : 0, First{digest.value(), run}).first->second;
    if (first.digest == digest.value()) return;
    throw Error(
        fmt::format("the result of {} differs from that of {}; unless the input changed meanwhile, this is a "
                    "fault in hashcut",
                    run, first.run));
  }

 private:
  struct First {
    uint64_t digest;
    std::string run;
  };
  bool approximate_;
  std::optional<char> terminator_;
  std::map<uint64_t, First> firsts_;
};

}  // namespace

std::string Combination::method() const {
  return fmt::format("{}, {} thread{}", strategy, threads, threads == 1 ? "" : "s");
}

std::vector<Combination> run_sweep(const Sweep& sweep, const std::string& title, const Words& job,
                                   ProgressLine& progress) {
  Arguments parsed(job);
  check_repeatable(parsed);
  std::string_view command = parsed.command().name;
  std::vector<Combination> combinations;
  for (const std::string& strategy : sweep.strategies) {
    for (unsigned threads : sweep.threads) {
      for (uint64_t memory : sweep.budgets) combinations.push_back({memory, strategy, threads, {}});
    }
  }

  Referee referee(parsed);
  // In rounds, so that a cold cache or a busy moment does not fall on one combination alone.
  for (uint64_t round = 1; round <= sweep.runs; ++round) {
    for (Combination& combination : combinations) {
      std::string run = fmt::format("run {} at {}, {}", round, format_size(combination.memory), combination.method());
      progress.announce(fmt::format("{}: {}", run, title));
      Words words{"--memory",  std::to_string(combination.memory), "--strategy", combination.strategy,
                  "--threads", std::to_string(combination.threads)};
      if (!sweep.temp_dir.empty()) words.insert(words.end(), {"--temp-dir", sweep.temp_dir});
      words.insert(words.end(), job.begin() + std::ssize(pieces(command, ' ')), job.end());
      Digest digest = referee.new_digest();
      combination.runs.push_back(run_child(command, words, [&](std::string_view piece) { digest.add(piece); }));
      referee.check(digest, combination.memory, run);
    }
  }
  return combinations;
}

}  // namespace hashcut::cli
