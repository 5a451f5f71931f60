#include "tools/cli/measure/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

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
  if (gives(job, "exit-code")) throw usage_error("bench has an exit status of its own; drop --exit-code");
  if (!reads_only_files(job)) throw usage_error("bench reads its input many times, so name files, not a pipe");
}

// Remembers the first result, and throws at one that differs.
class Referee {
 public:
  Referee(const Arguments& job, bool has_rivals)
      : approximate_(gives(job, "approx")), estimated_(gives(job, "estimate")) {
    if (has_rivals || gives(job, "order", "any")) terminator_ = job.has(option::zero_terminated) ? '\0' : '\n';
  }

  Digest new_digest() const { return Digest(terminator_); }
  bool judges_rivals() const { return !approximate_ && !estimated_; }

  void check(const Digest& digest, uint64_t memory, const std::string& run) {
    // An approximate result may depend on the budget.
    const First& first =
        firsts_.try_emplace(approximate_ ? memory : 0, First{digest.value(), digest.records(), run}).first->second;
    if (first.digest == digest.value()) return;
    throw Error(
        fmt::format("the result of {} differs from that of {}; unless the input changed meanwhile, this is a "
                    "fault in hashcut",
                    run, first.run));
  }

  void check_rival(const Digest& digest, const std::string& command) const {
    const First& first = firsts_.begin()->second;
    if (!judges_rivals() || first.digest == digest.value()) return;
    throw Error(
        fmt::format("the lines of {} differ from the job's: it prints {} and the job {}; they may come in any "
                    "order, but blanks and tabs must match",
                    excerpt(command), with_commas(digest.records()), with_commas(first.lines)));
  }

 private:
  struct First {
    uint64_t digest;
    uint64_t lines;
    std::string run;
  };
  bool approximate_;
  bool estimated_;
  std::optional<char> terminator_;
  std::map<uint64_t, First> firsts_;
};

bool got_its_strategy(const Combination& combination) {
  return combination.runs.front().strategy.starts_with(combination.strategy);
}

bool do_same_work(const Combination& one, const Combination& other) {
  const Statistics &left = one.runs.front(), &right = other.runs.front();
  if (one.memory != other.memory || left.strategy != right.strategy || left.threads != right.threads) return false;
  if ((one.strategy == "auto") == (other.strategy == "auto")) return true;
  // `auto` may take a short cut under the same name, which shows in what it reads and writes.
  const auto [less, more] = std::minmax(left.temp_written_bytes, right.temp_written_bytes);
  return left.passes == right.passes && left.buckets == right.buckets && more - less <= more / 5;
}

class Sweeper {
 public:
  Sweeper(const Sweep& sweep, const std::string& title, const Words& job, ProgressLine& progress)
      : sweep_(sweep),
        title_(title),
        job_(job),
        parsed_(job),
        referee_(parsed_, !sweep.rivals.empty()),
        progress_(progress) {
    check_repeatable(parsed_);
    for (const std::string& strategy : sweep.strategies) {
      for (unsigned threads : sweep.threads) {
        for (uint64_t memory : sweep.budgets) timings_.combinations.push_back({memory, strategy, threads, {}});
      }
    }
    for (const std::string& command : sweep.rivals) timings_.rivals.push_back({command, {}});
  }

  // In rounds, so that a cold cache or a busy moment does not fall on one combination alone.
  Timings run() {
    for (uint64_t round = 1; round <= sweep_.runs; ++round) {
      for (Combination& combination : timings_.combinations) measure(combination, round);
      for (Rival& rival : timings_.rivals) measure(rival, round);
      if (round == 1) review_first_round();
    }
    return timings_;
  }

 private:
  void measure(Combination& combination, uint64_t round) {
    std::string run = fmt::format("run {} at {}, {}", round, format_size(combination.memory), combination.method());
    progress_.announce(fmt::format("{}: {}", run, title_));
    Words words{"--memory",  std::to_string(combination.memory), "--strategy", combination.strategy,
                "--threads", std::to_string(combination.threads)};
    if (!sweep_.temp_dir.empty()) words.insert(words.end(), {"--temp-dir", sweep_.temp_dir});
    std::string_view command = parsed_.command().name;
    words.insert(words.end(), job_.begin() + std::ssize(pieces(command, ' ')), job_.end());
    Digest digest = referee_.new_digest();
    combination.runs.push_back(run_child(command, words, [&](std::string_view piece) { digest.add(piece); }));
    referee_.check(digest, combination.memory, run);
  }

  void measure(Rival& rival, uint64_t round) {
    progress_.announce(fmt::format("run {}: {}", round, printable(rival.command)));
    Digest digest = referee_.new_digest();
    rival.runs.push_back(
        run_shell_command(rival.command, sweep_.temp_dir, [&](std::string_view piece) { digest.add(piece); }));
    rival.runs.back().results = digest.records();
    referee_.check_rival(digest, rival.command);
  }

  // Only a run shows which strategy and how many threads a job gets.
  void review_first_round() {
    const std::vector<Combination> all = std::exchange(timings_.combinations, {});
    timings_.notes = all.front().runs.front().notes;
    for (const Combination& combination : all) {
      const Combination& kept = best_of_same_work(all, combination);
      if (&kept == &combination) timings_.combinations.push_back(combination);
      explain(combination, kept, all);
    }
    if (!timings_.rivals.empty() && !referee_.judges_rivals()) {
      note("the job is approximate, so the lines of --against are not checked");
    }
  }

  // The one that asked for what they all got, or else the first.
  static const Combination& best_of_same_work(const std::vector<Combination>& all, const Combination& like) {
    return *std::ranges::max_element(all, {}, [&](const Combination& each) {
      return std::tuple(do_same_work(each, like), got_its_strategy(each), each.threads == each.runs.front().threads);
    });
  }

  void explain(const Combination& combination, const Combination& kept, const std::vector<Combination>& all) {
    const Statistics& run = combination.runs.front();
    const std::string budget = format_size(combination.memory);
    const std::string_view outcome = &kept == &combination ? "" : ", which is shown once";
    if (combination.strategy != "auto" && !got_its_strategy(combination)) {
      const bool ever = std::ranges::any_of(all, [&](const Combination& other) {
        return other.strategy == combination.strategy && got_its_strategy(other);
      });
      note(fmt::format("{} cannot serve this job{}; it ran as {}{}", combination.strategy, ever ? " in " + budget : "",
                       run.strategy, outcome));
    } else if (kept.strategy != combination.strategy) {
      note(fmt::format("auto chose {}{}", run.strategy, outcome));
    }
    if (kept.threads != combination.threads) {
      note(fmt::format("in {} this job takes {} of {} threads{}", budget, run.threads, combination.threads, outcome));
    }
  }

  void note(const std::string& text) {
    if (!std::ranges::contains(timings_.notes, text)) timings_.notes.push_back(text);
  }

  const Sweep& sweep_;
  const std::string& title_;
  const Words& job_;
  const Arguments parsed_;
  Referee referee_;
  ProgressLine& progress_;
  Timings timings_;
};

}  // namespace

std::string Combination::method() const {
  return fmt::format("{}, {} thread{}", strategy, threads, threads == 1 ? "" : "s");
}

Timings run_sweep(const Sweep& sweep, const std::string& title, const Words& job, ProgressLine& progress) {
  return Sweeper(sweep, title, job, progress).run();
}

}  // namespace hashcut::cli
