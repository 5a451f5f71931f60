// Memory for records and keys beyond the usual. Any record may be a sixteenth of the budget, which cannot be set
// aside for every worker, so they take turns at the workspace.
#pragma once

#include <hashcut/memory/buffer.h>

#include <mutex>
#include <string>
#include <utility>

#include "core/base/turn.h"
#include "core/memory/plan.h"

namespace hashcut {

struct Oversize {
  std::mutex mutex;
  Buffer record;
  Buffer keys;
};

// What was too long, and the limit of the plan that it is past. The scanner words the advice.
struct TooLong {
  uint64_t offset;
  uint64_t line;
  std::string what;
  size_t Plan::*limit;
  size_t size;  // at least
};

// One worker's.
class Scratch {
 public:
  Scratch(const Plan& plan, Oversize& oversize);

  void begin_chunk(Turn* turn) { turn_ = turn; }
  void end_chunk();

  // Padded memory that lasts until `clear`. Throws TooLong, with no place.
  char* take(size_t size) {
    if (size > room_) [[unlikely]]
      overflow(size);
    room_ -= size;
    return std::exchange(next_, next_ + size);
  }
  void clear();

  // Waits until the workspace is this worker's, for the rest of the chunk.
  void claim_workspace();
  // Room for the longest record and a chunk more.
  char* long_record();

 private:
  void overflow(size_t size);

  const Plan& plan_;
  Oversize& oversize_;
  std::unique_lock<std::mutex> claim_;
  Turn* turn_ = nullptr;
  Buffer own_;
  char* next_ = nullptr;
  size_t room_ = 0;
  bool overflowed_ = false;
};

}  // namespace hashcut
