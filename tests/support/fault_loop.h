// Fails one file call after another, as SQLite's tests do.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace hashcut::test {

struct FaultReport {
  uint64_t faults = 0;  // runs in which a call was failed
  std::vector<std::string> breaches;
};

// `task` writes only in the folder `target` and in the empty folder `temp`. For each kind of call that it makes, up to
// `places` of those calls fail in turn: with EIO, ENOSPC or EMFILE; once, and from then on. Each run must change
// `target` as an undisturbed one does, or else throw an Error that names the cause and change nothing.
// Short transfers and EINTR must make no difference at all.
FaultReport run_fault_loop(const std::function<void()>& task, const std::string& target, const std::string& temp,
                           uint64_t places);

}  // namespace hashcut::test
