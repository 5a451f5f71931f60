#pragma once

#include <hashcut/jobs/job.h>

#include <functional>
#include <string>

namespace hashcut {

inline constexpr unsigned most_parts = 100000;

struct SplitOptions : JobOptions {
  Operand input;
  unsigned parts = 0;
  std::string directory;  // must not exist, or be empty
  bool counts = false;    // write COUNT<TAB>KEY instead of the records
  // Told where the parts are being written until they are renamed to `directory`, so that a program which ends on a
  // signal can remove them. The job removes them itself when it throws.
  std::function<void(const std::string& path)> on_staging;
};

// Writes each record, in input order, to the part that its key hashes to.
Statistics split(const SplitOptions& options);

}  // namespace hashcut
