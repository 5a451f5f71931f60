// Memory for records and keys beyond the usual. Any record may be a sixteenth of the budget, which cannot be set
// aside for every worker, so they have the workspace one at a time.
#pragma once

#include <hashcut/memory/buffer.h>

#include <optional>
#include <semaphore>
#include <string>
#include <utility>

#include "core/memory/plan.h"
#include "core/parse/chunk.h"

namespace hashcut {

struct Workspace {
  std::binary_semaphore free{1};  // not a mutex, as a task may move to another thread
  Buffer record;
  Buffer keys;
};

// What was too long, and the limit of the plan that it is past. The scanner words the advice.
struct TooLong {
  std::string what;
  size_t Plan::* limit;
  size_t size;        // at least
  size_t record = 0;  // in its batch, for whoever knows its place
  Place place;
};

// The task needs the workspace and may not have it yet. It is to try again once all earlier tasks are done.
struct NotYet {};

// One worker's.
class Scratch {
 public:
  Scratch(const Plan& plan, Workspace& workspace) : plan_(plan), workspace_(workspace), own_(plan.chunk) {}

  // Padded memory that lasts until `clear`. Throws TooLong and NotYet.
  char* take(size_t size) {
    if (size > room_) [[unlikely]]
      overflow(size);
    room_ -= size;
    return std::exchange(next_, next_ + size);
  }
  void clear();

  // Waits until the workspace is this worker's, which lasts until `release_workspace`.
  void claim_workspace();
  void release_workspace();
  // Room for the longest record and a chunk more.
  char* long_record();

  // A task that may come to wait for earlier ones must not hold what they may need.
  bool may_claim = true;

 private:
  void overflow(size_t size);

  const Plan& plan_;
  Workspace& workspace_;
  bool has_workspace_ = false;
  Buffer own_;
  char* next_ = nullptr;
  size_t room_ = 0;
  bool overflowed_ = false;
};

}  // namespace hashcut
