// The write stage.
#pragma once

#include <hashcut/emit/output.h>

#include <optional>

#include "core/base/monitor.h"
#include "core/base/per_worker.h"
#include "core/base/row_sink.h"
#include "core/emit/result_writer.h"
#include "core/emit/table.h"
#include "core/io/output_file.h"
#include "core/memory/plan.h"

namespace hashcut {

// A job's Output, with a ResultWriter for each worker. As the last stage, it prints each row's key, or its payload if
// it has one; payloads are whole records, and must be given in order.
class Emitter : public RowSink {
 public:
  // `output` must outlive the emitter.
  Emitter(const Output& output, const ResultStyle& style, const Plan& plan, Monitor& monitor);

  ResultWriter& writer(unsigned worker) { return writers_.get(worker, destination_, buffer_size_); }

  void take(unsigned worker, const AnyRows& rows) override;
  bool take_early(unsigned worker, const AnyRows& rows) override;
  void end_turn(unsigned worker) override { writer(worker).end_turn(); }

  // Results are only counted, so their order does not matter.
  bool discards() const { return destination_.discards(); }
  const ResultStyle& style() const { return destination_.style; }

  // What Result::share is a share of.
  void set_total_count(double total) { destination_.total_count = total; }
  // Sends every result to `receive` instead, with the part of `split` that it belongs to.
  void route(unsigned parts, Destination::Receiver receive);

  // Writes what the writers still hold, and returns the number of results.
  uint64_t drain();
  // Null if the results go to a callback, or nowhere.
  OutputFile* file() { return file_ ? &*file_ : nullptr; }

 private:
  void write_table(std::string_view text);

  std::optional<OutputFile> file_;
  Destination destination_;
  size_t buffer_size_;
  PerWorker<ResultWriter> writers_;
  uint64_t results_ = 0;
  std::optional<Table> table_;
  std::string table_text_;
};

}  // namespace hashcut
