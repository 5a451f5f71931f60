#include "core/scan/schedule.h"

#include <algorithm>

#include "core/base/spin.h"

namespace hashcut {
namespace {

constexpr size_t most_descriptors = 10;
// Waking a thread takes about as long as decoding a chunk, during which the decoder would stand idle.
constexpr std::chrono::microseconds spin_time(300);

}  // namespace

std::optional<Schedule::Task> Schedule::claim(const ScanConsumer& consumer) {
  std::unique_lock lock(mutex_);
  while (!is_done() && !consumer.wants_pause()) {
    if (auto task = find_task()) return task;
    const uint64_t seen = changes_;
    lock.unlock();
    spin_until([&] { return changes_ != seen; }, spin_time);
    lock.lock();
    // Nobody announces that a descriptor has been closed.
    changed_.wait_for(lock, std::chrono::milliseconds(closing_.empty() ? 1000 : 1), [&] { return changes_ != seen; });
  }
  return std::nullopt;
}

std::optional<Schedule::Task> Schedule::find_task() {
  if (const auto open = std::ranges::find(open_, false, &Open::busy); open != open_.end()) {
    Task task{open->file, next_ticket_++, bytes_, open->source};
    open->busy = task.source->is_stream();
    if (!open->busy) {
      task.range = task.source->claim_range();
      close_if_exhausted(open);
    }
    return task;
  }
  closing_.remove_if([](const auto& source) { return source.expired(); });
  if (next_file_ >= end_file_ || open_.size() >= most_open_ || open_.size() + closing_.size() >= most_descriptors) {
    return std::nullopt;
  }
  open_.push_back({next_file_, nullptr, true});
  return Task{next_file_++, next_ticket_++, bytes_};
}

void Schedule::release(const Task& task) {
  const std::lock_guard lock(mutex_);
  const auto open = std::ranges::find(open_, task.file, &Open::file);
  if (open == open_.end()) return;
  *open = {task.file, task.source, false};
  close_if_exhausted(open);
  announce_change();
}

void Schedule::close_if_exhausted(std::list<Open>::iterator open) {
  if (!open->source->is_exhausted()) return;
  bytes_ += open->source->offset();
  closing_.emplace_back(open->source);
  open_.erase(open);
  announce_change();
}

void Schedule::stop_at(size_t file) {
  const std::lock_guard lock(mutex_);
  end_file_ = std::min(end_file_, file);
  open_.remove_if([&](const Open& open) { return open.file >= end_file_; });
  announce_change();
}

void Schedule::announce_change() {
  ++changes_;
  changed_.notify_all();
}

}  // namespace hashcut
