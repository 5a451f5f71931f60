// Turns one operand into batches of keys, on all the workers of a plan, and words what goes wrong.
#pragma once

#include <hashcut/base/statistics.h>

#include "core/base/monitor.h"
#include "core/project/tally.h"
#include "core/read/input_files.h"
#include "core/scan/consumer.h"

namespace hashcut {

class Pass;

class Scanner {
 public:
  // The list of files may take `memory`.
  Scanner(RecordFormat format, const std::vector<std::string>& paths, uint64_t memory, TempSpace temp);
  // For a job of a batch, which reads the files of `other` in its own way.
  Scanner(RecordFormat format, const Scanner& other);
  Scanner(const Scanner&) = delete;

  const RecordFormat& format() const { return format_; }
  // For a job that only hashes its keys; see `stored_spelling`.
  void use_stored_spelling() { format_.stored_spelling = true; }
  void use_whole_counts() { format_.whole_counts = true; }
  const InputFiles& files() const { return *files_; }
  void add_needs(Needs& needs) const;

  // Before the first scan, if there will be a second. Needs::copies_pipes must be set.
  void prepare_to_read_twice(const Plan& plan) { files_->copy_pipes(plan.pipe_memory, temp_); }

  // Of several errors, the earliest in the input is thrown. A second scan fails if the files have changed.
  void scan(const Plan& plan, Monitor& monitor, Extras extras, ScanConsumer& consumer);
  void scan_in_order(const Plan& plan, Monitor& monitor, Extras extras, OrderedConsumer& consumer);

  // One reading for the scanners of a batch. A job's errors start with its name.
  struct Member {
    Scanner& scanner;
    Extras extras;
    ScanConsumer& consumer;
    std::string name;
  };
  static void scan_together(const Plan& plan, Monitor& monitor, std::span<const Member> members);

  // Whether a second scan, for keys alone, finds them at the positions that the first gave.
  bool can_return_to_positions() const;
  // The bytes that any position fits in.
  unsigned position_width() const;

  bool has_been_read() const { return tally_.has_value(); }
  // After a scan:
  uint64_t bytes() const { return bytes_; }
  const Tally& tally() const { return *tally_; }
  void report(Statistics& statistics) const;

 private:
  void run(Pass& pass, const Plan& plan);
  void take_in(const Pass& pass, size_t projection);
  [[noreturn]] void explain(size_t file, const std::exception_ptr& failure, const Plan& plan) const;
  void review_parts();
  void review_records();
  std::string describe(size_t file, Place place) const;

  RecordFormat format_;
  const std::shared_ptr<InputFiles> files_;
  const TempSpace temp_;
  uint64_t bytes_ = 0;
  uint64_t passes_ = 0;
  std::optional<Tally> tally_;
  std::vector<std::string> notes_;
};

}  // namespace hashcut
