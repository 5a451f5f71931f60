// The classic and the counting Bloom filter, which differ only in what a cell is.
//
// A key's cells come from a linear congruential sequence that starts at its hash. The usual h1 + i * h2 puts all of
// some keys' cells close together, which gives a small filter an error floor far above a low promised rate.
#include <algorithm>
#include <atomic>

#include "core/sets/filter_kernels.h"

namespace hashcut {
namespace {

// A cell of `width` bits counts up to its top and then stays there: it no longer knows how many keys it stands for.
template <unsigned width>
class Cells {
 public:
  explicit Cells(const FilterWindow& window)
      : data_(reinterpret_cast<uint8_t*>(window.bytes().data())),
        cells_(window.shape().cells),
        hashes_(window.shape().hashes) {}

  bool contains(uint64_t hash) const {
    bool present = true;
    for_each_cell(hash, [&](uint8_t& byte, unsigned shift) { present &= value(byte, shift) != 0; });
    return present;
  }

  // Returns whether the key was surely absent.
  bool insert(uint64_t hash) const {
    bool absent = false;
    for_each_cell(hash, [&](uint8_t& byte, unsigned shift) {
      absent |= value(byte, shift) == 0;
      byte += (value(byte, shift) != top ? 1U : 0U) << shift;
    });
    return absent;
  }

  void set_bits_atomically(uint64_t hash) const {
    for_each_cell(hash, [](uint8_t& byte, unsigned shift) {
      std::atomic_ref(byte).fetch_or(static_cast<uint8_t>(1U << shift), std::memory_order_relaxed);
    });
  }

  // A key that is surely absent must not lower the counters of others.
  bool remove(uint64_t hash) const {
    if (!contains(hash)) return false;
    for_each_cell(hash, [&](uint8_t& byte, unsigned shift) {
      if (value(byte, shift) != top && value(byte, shift) != 0) byte -= 1U << shift;
    });
    return true;
  }

  // Calls `visit` with each index in turn, while the cells of later keys are fetched.
  template <typename Visit>
  void for_each_key(std::span<const uint64_t> hashes, Visit visit) const {
    const size_t lookahead = std::max(48 / hashes_, 1U);
    for (size_t i = 0; i < hashes.size() + lookahead; ++i) {
      if (i < hashes.size()) for_each_cell(hashes[i], [](uint8_t& byte, unsigned) { __builtin_prefetch(&byte); });
      if (i >= lookahead) visit(i - lookahead);
    }
  }

 private:
  static constexpr unsigned top = (1U << width) - 1;
  static constexpr unsigned per_byte = 8 / width;

  static unsigned value(uint8_t byte, unsigned shift) { return byte >> shift & top; }

  // Unless this is inlined, GCC takes a call that only prefetches for one that does nothing.
  template <typename Visit>
  [[gnu::always_inline]] void for_each_cell(uint64_t state, Visit visit) const {
    for (unsigned i = 0; i < hashes_; ++i, state = state * 0xd1342543de82ef95 + 1) {
      const auto cell = static_cast<uint64_t>(static_cast<__uint128_t>(state) * cells_ >> 64);
      visit(data_[cell / per_byte], cell % per_byte * width);
    }
  }

  uint8_t* data_;
  uint64_t cells_;
  unsigned hashes_;
};

template <unsigned width>
void apply(FilterAction action, const FilterWindow& window, std::span<const uint64_t> hashes, uint8_t* answers) {
  const Cells<width> cells(window);
  if (action == FilterAction::insert) {
    cells.for_each_key(hashes, [&](size_t i) { cells.insert(hashes[i]); });
  } else if (action == FilterAction::insert_new) {
    cells.for_each_key(hashes, [&](size_t i) { answers[i] = cells.insert(hashes[i]) ? 1 : 0; });
  } else {
    cells.for_each_key(hashes, [&](size_t i) { answers[i] = cells.contains(hashes[i]) ? 1 : 0; });
  }
}

}  // namespace

void apply_to_cells(FilterAction action, const FilterWindow& window, std::span<const uint64_t> hashes,
                    uint8_t* answers) {
  (window.shape().layout == FilterLayout::counting ? apply<4> : apply<1>)(action, window, hashes, answers);
}

void insert_beside_others(const FilterWindow& window, std::span<const uint64_t> hashes) {
  const Cells<1> bits(window);
  bits.for_each_key(hashes, [&](size_t i) { bits.set_bits_atomically(hashes[i]); });
}

uint64_t remove_from_counters(const FilterWindow& window, std::span<const uint64_t> hashes) {
  const Cells<4> counters(window);
  uint64_t removed = 0;
  counters.for_each_key(hashes, [&](size_t i) { removed += counters.remove(hashes[i]) ? 1 : 0; });
  return removed;
}

}  // namespace hashcut
