// How much temporary space a job may hold, and how much it does.
#pragma once

#include <hashcut/base/error.h>

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

namespace hashcut {

// Nothing is damaged by it, so a job may let go of what it holds and try again with less.
class TempSpaceFull : public Error {
 public:
  using Error::Error;
};

// Thread-safe once the limit is set.
class TempAccount {
 public:
  // `available` is what the directory can take, if that is known.
  void set_limit(std::optional<uint64_t> chosen, std::optional<uint64_t> available);
  uint64_t limit() const { return limit_; }

  // Takes as many of `count` units as the limit allows, and returns how many.
  uint64_t take_up_to(uint64_t count, uint64_t unit);
  // Takes all of them, or throws.
  void take(uint64_t bytes);
  void give_back(uint64_t bytes) { held_ -= bytes; }
  uint64_t peak() const { return peak_; }

  // "WHAT more than the 1.0 MiB of temporary space that ...; use ...". `enough` is a limit that would work, if known.
  TempSpaceFull full(const std::string& what = "the job needs", std::optional<uint64_t> enough = {},
                     const std::string& other_way = {}) const;

  std::atomic<uint64_t> written = 0;

 private:
  uint64_t limit_ = UINT64_MAX;
  std::optional<uint64_t> available_;
  std::atomic<uint64_t> held_ = 0, peak_ = 0;
};

}  // namespace hashcut
