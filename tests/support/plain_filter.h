// A Bloom filter written straight from docs/formats.md, and keys to put in filters.
#pragma once

#include <hashcut/sets/filter_window.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace hashcut::test {

class PlainFilter {
 public:
  explicit PlainFilter(const FilterShape& shape) : shape_(shape), cells_(shape.cells) {}

  // Each gives an answer for each hash, as FilterWindow does.
  std::vector<uint8_t> insert_new(std::span<const uint64_t> hashes);
  std::vector<uint8_t> contains(std::span<const uint64_t> hashes) const;
  std::string bytes() const;
  FilterFill fill() const;

 private:
  FilterShape shape_;
  std::vector<uint8_t> cells_;
};

std::vector<uint64_t> cells_of(const FilterShape& shape, uint64_t hash);

enum class KeyForm { decimal, packed, url };

// The filter hashes of the keys numbered from `first`.
std::vector<uint64_t> numbered_hashes(uint64_t first, size_t count, KeyForm form = KeyForm::decimal);

uint64_t count_present(const FilterWindow& window, std::span<const uint64_t> hashes);

}  // namespace hashcut::test
