#include "core/group/shares.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/shared_count.h"
#include "core/keys/tuple_key.h"
#include "core/sets/key_hash.h"

namespace hashcut {
namespace {

constexpr uint64_t first_number_place = uint64_t{1} << 63;
// A share is planned to fill this much of the room, as one that overflows costs a whole pass.
constexpr double planned_fill = 0.85;
constexpr unsigned most_overflows_in_a_row = 12;
// Shares narrower than the sample can tell. If they keep overflowing, one key alone is too much.
constexpr unsigned most_guesses = 16;

uint64_t mix(uint64_t place) {
  place = (place ^ place >> 32) * 0x9e3779b97f4a7c15;
  return (place ^ place >> 29) * 0xd6e8feb86659fd93;
}

// A place is half a hash, so the hash's top 32 bits start at bit 31.
uint64_t cell_of(uint64_t place, uint64_t cells) {
  return (std::min(place, first_number_place - 1) >> 31) * cells >> 32;
}
uint64_t start_of(uint64_t cell, uint64_t cells) {
  return static_cast<uint64_t>(((Uint128{cell} << 32) + cells - 1) / cells) << 31;
}

double ratio(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<uint64_t>(whole, 1));
}

}  // namespace

// Lets the share's keys through, until they overflow.
class Shares::Gate : public Sifter {
 public:
  Gate(Shares& shares, ScanConsumer& next, uint64_t first, uint64_t last)
      : Sifter(next), shares_(shares), first_(first), last_(last), rows_(shares.runtime_.plan.threads) {}

  void take(unsigned worker, const KeyBatch& batch) override {
    watch([&] { Sifter::take(worker, batch); });
  }
  bool wants_pause() const override { return !has_overflowed_ && Sifter::wants_pause(); }
  void pause() override {
    watch([&] { Sifter::pause(); });
  }

  bool has_overflowed() const { return has_overflowed_; }
  double share_gathered() const { return ratio(rows_gathered_, rows_.sum()); }

 private:
  template <typename Step>
  void watch(Step step) {
    try {
      step();
    } catch (const TempSpaceFull&) {
      if (!has_overflowed_.exchange(true)) rows_gathered_ = rows_.sum();
    }
  }

  template <typename Key>
  void find_places(Rows<Key> rows, size_t count, uint64_t* places) const {
    rows.size = count;
    if constexpr (std::is_same_v<Key, Number>) {
      const auto by_value = [](Number number) { return first_number_place | number; };
      if (shares_.runtime_.plan.range_bits != 0 && !shares_.hashing_)
        return static_cast<void>(std::transform(rows.keys, rows.keys + count, places, by_value));
    }
    RowBuffer<Key> room;
    if constexpr (!is_fixed_width<Key>) {
      if (shares_.has_pairs_) rows.keys = std::transform(rows.keys, rows.keys + count, room.keys, key_of_pair) - count;
    }
    shares_.hashing_ ? shares_.hashing_(rows, places) : hash_keys(rows, shares_.seed_, places);
    for (size_t i = 0; i < count; ++i) places[i] /= 2;
  }

  bool sift(unsigned worker, const AnyRows& rows, uint8_t* passes) override {
    const size_t size = columns_of(rows).size;
    const bool is_everything = shares_.is_everything(), has_overflowed = has_overflowed_;
    uint64_t places[batch_capacity];
    std::visit([&](const auto& lane) { find_places(lane, is_everything ? 1 : size, places); }, rows);
    shares_.sample_.add(places[0]);
    size_t inside = size;
    if (!is_everything) {
      const uint64_t first = first_, width = last_ - first;
      for (size_t i = 0; i < size; ++i) passes[i] = places[i] - first <= width;
      inside = static_cast<size_t>(std::count(passes, passes + size, 1));
    }
    rows_.add(worker, inside);
    if (has_overflowed) std::fill_n(passes, size, 0);
    return has_overflowed || !is_everything;
  }

  Shares& shares_;
  const uint64_t first_, last_;
  std::atomic<bool> has_overflowed_ = false;
  SharedCount rows_;
  uint64_t rows_gathered_ = 0;
};

// A race may lose a place, which does no harm to a sample.
void Shares::Sample::add(uint64_t place) {
  const uint64_t hash = mix(place);
  std::atomic<uint64_t>& slot = slots_[(hash >> 32) % slots_.size()];
  const uint64_t held = slot.load(std::memory_order_relaxed);
  if (held == 0 || hash < mix(held)) slot.store(place, std::memory_order_relaxed);
}

std::vector<uint64_t> Shares::Sample::sorted() const {
  std::vector<uint64_t> places(slots_.begin(), slots_.end());
  std::erase(places, 0);
  std::ranges::sort(places);
  return places;
}

Shares::Shares(const Runtime& runtime, bool may_repeat)
    : runtime_(runtime), may_repeat_(may_repeat), seed_(random_seed()) {}

