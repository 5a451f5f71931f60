// Keeps a job within its limit on temporary space, by taking one share of the keys at a time.
//
// Each key has a *place*: its hash, or for a Number that goes to a bitmap its value, above all hashes. A share is a
// stretch of places. The first is all of them, so a job that fits pays nothing. If a share overflows, its scan goes on
// only to count rows and sample their places; then it is tried again, narrower. Later shares are as wide as the room
// that the results so far have left.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <optional>

#include "core/scan/sifter.h"
#include "core/spill/runtime.h"

namespace hashcut {

class Shares : private RowSink {
 public:
  // Thrown once nothing smaller is left to try.
  struct ResultsDoNotFit {};

  // Unless `may_repeat`, there is one share, and it may take all the room.
  Shares(const Runtime& runtime, bool may_repeat);

  // Calls `work` until every share is done, and finishes the sink. `work` has two steps. It gathers, through `scan`,
  // and may be cut short and called again while it does. Then it gives the share's results to `results_to`.
  // `on_first_overflow` is called when nothing holds a page.
  void run(const std::function<void()>& work, const std::function<void()>& on_first_overflow);

  // The keys are pairs (see put_pair), of which those with one key are to have one place.
  void place_pairs_by_key() { has_pairs_ = true; }
  // The places of all keys, Numbers too, follow this hash.
  using Hashing = std::function<void(const AnyRows& rows, uint64_t* hashes)>;
  void place_by(Hashing hashing) { hashing_ = std::move(hashing); }

  using Scan = std::function<void(ScanConsumer&)>;
  // Has `scan` read about `weight` of the job's input, for `consumer` to get the share's keys.
  void scan(const Scan& scan, ScanConsumer& consumer, double weight);
  // After `place_by`: the same for all keys of each cell that the share touches, if the top 32 bits of the hash choose
  // among that many.
  void scan_whole_cells(const Scan& scan, ScanConsumer& consumer, double weight, uint64_t cells);
  // The sink is the same for every share, and outlives `run`.
  RowSink& results_to(RowSink& sink);

  bool is_everything() const { return first_ == 0 && last_ == UINT64_MAX; }
  // About how many of the keys are in this share, from 0 to 1.
  double fraction() const { return fraction_; }

 private:
  class Gate;

  // A sample of the distinct places: each slot keeps, of those that hash to it, the one with the least hash.
  class Sample {
   public:
    void add(uint64_t place);
    std::vector<uint64_t> sorted() const;

   private:
    std::array<std::atomic<uint64_t>, 4096> slots_{};
  };

  void scan_through(Gate& gate, const Scan& scan, double weight);
  bool attempt(const std::function<void()>& work);
  void resize(uint64_t first, double factor);
  uint64_t ceiling() const;
  uint64_t room() const;

  // To the sink, the shares are one stream of rows.
  void take(unsigned worker, const AnyRows& rows) override { sink_->take(worker, rows); }
  bool take_early(unsigned worker, const AnyRows& rows) override { return sink_->take_early(worker, rows); }
  void end_turn(unsigned worker) override { sink_->end_turn(worker); }
  uint64_t least_count(unsigned worker) override { return sink_->least_count(worker); }
  void sample_is_in(double share) override;
  void begin_ascending_numbers() override;

  const Runtime runtime_;
  const bool may_repeat_;
  const uint64_t seed_;
  Sample sample_;
  RowSink* sink_ = nullptr;
  bool has_begun_numbers_ = false;
  bool has_pairs_ = false;
  Hashing hashing_;
  std::optional<uint64_t> fewest_cells_;
  unsigned guesses_ = 0;

  // The share in hand:
  uint64_t first_ = 0, last_ = UINT64_MAX;
  double fraction_ = 1;
  uint64_t room_before_ = 0;
  double weight_read_ = 0;
  double gathered_ = 0;  // of its rows, when it overflowed
  uint64_t peak_ = 0;    // bytes of pages, when it had been gathered
  bool is_scanning_ = false;
  bool is_giving_ = false;
};

}  // namespace hashcut
