// A Bloom filter of one operand's text keys, which stops most keys that it lacks before they are written to buckets.
// Those that pass are still compared in full. A key's bits lie in one word, so all workers can add keys at once.
#pragma once

#include <optional>

#include "core/base/per_worker.h"
#include "core/group/hash_cutter.h"
#include "core/scan/sifter.h"

namespace hashcut {

class Sieve : public ScanConsumer {
 public:
  // How many keys one can hold under that plan.
  static uint64_t most_keys(const Plan& plan);

  // It borrows from the pool for about that many keys.
  Sieve(const Runtime& runtime, uint64_t keys);
  Sieve(const Runtime& runtime, std::span<char> memory) : runtime_(runtime), memory_(memory) {}

  bool can_hold(uint64_t keys) const;
  // Empties it, for about that many keys.
  void reset(uint64_t keys);

  void take(unsigned /*worker*/, const KeyBatch& batch) override { add(batch.texts); }
  // Leaves the buckets as they are.
  void add(HashCutter<Bytes>& keys);

  // Stands in front of `next`. While nearly all keys pass, it looks at only a few.
  class Front : public Sifter {
   public:
    Front(const Sieve& sieve, ScanConsumer& next)
        : Sifter(next), sieve_(sieve), batches_to_pass_(sieve.runtime_.plan.threads) {}

   private:
    bool sift(unsigned worker, const AnyRows& rows, uint8_t* passes) override;

    const Sieve& sieve_;
    PerWorker<unsigned> batches_to_pass_;
  };

 private:
  void add(const Rows<Bytes>& rows);
  void locate(const Rows<Bytes>& rows, uint64_t** words, uint64_t* bits) const;

  const Runtime runtime_;
  std::optional<PoolLoan> loan_;
  const std::span<char> memory_;
  uint64_t seed_ = 0;
  std::span<uint64_t> words_;
  unsigned bits_for_key_ = 0;
};

}  // namespace hashcut
