#include "core/scan/pass.h"

#include <fmt/format.h>

#include "core/parse/log_format.h"

namespace hashcut {
namespace {

// A file stays open until its last range has been read, so a round takes only so many.
constexpr size_t most_open_files = 8;

// Ends the wait for a pipe once another task has failed.
struct Stopped {};

RecordFormat format_for_chunks(std::span<const Projection> projections) {
  RecordFormat format = projections[0].format;
  for (size_t i = 0; projections.size() > 1 && i < projections.size(); ++i)
    format.sharers.push_back(&projections[i].format);
  return format;
}

Extras extras_of_any(std::span<const Projection> projections) {
  Extras any;
  for (const Projection& each : projections) {
    any.positions |= each.extras.positions;
    any.whole_records |= each.extras.whole_records;
  }
  return any;
}

}  // namespace

Pass::Worker::Worker(Pass& pass) : buffer(pass.plan_.chunk * 3 / 2), scratch(pass.plan_, pass.workspace_) {
  for (const Projection& each : pass.projections_) readers.emplace_back(each.format, pass.plan_, each.extras, scratch);
}

Pass::Pass(const InputFiles& files, std::span<const Projection> projections, const Plan& plan, Monitor& monitor,
           TempSpace temp, OrderedConsumer* ordered)
    : files_(files),
      projections_(projections),
      format_(format_for_chunks(projections)),
      plan_(plan),
      monitor_(monitor),
      extras_(extras_of_any(projections)),
      ordered_(ordered),
      leaves_gaps_(extras_.positions && !extras_.whole_records && !ordered && leaves_gaps_between(files)),
      source_options_{
          .is_streamed = ordered != nullptr,
          .checks_starts = (format_.csv || format_.may_be_table()) && files.plain_bytes() && plan.threads > 1,
          .temp = std::move(temp)},
      workers_(plan.threads) {
  source_options_.on_silence = [this] {
    if (failed_file_ != SIZE_MAX) throw Stopped{};
    monitor_.advance(0);
  };
  const bool in_file_order = (extras_.positions && !leaves_gaps_) || extras_.whole_records || ordered != nullptr;
  cursors_.resize(in_file_order || source_options_.checks_starts ? 1 : plan.decoders);
}

void Pass::run() {
  const auto is_open = [](const Cursor& cursor) { return cursor.source.has_value(); };
  for (bool done = false; !done;) {
    std::vector<Pipeline> pipelines;
    pipelines.reserve(cursors_.size());
    for (Cursor& cursor : cursors_) pipelines.push_back(pipeline_for(cursor));
    run_pipelines(plan_.threads, pipelines);

    std::optional<Failure> earliest;
    for (const Pipeline& pipeline : pipelines) {
      try {
        if (pipeline.failure) std::rethrow_exception(pipeline.failure);
      } catch (const Failure& failure) {
        if (!earliest || failure.file < earliest->file) earliest = failure;
      } catch (const Stopped&) {
        continue;
      }
    }
    if (earliest) throw Failure(*earliest);

    done = next_file_ >= files_.size() && std::ranges::none_of(cursors_, is_open);
    judge_addresses(done);
    ends_round_ = false;
    files_in_round_ = 0;
    if (done || !wants_pause()) continue;
    workspace_.record = {};
    workspace_.keys = {};
    for (const Projection& each : projections_) {
      if (each.consumer.wants_pause()) each.consumer.pause();
    }
  }
}

bool Pass::wants_pause() const {
  return std::ranges::any_of(projections_, [](const Projection& each) { return each.consumer.wants_pause(); });
}

Pipeline Pass::pipeline_for(Cursor& cursor) {
  Pipeline pipeline{[this, &cursor](unsigned index) {
    bool has_task = false;
    attempt(workers_.get(index, *this), [&] { has_task = claim(cursor, index); });
    return has_task;
  }};
  const auto add = [&](Pipeline::Mode mode, auto step) {
    pipeline.steps.push_back({mode, [this, step](unsigned index) {
                                Worker& worker = *workers_.find(index);
                                attempt(worker, [&] { step(worker, index); });
                              }});
  };
  const auto load = [](Worker& worker, unsigned /*index*/) {
    if (worker.piece.ranges) worker.piece.ranges->load(worker.piece.range, worker.buffer.data());
  };
  if (source_options_.checks_starts) {
    add(Pipeline::Mode::parallel, load);
    add(Pipeline::Mode::in_order, [](Worker& worker, unsigned /*index*/) {
      if (worker.piece.ranges) worker.piece.ranges->check_start(worker.piece.range);
    });
  }
  add(Pipeline::Mode::parallel, [this, load](Worker& worker, unsigned index) {
    if (!source_options_.checks_starts) load(worker, index);
    worker.scratch.may_claim = ordered_ == nullptr;
    try {
      projections_.size() > 1 ? read_for_batch(index) : read_records(index, ordered_ != nullptr);
    } catch (const NotYet&) {
      return;
    }
    if (ordered_ == nullptr) end_task(worker);
  });
  if (ordered_ == nullptr) return pipeline;
  add(Pipeline::Mode::in_order, [this](Worker& worker, unsigned index) {
    worker.scratch.may_claim = true;
    read_records(index, false);
    ordered_->end_chunk(index);
    end_task(worker);
  });
  return pipeline;
}

void Pass::attempt(Worker& worker, const std::function<void()>& step) {
  try {
    step();
  } catch (const Stopped&) {
    worker.scratch.release_workspace();
    throw;
  } catch (...) {
    worker.scratch.release_workspace();
    for (size_t failed = failed_file_;
         worker.file < failed && !failed_file_.compare_exchange_weak(failed, worker.file);)
      continue;
    throw Failure{worker.file, std::current_exception(), worker.projection};
  }
}

// After a failure, earlier files are read on, since they may hold an earlier error.
bool Pass::claim(Cursor& cursor, unsigned index) {
  Worker& worker = *workers_.find(index);
  worker.projection.reset();
  worker.has_begun = false;
  worker.scratch.may_claim = cursor.tasks_under_way == 0;
  for (;; cursor.source.reset()) {
    if (failed_file_ == SIZE_MAX && (ends_round_ || wants_pause())) return false;
    if (!cursor.source && !open_next_file(cursor, worker)) return false;
    worker.file = cursor.file;
    if (cursor.file >= failed_file_) return false;
    try {
      if (cursor.source->next(worker.piece, worker.buffer.data(), worker.scratch)) break;
    } catch (const NotYet&) {
      ends_round_ = true;
      return false;
    }
    bytes_ += cursor.source->offset();
  }
  ++cursor.tasks_under_way;
  worker.cursor = &cursor;
  worker.base = cursor.base;
  Piece& piece = worker.piece;
  if (piece.ranges && piece.ranges->is_exhausted() && plan_.threads > most_open_files) {
    ends_round_ = ends_round_ || ++files_in_round_ >= most_open_files;
  }
  keep_only_first_header(piece);
  if (ordered_ != nullptr) ordered_->begin_chunk(index, cursor.base + piece.range.begin, cursor.base + piece.range.end);
  return true;
}

bool Pass::open_next_file(Cursor& cursor, Worker& worker) {
  worker.file = cursor.file = next_file_++;
  if (cursor.file >= std::min<size_t>(files_.size(), failed_file_)) return false;
  cursor.base = leaves_gaps_ ? UINT64_MAX / files_.size() * cursor.file : bytes_.load();
  cursor.source.emplace(files_[cursor.file], cursor.file, format_, plan_, source_options_);
  return true;
}

void Pass::keep_only_first_header(Piece& piece) {
  if (extras_.whole_records && !piece.header.empty() && projections_.size() == 1) {
    if (!first_header_) {
      first_header_ = {piece.text_name, piece.columns};
      return;
    }
    if (piece.columns != first_header_->second) {
      throw Error(
          fmt::format("{} has other columns or another separator than {}, so their records cannot share a header",
                      piece.text_name, first_header_->first));
    }
  }
  piece.header.clear();
}

// It goes on where an early call has stopped.
void Pass::read_records(unsigned index, bool is_early) {
  Worker& worker = *workers_.find(index);
  RecordReader& reader = worker.readers[0];
  const Chunk& chunk = worker.piece.range.chunk;
  const auto begin = [&](std::string_view header) {
    reader.begin(chunk, worker.file, worker.base + chunk.start.offset, header);
  };
  worker.projection = 0;
  if (!std::exchange(worker.has_begun, true)) begin(worker.piece.header);
  for (;;) {
    const KeyBatch* batch = worker.refused != nullptr ? std::exchange(worker.refused, nullptr) : reader.next();
    if (batch == nullptr) {
      if (!take_long_record(worker)) return;
      begin({});
    } else if (!is_early) {
      projections_[0].consumer.take(index, *batch);
    } else if (!ordered_->take_early(index, *batch)) {
      worker.refused = batch;
      return;
    }
  }
}

void Pass::read_for_batch(unsigned index) {
  Worker& worker = *workers_.find(index);
  const Chunk& chunk = worker.piece.range.chunk;
  const auto for_each_job = [&](auto visit) {
    for (size_t job = 0; job < projections_.size(); ++job)
      visit(*(worker.projection = job), worker.readers[job], projections_[job].consumer);
  };
  do {
    if (chunk.text.empty()) continue;
    std::vector<Chunk> views(projections_.size());
    for_each_job([&](size_t job, RecordReader& reader, ScanConsumer& consumer) {
      views[job] = chunk.seen_by(job);
      reader.begin(views[job], worker.file, worker.base + views[job].start.offset, {});
      if (chunk.layout->shares_lines) return;
      while (const KeyBatch* batch = reader.next()) consumer.take(index, *batch);
    });
    if (!chunk.layout->shares_lines) continue;
    std::vector<Column>& parts = worker.shared_parts;
    parts.resize(std::max(parts.size(), chunk.layout->shared_parts));
    Framer framer(format_, false);
    framer.begin(chunk);
    for (RecordBatch lines; framer.next(lines);) {
      if (chunk.layout->parts)
        chunk.layout->parts->split({lines.bodies.data(), lines.size}, parts.data(), worker.scratch);
      for_each_job([&](size_t /*job*/, RecordReader& reader, ScanConsumer& consumer) {
        consumer.take(index, reader.read(lines, parts.data()));
      });
    }
  } while (take_long_record(worker));
}

// One that starts in the worker's range, and is too long for its buffer, becomes its chunk.
bool Pass::take_long_record(Worker& worker) {
  FileRange& range = worker.piece.range;
  if (!range.has_long_record) return false;
  range.chunk = worker.piece.ranges->long_record(range, worker.scratch);
  range.has_long_record = false;
  return true;
}

void Pass::end_task(Worker& worker) {
  worker.scratch.release_workspace();
  worker.piece.ranges.reset();
  --worker.cursor->tasks_under_way;
  for (const RecordReader& reader : worker.readers) {
    const AddressCensus& census = reader.tally().census;
    if (reader.tally().first_unclear && census.is_full() && !has_doubted_addresses_ && !census.is_mostly_clear()) {
      has_doubted_addresses_ = ends_round_ = true;
    }
  }
  monitor_.advance(worker.piece.stored_bytes);
}

void Pass::judge_addresses(bool at_end) const {
  if (!at_end && !has_doubted_addresses_) return;
  for (size_t projection = 0; projection < projections_.size(); ++projection) {
    const Tally all = tally(projection);
    if (!all.first_unclear || all.census.is_mostly_clear()) continue;
    const auto may_add_lines = [&](const Cursor& cursor) {
      return cursor.source && cursor.file < all.census.lines().back().file;
    };
    if (std::ranges::any_of(cursors_, may_add_lines)) continue;
    const Remark& unclear = *all.first_unclear;
    throw Failure{unclear.file, std::make_exception_ptr(RecordError{unclear.place, unclear.text}), projection};
  }
}

Tally Pass::tally(size_t projection) const {
  Tally sum;
  workers_.for_each([&](const Worker& worker) { sum.add(worker.readers[projection].tally()); });
  return sum;
}

}  // namespace hashcut