void Shares::run(const std::function<void()>& work, const std::function<void()>& on_first_overflow) {
  PageStore& pages = runtime_.pages;
  double widest = 0;
  try {
    for (unsigned overflows = 0;;) {
      const uint64_t held_before = pages.held();
      room_before_ = room();
      if (!attempt(work)) {
        if (is_everything()) on_first_overflow();
        if (++overflows > most_overflows_in_a_row) throw ResultsDoNotFit{};
        resize(first_, planned_fill * std::min(gathered_, overflows == 1 ? 0.9 : 0.6));
        continue;
      }
      if (last_ == UINT64_MAX) break;
      // The results so far have left little room, and what is to come would take ever more passes.
      widest = std::max(widest, fraction_);
      if (room() < ceiling() / 16 || (room() < ceiling() / 2 && fraction_ < widest / 16)) throw ResultsDoNotFit{};
      overflows = 0;
      // Open pages take their room however narrow a share is, so one that has fitted shrinks only with the room.
      const double least = std::min(1.0, ratio(room(), room_before_));
      resize(last_ + 1, std::clamp(planned_fill * ratio(room(), peak_ - held_before), least, 4.0));
    }
    sink_->finish();
  } catch (const TempSpaceFull&) {
    if (!is_giving_) throw;
    throw ResultsDoNotFit{};
  }
}

bool Shares::attempt(const std::function<void()>& work) {
  is_giving_ = false;
  weight_read_ = 0;
  gathered_ = 0;
  if (may_repeat_) runtime_.pages.set_ceiling(ceiling());
  try {
    work();
    return true;
  } catch (const TempSpaceFull&) {
    if (is_giving_ || is_scanning_ || !may_repeat_) throw;
    if (gathered_ == 0) gathered_ = weight_read_ > 0 ? weight_read_ : 0.5;
    return false;
  }
}

// What is above it is for the open pages of the later stages.
uint64_t Shares::ceiling() const {
  const Plan& plan = runtime_.plan;
  const uint64_t total = runtime_.pages.total();
  const uint64_t open = plan.threads * (plan.fan_out + 2 * plan.recut_fan_out + 8) * plan.page_size;
  return total - std::min(total / 2, open + total / 16);
}

uint64_t Shares::room() const { return ceiling() - std::min(ceiling(), runtime_.pages.held()); }

// The next share starts at `first`, and has `factor` times the sampled places of the one in hand.
void Shares::resize(uint64_t first, double factor) {
  const std::vector<uint64_t> places = sample_.sorted();
  const auto count = std::ranges::upper_bound(places, last_) - std::ranges::lower_bound(places, first_);
  const auto begin = std::ranges::lower_bound(places, first);
  const auto wanted = std::max<ptrdiff_t>(1, static_cast<ptrdiff_t>(factor * static_cast<double>(count)));
  if (first == first_ && count <= 1) {
    if (++guesses_ > most_guesses) throw ResultsDoNotFit{};
    last_ = first + (std::min(last_, first_number_place + number_space) - first) / 4;
  } else {
    last_ = wanted < places.end() - begin ? begin[wanted] - 1 : UINT64_MAX;
  }
  // A part of a cell costs as much as all of it.
  if (fewest_cells_ && last_ != UINT64_MAX) {
    const uint64_t start = start_of(cell_of(last_, *fewest_cells_), *fewest_cells_);
    if (start > first) last_ = start - 1;
  }
  first_ = first;
  fraction_ = std::min(1.0, ratio(static_cast<uint64_t>(wanted), places.size()));
}

void Shares::scan(const Scan& scan, ScanConsumer& consumer, double weight) {
  if (!may_repeat_) return scan(consumer);
  Gate gate(*this, consumer, first_, last_);
  scan_through(gate, scan, weight);
}

void Shares::scan_whole_cells(const Scan& scan, ScanConsumer& consumer, double weight, uint64_t cells) {
  fewest_cells_ = std::min(cells, fewest_cells_.value_or(cells));
  const uint64_t first = cell_of(first_, cells), last = cell_of(last_, cells);
  Gate gate(*this, consumer, start_of(first, cells), start_of(last + 1, cells) - 1);
  scan_through(gate, scan, weight);
  // One cell leaves so little room that there would be thousands of shares.
  if (first == last && room() < room_before_ / 4) throw ResultsDoNotFit{};
}

void Shares::scan_through(Gate& gate, const Scan& scan, double weight) {
  weight_read_ = std::min(weight_read_, 1 - weight);
  // The scan itself takes room only to copy a zip file, and a smaller share would not help it.
  is_scanning_ = true;
  scan(gate);
  is_scanning_ = false;
  if (gate.has_overflowed()) {
    gathered_ = weight_read_ + weight * gate.share_gathered();
    throw runtime_.monitor.temp.full();
  }
  weight_read_ += weight;
}

RowSink& Shares::results_to(RowSink& sink) {
  sink_ = &sink;
  is_giving_ = true;
  peak_ = runtime_.pages.peak();
  runtime_.pages.set_ceiling(UINT64_MAX);
  return *this;
}

// A sorter that has chosen its ranges keeps a page open for each, and the next share needs those pages.
void Shares::sample_is_in(double share) {
  if (is_everything()) sink_->sample_is_in(share);
}

void Shares::begin_ascending_numbers() {
  const bool ascend = hashing_ ? is_everything() : last_ >= first_number_place;
  if (ascend && !std::exchange(has_begun_numbers_, true)) sink_->begin_ascending_numbers();
}

}  // namespace hashcut
