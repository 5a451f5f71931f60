// A job on random files, with the answer that it must give.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "tests/support/job.h"
#include "tests/support/program.h"
#include "tests/support/reference.h"
#include "tests/support/sample_files.h"
#include "tests/support/scratch.h"

namespace hashcut::test {

// For Recipe::codec: an archive of the file, between two members that hold no record.
inline constexpr const char* as_tar_gz = "cat >m; : >empty; echo junk >._m; tar czf - empty m ._m";
inline constexpr const char* as_zip = "cat >m; : >empty; echo junk >._m; zip -q1 - empty m ._m | cat";

struct Recipe {
  Job job;  // without operands and reading options, which the trial adds
  Format format = Format::lines;
  Shape shape = Shape::spread;
  Draw draw;              // of the first operand; half of each other operand's keys are among its keys
  unsigned operands = 2;  // of an intersection
  unsigned files = 1;     // in each operand
  std::string codec;      // a command such as "gzip"
};

// Any combination that the manual allows, with `records` records in each operand.
Recipe random_recipe(uint64_t records, Random& random);

// Sets the command, and a valid choice of the options that depend on it.
void choose_command(Command command, Recipe& recipe, Random& random);

class Trial {
 public:
  Trial(const Recipe& recipe, Random& random);

  // Where `output` first departs from the reference's; empty if it is right.
  std::string mistake_in(const std::string& output) const;

  Scratch folder;  // holds the inputs, and the job's temporary directory, "temp"
  Job job;
  std::vector<SampleOperand> operands;
  std::string header;
  std::vector<std::string> results;
};

// Where two texts first differ, without printing megabytes; empty if they are equal.
std::string difference(std::string_view actual, std::string_view expected);

// Pipes that stand in for a job's files, as `<(cat FILE)` does.
class Pipes {
 public:
  // Replaces the paths of `job`.
  explicit Pipes(Job& job);
  Pipes(const Pipes&) = delete;
  Pipes& operator=(const Pipes&) = delete;
  ~Pipes();

 private:
  std::vector<FILE*> readers_;
};

}  // namespace hashcut::test
