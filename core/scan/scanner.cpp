#include "core/scan/scanner.h"

#include <fmt/format.h>

#include <exception>
#include <tuple>

#include "core/base/per_worker.h"
#include "core/base/text.h"
#include "core/scan/schedule.h"

namespace hashcut {

// One reading of the operand.
class Scanner::Pass {
 public:
  Pass(const Scanner& scanner, const Plan& plan, Monitor& monitor, ScanMode mode, ScanConsumer& consumer)
      : scanner_(scanner),
        plan_(plan),
        monitor_(monitor),
        mode_(mode),
        consumer_(consumer),
        spaced_(mode.positions && !mode.whole_records && scanner.has_files_of_unknown_length()),
        schedule_(scanner.files_.size(), (mode.positions && !spaced_) || mode.in_order ? 1 : plan.decoders),
        workers_(plan.threads) {}

  struct Failure {
    size_t file;
    uint64_t offset;
    std::exception_ptr error;
  };

  std::optional<Failure> run() {
    for (;;) {
      run_workers(plan_.threads, [&](unsigned index) { work(index); });
      oversize_.record = {};
      oversize_.keys = {};
      if (failure_ || schedule_.is_done()) return failure_;
      consumer_.pause();
    }
  }

  uint64_t bytes() const { return schedule_.bytes(); }

  Tally tally() const {
    Tally sum;
    workers_.for_each([&](const Worker& worker) { sum.add(worker.reader.tally()); });
    return sum;
  }

 private:
  struct Worker {
    Worker(Pass& pass, unsigned number)
        : index(number),
          buffer(pass.plan_.chunk * 3 / 2),
          scratch(pass.plan_, pass.oversize_),
          reader(pass.scanner_.format_, pass.plan_, pass.mode_, scratch) {}

    unsigned index;
    Buffer buffer;
    Scratch scratch;
    RecordReader reader;
    Turn* turn = nullptr;
    uint64_t offset = 0;  // of its chunk
  };

  void work(unsigned index) {
    Worker& worker = workers_.get(index, *this, index);
    while (auto task = schedule_.claim(consumer_)) {
      Turn turn(turns_, task->ticket);
      try {
        worker.scratch.begin_chunk(worker.turn = mode_.in_order ? &turn : nullptr);
        mode_.in_order ? turn.run([&] { read(worker, *task); }) : read(worker, *task);
      } catch (...) {
        schedule_.stop_at(task->file);
        consumer_.fail_chunk(turn);
        const std::lock_guard lock(mutex_);
        if (!failure_ || std::tie(task->file, worker.offset) < std::tie(failure_->file, failure_->offset)) {
          failure_ = {task->file, worker.offset, std::current_exception()};
        }
      }
      worker.scratch.end_chunk();
    }
  }

  void read(Worker& worker, Schedule::Task& task) {
    if (spaced_) task.base = UINT64_MAX / scanner_.files_.size() * task.file;
    const auto begin_chunk = [&](uint64_t size) {
      const uint64_t position = task.base + worker.offset;
      if (mode_.in_order) consumer_.begin_chunk(worker.index, *worker.turn, position, position + size);
    };
    const auto take = [&](const Chunk& chunk) {
      worker.reader.read(chunk, task.file, task.base + chunk.start.offset,
                         [&](const KeyBatch& batch) { consumer_.take(worker.index, batch); });
    };
    worker.offset = task.range ? task.range->begin : task.source ? task.source->offset() : 0;
    if (task.range) {
      begin_chunk(task.range->end - task.range->begin);
      task.source->read_range(*task.range, worker.buffer.data(), worker.scratch, take);
      monitor_.advance(task.range->end - task.range->begin);
    } else if (task.source) {
      const uint64_t stored_before = task.source->stored_offset();
      const Chunk chunk = task.source->read_stream(worker.buffer.data(), worker.scratch);
      const uint64_t size = std::min<uint64_t>(task.source->offset() - worker.offset, plan_.chunk);
      monitor_.advance(task.source->stored_offset() - stored_before);
      release(task);
      begin_chunk(size);
      if (mode_.whole_records && chunk.layout->w3c && chunk.text.starts_with(w3c_directive)) {
        consumer_.take_header(worker.index, chunk.text.substr(0, chunk.text.find('\n') + 1));
      }
      take(chunk);
    } else {
      task.source = std::make_shared<Source>(scanner_.files_[task.file], task.file, scanner_.format_, plan_, mode_);
      const std::string header = header_to_print(*task.source, task.file);
      release(task);
      begin_chunk(0);
      if (!header.empty()) consumer_.take_header(worker.index, header);
    }
    if (mode_.in_order) consumer_.end_chunk(worker.index);
  }

  // The decoder of a stream that has ended must be gone before the next one is made.
  void release(Schedule::Task& task) {
    task.source->drop_decoder_if_exhausted();
    schedule_.release(task);
    task.source.reset();
  }

  std::string header_to_print(const Source& source, size_t file) {
    if (source.header_text().empty()) return {};
    if (!first_header_) {
      first_header_ = {file, source.columns()};
      return source.header_text();
    }
    if (source.columns() == first_header_->second) return {};
    throw Error(fmt::format("{} has other columns or another separator than {}, so their records cannot share a header",
                            scanner_.files_[file].name(), scanner_.files_[first_header_->first].name()));
  }

