#include "tools/cli/measure/classics.h"

#include <fmt/format.h>

#include <cmath>

#include "core/memory/machine.h"
#include "tools/generate/generate.h"

namespace hashcut::cli {
namespace {

struct Problem {
  std::vector<std::string_view> jobs;
  std::string_view records_are;
  RecordKind kind;
  Skew skew;
  double records;  // in each file
  double keys;     // to draw them from
  unsigned files;  // each starts halfway through the keys of the one before
};

// Each is large enough to spill in 32M.
const std::vector<Problem>& problems() {
  static const std::vector<Problem> all{
      {{"top --ip"}, "addresses", RecordKind::ips, Skew::zipf, 5e7, 2e8, 1},
      {{"once --int", "at-most 2 --int"}, "integers", RecordKind::ints, Skew::flat, 5e7, 1e8, 1},
      {{"intersect --int"}, "integers", RecordKind::ints, Skew::flat, 5e7, 2e8, 2},
      {{"intersect", "intersect --approx"}, "queries", RecordKind::queries, Skew::flat, 1.5e7, 2e7, 2},
  };
  return all;
}

}  // namespace

void for_each_classic(double scale, const std::string& temp_dir, ProgressLine& progress,
                      const std::function<void(const Classic&)>& visit) {
  for (const Problem& problem : problems()) {
    auto records = static_cast<uint64_t>(std::ceil(problem.records * scale));
    auto keys = static_cast<uint64_t>(std::ceil(problem.keys * scale));
    std::string input = fmt::format("{}{} {}", problem.files > 1 ? fmt::format("{} x ", problem.files) : "",
                                    with_commas(records), problem.records_are);
    progress.announce("generating " + input);
    std::vector<File> files;
    for (unsigned i = 0; i < problem.files; ++i) {
      const File& file = files.emplace_back(File::temporary(temp_dir));
      generate({problem.kind, records, keys, i * keys / 2, problem.skew, i, default_threads()},
               [&](std::string_view lines) { file.write(lines); });
    }
    for (std::string_view job : problem.jobs) {
      Words words;
      for (std::string_view word : pieces(job, ' ')) words.emplace_back(word);
      for (const File& file : files) words.push_back(path_for_child(file));
      visit({fmt::format("{}, {}", job, problem.records_are), fmt::format("{}, {}", job, input), words});
    }
  }
}

}  // namespace hashcut::cli
