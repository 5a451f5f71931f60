// From rows and records to the bytes or calls of an Output.
#pragma once

#include <hashcut/emit/output.h>
#include <hashcut/memory/buffer.h>

#include <functional>
#include <mutex>
#include <utility>

#include "core/base/monitor.h"
#include "core/base/rows.h"
#include "core/emit/line_format.h"
#include "core/io/output_file.h"

namespace hashcut {

// What the writers of one job share.
struct Destination {
  using Receiver = std::function<void(const Result& result, unsigned part)>;

  bool discards() const { return file == nullptr && !receive; }

  // Once a call has thrown, the other workers send nothing more while the job winds down.
  template <typename Call>
  void send(Call call) {
    if (std::exchange(failed, true)) return;
    call();
    failed = false;
  }

  ResultStyle style;
  Monitor& monitor;
  OutputFile* file = nullptr;
  Output::Format format = Output::Format::plain;
  std::string header;  // is written before the first result
  bool terminal = false;
  Receiver receive;
  unsigned parts = 0;
  double total_count = 0;

  std::mutex mutex;
  bool started = false;
  bool failed = false;
};

// Formats one worker's results into a buffer, in parallel with the others, and writes it whenever it is full.
class ResultWriter {
 public:
  ResultWriter(Destination& destination, size_t buffer_size);

  // Writes what is buffered.
  void end_turn();

  // Calls `write`, which writes results, and keeps them in the buffer. If they do not all fit, none has been written,
  // and it returns false.
  [[nodiscard]] bool try_to_buffer(const std::function<void()>& write);

  void write_keys(const AnyRows& rows);
  // These are for ordered output. A record comes with its line ending, in padded memory.
  void write_record(std::string_view record, unsigned part = 0);
  void write_header(std::string_view header);
  // A record behind a label and a tab. Both lie in padded memory.
  void write_labelled(std::string_view label, std::string_view record);
  // For a job that formats its own results; it takes pieces of any size, but only for a file or a descriptor.
  const Append& text() const { return append_; }

  // For results that need not be looked at, because they are discarded.
  void count_results(uint64_t count) { results_ += count; }
  uint64_t results() const { return results_; }

 private:
  // How a result waits in the buffer for a Receiver; its text follows.
  struct Frame {
    Decimal measure;
    uint32_t size;
    uint32_t part : 31;
    uint32_t is_header : 1;
  };

  struct BufferFull {};

  template <typename Key>
  void write_each(const Rows<Key>& rows);
  void write_key(std::string_view text, Decimal measure, unsigned part);
  void write_whole(std::string_view text, unsigned part, bool is_header);
  void put_frame(Frame frame, std::string_view text);
  void append(std::string_view bytes);
  size_t room() const { return static_cast<size_t>(buffer_.data() + buffer_.size() - end_); }
  void flush();
  void deliver(Frame frame, std::string_view text) const;

  Destination& destination_;
  Buffer buffer_;
  char* end_;
  Append append_;      // escapes for a terminal
  std::string tuple_;  // as it is printed, with padding
  std::unique_lock<std::mutex>* lock_ = nullptr;
  bool may_flush_ = true;
  uint64_t results_ = 0;
};

}  // namespace hashcut
