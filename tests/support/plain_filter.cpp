#include "tests/support/plain_filter.h"

#include <algorithm>
#include <numeric>

#include "core/sets/filter_hash.h"

namespace hashcut::test {

std::vector<uint64_t> cells_of(const FilterShape& shape, uint64_t hash) {
  std::vector<uint64_t> cells;
  if (shape.layout == FilterLayout::blocked) {
    const uint64_t block = (hash >> 32) * (shape.cells / 256) >> 32;
    for (const uint32_t salt :
         {0x47b6137bU, 0x44974d91U, 0x8824ad5bU, 0xa2b7289dU, 0x705495c7U, 0x2df1424bU, 0x9efc4947U, 0x5c6bfb31U}) {
      cells.push_back(256 * block + 32 * cells.size() + (static_cast<uint32_t>(hash * salt) >> 27));
    }
    return cells;
  }
  for (uint64_t x = hash; cells.size() < shape.hashes; x = x * 0xd1342543de82ef95 + 1) {
    cells.push_back(static_cast<uint64_t>(__uint128_t{x} * shape.cells >> 64));
  }
  return cells;
}

std::vector<uint8_t> PlainFilter::insert_new(std::span<const uint64_t> hashes) {
  const int top = shape_.layout == FilterLayout::counting ? 15 : 1;
  std::vector<uint8_t> was_new;
  for (const uint64_t& hash : hashes) {
    was_new.push_back(1 - contains({&hash, 1})[0]);
    for (const uint64_t cell : cells_of(shape_, hash)) cells_[cell] = std::min(cells_[cell] + 1, top);
  }
  return was_new;
}

std::vector<uint8_t> PlainFilter::contains(std::span<const uint64_t> hashes) const {
  std::vector<uint8_t> answers;
  for (const uint64_t hash : hashes) {
    answers.push_back(std::ranges::all_of(cells_of(shape_, hash), [&](uint64_t cell) { return cells_[cell] != 0; }));
  }
  return answers;
}

std::string PlainFilter::bytes() const {
  const size_t width = shape_.layout == FilterLayout::counting ? 4 : 1;
  std::vector<uint8_t> packed(cells_.size() * width / 8);
  for (size_t cell = 0; cell < cells_.size(); ++cell) packed[cell * width / 8] |= cells_[cell] << cell * width % 8;
  return {packed.begin(), packed.end()};
}

FilterFill PlainFilter::fill() const {
  FilterFill fill{cells_.size() - std::ranges::count(cells_, 0)};
  if (shape_.layout != FilterLayout::blocked) return fill;
  for (auto word = cells_.begin(); word != cells_.end();) {
    uint64_t product = 1;
    for (int i = 0; i < 8; ++i, word += 32) product *= std::accumulate(word, word + 32, 0);
    fill.block_products += product;
  }
  return fill;
}

std::vector<uint64_t> numbered_hashes(uint64_t first, size_t count, KeyForm form) {
  std::vector<uint64_t> hashes;
  for (uint64_t number = first; number < first + count; ++number) {
    if (form == KeyForm::packed) {
      hashes.push_back(filter_hash({reinterpret_cast<const char*>(&number), sizeof number}));
    } else {
      hashes.push_back(
          filter_hash((form == KeyForm::url ? "https://example.org/items/" : "") + std::to_string(number)));
    }
  }
  return hashes;
}

uint64_t count_present(const FilterWindow& window, std::span<const uint64_t> hashes) {
  std::vector<uint8_t> answers(hashes.size());
  window.contains(hashes, answers.data());
  return std::ranges::count(answers, 1);
}

}  // namespace hashcut::test
