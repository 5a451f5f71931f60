#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "core/read/source.h"

namespace hashcut {

// Decides what each worker of a scan reads next: a range of a plain file, the next chunk of a stream that nobody is
// reading, or the head of the next file. Thread-safe.
class Schedule {
 public:
  struct Task {
    size_t file = 0;
    uint64_t ticket = 0;
    uint64_t base = 0;               // the position of the file in the operand, if files are read one at a time
    std::shared_ptr<Source> source;  // null: open it
    std::optional<Source::Range> range;
  };

  Schedule(size_t files, size_t most_open) : end_file_(files), most_open_(most_open) {}

  // Waits for a task; gives none when there is no more, or when the consumer wants a pause.
  std::optional<Task> claim(const ScanConsumer& consumer);
  // After a task without a range has opened or read its source, which others may then read on.
  void release(const Task& task);
  // Files from this one on are read no further. Earlier ones are, since they may hold an earlier error.
  void stop_at(size_t file);

  bool is_done() const { return open_.empty() && next_file_ >= end_file_; }
  // Of the files that have been handed out wholly.
  uint64_t bytes() const { return bytes_; }

 private:
  struct Open {
    size_t file;
    std::shared_ptr<Source> source;
    bool busy;
  };

  std::optional<Task> find_task();
  void close_if_exhausted(std::list<Open>::iterator open);
  void announce_change();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<uint64_t> changes_ = 0;
  std::list<Open> open_;
  size_t next_file_ = 0, end_file_;
  const size_t most_open_;
  uint64_t next_ticket_ = 0;
  uint64_t bytes_ = 0;
  std::list<std::weak_ptr<Source>> closing_;  // handed out wholly, but still being read
};

}  // namespace hashcut
