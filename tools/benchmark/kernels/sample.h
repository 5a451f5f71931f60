#pragma once

#include <benchmark/benchmark.h>
#include <hashcut/memory/buffer.h>

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/rows.h"
#include "tools/generate/generate.h"

namespace hashcut::kernels {

using Batch = std::span<const std::string_view>;

// Generated lines with distinct keys, in padded memory as the kernels expect.
class Sample {
 public:
  // The default is about what the engine reads at a time, and so stays in the cache.
  explicit Sample(RecordKind kind, uint64_t records = 8192, uint64_t first_key = 0);

  std::string_view text() const { return {memory_.data(), memory_.size()}; }
  Batch lines() const { return lines_; }

  template <typename Work>
  void for_each_batch(Work work) const {
    for (size_t first = 0; first < lines_.size(); first += batch_size) {
      work(lines().subspan(first, std::min(batch_size, lines_.size() - first)));
    }
  }

  // Times `work` over all the batches, and reports lines a second.
  template <typename Work>
  void time(benchmark::State& state, Work work) const {
    for ([[maybe_unused]] auto iteration : state) {
      for_each_batch(work);
      benchmark::ClobberMemory();
    }
    report(state);
  }

  void report(benchmark::State& state) const;

 private:
  Buffer memory_;
  std::vector<std::string_view> lines_;
};

}  // namespace hashcut::kernels
