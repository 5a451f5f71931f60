#pragma once

#include <atomic>
#include <string>

#include "core/io/file.h"

namespace hashcut {

// The sole right to change a filter file, among threads and processes, until it dies. It covers one commit: take it
// before the FilterReader whose contents are to be changed, and keep it until the FilterWriter has committed.
class FilterLock {
 public:
  enum class Purpose {
    change,   // the path must be a regular file
    replace,  // if it is not, there is nothing to lock
  };

  // Waits for the present holder, or until `cancel` is set.
  FilterLock(const std::string& path, Purpose purpose, const std::atomic<bool>* cancel = nullptr);

  // Throws what the constructor would for a change, but does not wait.
  static void check_changeable(const std::string& path);

 private:
  File file_;
};

}  // namespace hashcut
