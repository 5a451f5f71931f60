#pragma once

#include <hashcut/base/statistics.h>

#include "core/base/monitor.h"
#include "core/memory/plan.h"
#include "core/parse/record_format.h"
#include "core/project/key_batch.h"
#include "core/project/record_reader.h"
#include "core/read/input_files.h"

namespace hashcut {

// Turns one operand into batches of keys, on all the workers of a plan.
class Scanner {
 public:
  // The list of files may take `memory`.
  Scanner(RecordFormat format, const std::vector<std::string>& paths, uint64_t memory);
  Scanner(const Scanner&) = delete;

  const RecordFormat& format() const { return format_; }
  // For a job that only hashes its keys, as earlier releases did; see `stored_spelling`.
  void use_stored_spelling() { format_.stored_spelling = true; }
  InputFiles& files() { return files_; }
  void add_needs(Needs& needs) const;

  // Of several errors, the earliest in the input is thrown. A second scan needs regular files, and fails if they
  // have changed.
  void scan(const Plan& plan, Monitor& monitor, ScanMode mode, ScanConsumer& consumer);

  // The bytes that any position fits in.
  unsigned position_width() const;

  // After a scan:
  uint64_t bytes() const { return bytes_; }
  const Tally& tally() const { return *tally_; }
  void report(Statistics& statistics) const;

 private:
  class Pass;

  // Where only their order matters, positions then start far apart in each file, so that files can be decoded at once.
  bool has_files_of_unknown_length() const;
  std::string describe(size_t file, Place place) const;

  RecordFormat format_;
  InputFiles files_;
  uint64_t bytes_ = 0;
  std::optional<Tally> tally_;
  std::vector<std::string> notes_;
};

}  // namespace hashcut
