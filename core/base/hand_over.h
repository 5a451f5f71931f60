// ThreadSanitizer cannot see how the system's oneTBB passes work from thread to thread. So workers.cpp, which alone
// gives it work, is built without the sanitizer and tells it what comes after what. In other builds this does nothing.
#pragma once

#ifdef HASHCUT_TELLS_OF_HAND_OVERS
#include <sanitizer/tsan_interface.h>
#endif

namespace hashcut {

// All that a thread did before `give` happens before all that another does after a later `take`.
class HandOver {
 public:
#ifdef HASHCUT_TELLS_OF_HAND_OVERS
  void give() { __tsan_release(this); }
  void take() { __tsan_acquire(this); }
#else
  void give() {}
  void take() {}
#endif
};

}  // namespace hashcut
