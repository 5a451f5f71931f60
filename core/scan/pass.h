// One reading of an operand, as oneTBB pipelines whose tasks are the pieces of its files:
//
//     claim ---------> [load -> check start] -> read records -> [print]
//     one at a time     for ranges of CSV       in parallel      in order
//
// A stream is decoded while it is claimed, so several pipelines run side by side where several files can be read at
// once. No step waits for another task. Whatever needs the workers to stand still ends the round instead, and the
// pipelines start again after it.
#pragma once

#include <atomic>
#include <deque>

#include "core/base/monitor.h"
#include "core/base/per_worker.h"
#include "core/base/workers.h"
#include "core/project/record_reader.h"
#include "core/read/source.h"
#include "core/scan/consumer.h"

namespace hashcut {

// Where only their order matters, positions start far apart in files of unknown length, which can then be read at once.
inline bool leaves_gaps_between(const InputFiles& files) { return files.size() > 1 && !files.plain_bytes(); }

class Pass {
 public:
  // What a task has thrown.
  struct Failure {
    size_t file;
    std::exception_ptr error;
    std::optional<size_t> projection;  // if it came from the records of one
  };

  // `ordered` is null, or the consumer of the only projection.
  Pass(const InputFiles& files, std::span<const Projection> projections, const Plan& plan, Monitor& monitor,
       TempSpace temp, OrderedConsumer* ordered);

  // Throws the earliest Failure.
  void run();

  uint64_t bytes() const { return bytes_; }
  Tally tally(size_t projection) const;

 private:
  // What one pipeline is reading.
  struct Cursor {
    std::optional<Source> source;
    size_t file = 0;
    uint64_t base = 0;  // the position of the file in the operand
    std::atomic<size_t> tasks_under_way = 0;
  };
  struct Worker {
    explicit Worker(Pass& pass);

    Buffer buffer;
    Scratch scratch;
    std::deque<RecordReader> readers;  // for each projection
    std::vector<Column> shared_parts;

    // Its task:
    Cursor* cursor = nullptr;
    size_t file = 0;
    uint64_t base = 0;
    Piece piece;
    const KeyBatch* refused = nullptr;
    std::optional<size_t> projection;  // that is reading the chunk
    bool has_begun = false;
  };

  Pipeline pipeline_for(Cursor& cursor);
  void attempt(Worker& worker, const std::function<void()>& step);
  bool claim(Cursor& cursor, unsigned index);
  bool open_next_file(Cursor& cursor, Worker& worker);
  void keep_only_first_header(Piece& piece);
  void read_records(unsigned index, bool is_early);
  void read_for_batch(unsigned index);
  static bool take_long_record(Worker& worker);
  void end_task(Worker& worker);
  void judge_addresses(bool at_end) const;
  bool wants_pause() const;

  const InputFiles& files_;
  const std::span<const Projection> projections_;
  const RecordFormat format_;  // by which the files are cut into chunks
  const Plan& plan_;
  Monitor& monitor_;
  const Extras extras_;
  OrderedConsumer* const ordered_;
  const bool leaves_gaps_;
  Source::Options source_options_;

  Workspace workspace_;
  PerWorker<Worker> workers_;
  std::deque<Cursor> cursors_;
  std::atomic<size_t> next_file_ = 0;
  std::atomic<size_t> failed_file_ = SIZE_MAX;
  std::atomic<uint64_t> bytes_ = 0;
  std::atomic<bool> ends_round_ = false;
  std::atomic<bool> has_doubted_addresses_ = false;
  std::atomic<size_t> files_in_round_ = 0;                           // that are read in ranges, and may still be open
  std::optional<std::pair<std::string, std::string>> first_header_;  // its text's name, and its columns
};

}  // namespace hashcut
