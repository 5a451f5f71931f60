#include "core/parse/scratch.h"

namespace hashcut {

Scratch::Scratch(const Plan& plan, Oversize& oversize)
    : plan_(plan), oversize_(oversize), claim_(oversize.mutex, std::defer_lock), own_(plan.chunk) {}

void Scratch::end_chunk() {
  if (claim_) claim_.unlock();
}

void Scratch::clear() {
  next_ = own_.data();
  room_ = own_.size();
  overflowed_ = false;
}

void Scratch::claim_workspace() {
  if (claim_) return;
  // Otherwise this worker might hold the workspace while it waits to print after one that needs it.
  if (turn_ != nullptr) turn_->wait();
  claim_.lock();
}

char* Scratch::long_record() {
  claim_workspace();
  if (oversize_.record.size() == 0) oversize_.record = Buffer(plan_.record_limit + 2 * plan_.chunk);
  return oversize_.record.data();
}

void Scratch::overflow(size_t size) {
  const size_t capacity = 2 * plan_.record_limit;
  if (overflowed_ || size > capacity) throw TooLong{0, 0, "the key", &Plan::record_limit, 2 * plan_.record_limit};
  claim_workspace();
  if (oversize_.keys.size() == 0) oversize_.keys = Buffer(capacity);
  next_ = oversize_.keys.data();
  room_ = capacity;
  overflowed_ = true;
}

}  // namespace hashcut
