// The most frequent keys of skewed files, with no buckets. The keys that lead at the start are *candidates*, and one
// scan counts them exactly. All other keys share counters by hash. If every shared counter ends below the count of the
// last candidate that is wanted, that proves the candidates right. Otherwise a second scan groups the candidates and
// the few keys whose counters are high.
#pragma once

#include <optional>
#include <vector>

#include "core/base/per_worker.h"
#include "core/base/shared_count.h"
#include "core/group/glance.h"
#include "core/scan/sifter.h"

namespace hashcut {

class Leaders : private ScanConsumer {
 public:
  // Whether it is worth a try.
  static bool may_pay(const Plan& plan, const Scanner& scanner, uint64_t wanted);

  // Scans, and soon stops if the counts are too flat. No page may be in use yet.
  Leaders(const Runtime& runtime, Scanner& scanner, uint64_t wanted);

  enum class Outcome { too_flat, proved, narrowed };
  Outcome outcome() const { return outcome_; }

  // If proved: gives the candidates with their counts, and finishes the sink.
  void give(RowSink& sink);

  // If narrowed: passes the keys that may be among those wanted.
  class Suspects : public Sifter {
   public:
    Suspects(const Leaders& leaders, ScanConsumer& next) : Sifter(next), leaders_(leaders) {}

   private:
    bool sift(unsigned worker, const AnyRows& rows, uint8_t* passes) override;

    const Leaders& leaders_;
  };

 private:
  struct TooFlat {};

  // Of one lane. A candidate owns its shared counter's place, so one lookup tells if a key may be a candidate.
  template <typename Key>
  struct Candidates {
    std::vector<Key> keys;         // by number
    std::vector<uint16_t> owners;  // by shared counter: a number, or 0
  };

  template <typename Visit>
  void for_each_frequent(Visit visit);
  void choose_candidates();
  template <typename Key>
  void add_candidate(Key key);
  void take(unsigned worker, const KeyBatch& batch) override;
  template <typename Key>
  void count(const Rows<Key>& rows, uint64_t* counters);
  bool wants_pause() const override { return rows_.sum() >= next_review_; }
  void pause() override;
  uint64_t sum(size_t counter) const;
  uint64_t least_wanted_count() const;
  void conclude();

  const uint64_t wanted_;
  const size_t shared_;           // counters; each worker has those, and then one for each candidate's number
  std::optional<Glance> glance_;  // holds the candidates' bytes
  const uint64_t seed_;
  PerLane<Candidates> candidates_;
  std::vector<uint32_t> slots_{0};  // the shared counter of each candidate, by number; there is no number 0
  PerWorker<Buffer> counters_;
  uint64_t next_review_;
  SharedCount rows_;
  std::vector<bool> is_suspect_;  // for each shared counter
  Outcome outcome_ = Outcome::too_flat;
};

}  // namespace hashcut
