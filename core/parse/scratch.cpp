#include "core/parse/scratch.h"

namespace hashcut {

void Scratch::clear() {
  next_ = own_.data();
  room_ = own_.size();
  overflowed_ = false;
}

void Scratch::claim_workspace() {
  if (has_workspace_) return;
  if (!may_claim) throw NotYet{};
  workspace_.free.acquire();
  has_workspace_ = true;
}

void Scratch::release_workspace() {
  if (std::exchange(has_workspace_, false)) workspace_.free.release();
}

char* Scratch::long_record() {
  claim_workspace();
  if (workspace_.record.size() == 0) workspace_.record = Buffer(plan_.record_limit + 2 * plan_.chunk);
  return workspace_.record.data();
}

void Scratch::overflow(size_t size) {
  const size_t capacity = 2 * plan_.record_limit;
  if (overflowed_ || size > capacity) throw TooLong{"the key", &Plan::record_limit, 2 * plan_.record_limit};
  claim_workspace();
  if (workspace_.keys.size() == 0) workspace_.keys = Buffer(capacity);
  next_ = workspace_.keys.data();
  room_ = capacity;
  overflowed_ = true;
}

}  // namespace hashcut