  const Scanner& scanner_;
  const Plan& plan_;
  Monitor& monitor_;
  const ScanMode mode_;
  ScanConsumer& consumer_;
  const bool spaced_;
  Schedule schedule_;
  Turns turns_;
  Oversize oversize_;
  PerWorker<Worker> workers_;
  std::optional<std::pair<size_t, std::string>> first_header_;
  std::mutex mutex_;
  std::optional<Failure> failure_;
};

Scanner::Scanner(RecordFormat format, const std::vector<std::string>& paths, uint64_t memory)
    : format_(std::move(format)), files_(paths, format_, memory) {}

void Scanner::add_needs(Needs& needs) const {
  const auto bytes = files_.plain_bytes();
  needs.input_bytes = bytes && needs.input_bytes ? std::optional(std::max(*bytes, *needs.input_bytes)) : std::nullopt;
  needs.files = std::max(needs.files, files_.size());
  needs.fixed += files_.memory();
  needs.decoder = std::max(needs.decoder, files_.decoder_memory());
  needs.known_decoder = std::max(needs.known_decoder, files_.known_decoder_memory());
  needs.json |= format_.is(Selector::Kind::json);
  uint64_t pattern_memory = 0;
  const std::vector<std::string> expressions = format_.expressions();
  for (const std::string& expression : expressions) pattern_memory += Pattern::memory_needed(expression);
  needs.patterns = std::max(needs.patterns, expressions.size());
  needs.pattern_memory = std::max(needs.pattern_memory, pattern_memory);
  needs.parts = std::max(needs.parts, format_.parts.size());
}

bool Scanner::has_files_of_unknown_length() const { return files_.size() > 1 && !files_.plain_bytes(); }

unsigned Scanner::position_width() const {
  return has_files_of_unknown_length() ? 8 : bytes_to_hold(files_.plain_bytes().value_or(low_bits(56)));
}

void Scanner::scan(const Plan& plan, Monitor& monitor, ScanMode mode, ScanConsumer& consumer) {
  monitor.begin_phase(tally_ ? "picking" : "reading", files_.stored_bytes());
  Pass pass(*this, plan, monitor, mode, consumer);
  if (const auto failure = pass.run()) {
    try {
      std::rethrow_exception(failure->error);
    } catch (const RecordError& error) {
      throw Error(fmt::format("{}: {}", describe(failure->file, error.place), error.message));
    } catch (const TooLong& error) {
      const std::string advice =
          budget_advice(plan.needs, [&](const Plan& other) { return other.*error.limit >= error.size; });
      throw Error(fmt::format("{}: {} is longer than the {} that this budget allows; use {}{}",
                              describe(failure->file, {error.offset, error.line}), error.what,
                              format_size(plan.*error.limit), advice, error.size == 0 ? " or more" : ""));
    } catch (const NeedsMemory& error) {
      throw Error(fmt::format("{}; use {}", error.what(), budget_advice(plan.needs, [&](const Plan& other) {
                                return other.codec_memory >= error.bytes;
                              })));
    }
  }

  const Tally tally = pass.tally();
  if (tally_) {
    if (std::tuple(tally.records, tally.skipped, pass.bytes()) == std::tuple(tally_->records, tally_->skipped, bytes_))
      return;
    throw Error(fmt::format("{} changed between two readings; run the job again", files_.name()));
  }
  tally_ = tally;
  bytes_ = pass.bytes();
  if (tally.skipped > 0) {
    const std::string first =
        fmt::format("{} ({})", describe(tally.first_skip_file, tally.first_skip), tally.first_skip_cause);
    // A share may happen to hold only such records.
    if (tally.skipped == tally.records && !format_.records.slice) {
      throw Error(fmt::format("no record of {} has a key, starting with {}; check the selector and the key type",
                              files_.name(), first));
    }
    notes_.push_back(fmt::format("skipped {} record{} with no key; the first is {}", tally.skipped,
                                 tally.skipped == 1 ? "" : "s", first));
  } else if (files_.size() == 0) {
    notes_.push_back(fmt::format("there are no files in {}", files_.name()));
  } else if (tally.records > 0 && tally.ruled_out + tally.unmatched == tally.records) {
    notes_.push_back(fmt::format("every record of {} was ruled out by a pattern or a condition", files_.name()));
  }
}

// FILE:LINE
std::string Scanner::describe(size_t file, Place place) const {
  if (place.line == 0) {
    const File plain = files_[file].open();
    const Buffer buffer(128 * kibibyte);
    place.line = 1;
    for (uint64_t offset = 0; offset < place.offset; offset += buffer.size()) {
      const size_t size =
          plain.read_at(buffer.data(), std::min<uint64_t>(buffer.size(), place.offset - offset), offset);
      place.line += count_bytes({buffer.data(), size}, format_.terminator);
    }
  }
  return fmt::format("{}:{}", files_[file].name(), place.line);
}

void Scanner::report(Statistics& statistics) const {
  if (!tally_) return;
  statistics.records += tally_->records;
  statistics.skipped += tally_->skipped;
  statistics.input_bytes += bytes_;
  statistics.notes.insert(statistics.notes.end(), notes_.begin(), notes_.end());
}

}  // namespace hashcut
