// Random questions about a log, with answers that are worked out naively from what was written.
#pragma once

#include <hashcut/jobs/count.h>

#include "tests/support/random.h"
#include "tests/support/scratch.h"

namespace hashcut::test {

class SampleLog {
 public:
  // Writes its requests as an access log, JSON Lines, logfmt and CSV, a file each.
  SampleLog(const Scratch& folder, size_t requests, size_t distinct_paths, Random& random);

  // For `count`, the limit is UINT64_MAX.
  TopOptions question(Random& random) const;
  std::string answer(const TopOptions& question) const;

 private:
  struct Request {
    uint32_t client;
    int64_t time;
    std::string path;
    int status;
    std::optional<int64_t> thousandths;
  };

  std::vector<Request> requests_;
  std::vector<std::string> paths_;
};

Statistics ask(const TopOptions& question, const Output& output);

}  // namespace hashcut::test
