// A random sample of an operand's distinct keys, in fixed memory: those with the smallest hashes. Later operands strike
// from it the keys that they lack, which leaves a sample of the intersection.
#pragma once

#include <atomic>
#include <vector>

#include "core/base/per_worker.h"
#include "core/probe/distinct_sketch.h"
#include "core/scan/consumer.h"

namespace hashcut {

class KeySample : public ScanConsumer {
 public:
  static constexpr size_t most_keys = 32768;
  // Besides that, each worker takes half a mebibyte, in place of its open pages.
  static constexpr uint64_t memory = 32 * most_keys;

  explicit KeySample(unsigned workers) : sketches_(workers) {}

  void take(unsigned worker, const KeyBatch& batch) override;
  // After the scan of each operand, of which there may be 255.
  void end_operand();

  // The keys of the sample that every operand holds.
  uint64_t survivors() const;
  // The chance that a key had to be in the sample.
  double share() const { return sample_.share; }

 private:
  void draw();
  void mark(std::span<const uint64_t> hashes);

  PerWorker<DistinctSketch> sketches_;
  DistinctSketch first_{most_keys};
  DistinctSketch::Sample sample_{};
  std::vector<uint16_t> slots_;                // a hash table of places in the sample, from 1
  std::vector<std::atomic<uint8_t>> holders_;  // of each key: how many operands in a row have held it
  uint8_t operands_ = 0;                       // that have ended
};

}  // namespace hashcut
