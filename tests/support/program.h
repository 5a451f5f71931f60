// Running the hashcut program, and the tools that make its inputs.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/scratch.h"

namespace hashcut::test {

// A sanitizer's shadow memory counts as resident, so sizes mean nothing under one.
inline constexpr bool sanitized = HASHCUT_SANITIZED;

struct Outcome {
  int status = 0;  // the exit status, or 128 plus the signal that ended it
  std::string out;
  std::string err;
  uint64_t peak_bytes = 0;  // run_hashcut alone measures it
};

// A child process that runs in `folder`, with `hashcut` on its PATH and a pipe as its standard input.
class Process {
 public:
  Process(const Scratch& folder, std::vector<std::string> command);
  ~Process();

  // Returns once the pipe has taken it all, or false if nobody reads any more.
  bool feed(std::string_view input) const;
  // Ends the input and waits.
  Outcome finish();
  pid_t id() const { return id_; }

 private:
  Scratch streams_;
  pid_t id_ = -1;
  int input_ = -1;
};

Outcome run_hashcut(const Scratch& folder, const std::vector<std::string>& arguments, std::string_view input = {});

// Runs `script` in bash, with pipefail.
Outcome run_shell(const Scratch& folder, const std::string& script, std::string_view input = {});

// What a command such as "gzip" makes of `input`. Throws if it fails.
std::string piped_through(const std::string& script, std::string_view input);

}  // namespace hashcut::test
