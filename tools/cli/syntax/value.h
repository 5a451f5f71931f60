#pragma once

#include <hashcut/base/decimal.h>
#include <hashcut/base/error.h>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace hashcut::cli {

// A word of the command line. Each way of reading it throws a usage error that names the word and what would do.
struct Value {
  std::string label;  // "--memory", or "N" for an operand
  std::string text;

  // Plain, or with an exponent: 1500, 1.5e3.
  uint64_t whole(uint64_t least = 0, uint64_t most = UINT64_MAX) const;
  double real() const;
  Decimal decimal() const;
  // Between 0 and 1: 0.01 or 1%.
  double rate() const;
  // Bytes, in powers of 1024: 256M, 256mb, 1GiB, 1.5G.
  uint64_t size() const;
  const std::string& path() const;
  // Where "-" cannot stand for a standard stream.
  const std::string& real_path() const;
  // Split at commas; `\,` is a comma that does not split.
  std::vector<Value> list() const;

  // The meaning that stands at the place of this word among `names`.
  template <typename Meaning>
  Meaning choice(const std::vector<std::string_view>& names, std::initializer_list<Meaning> meanings) const {
    return meanings.begin()[place_among(names)];
  }
  size_t place_among(const std::vector<std::string_view>& names) const;

  Error wanted(std::string_view expectation) const;
};

// "a, b or c".
std::string alternatives(const std::vector<std::string_view>& names);

}  // namespace hashcut::cli
