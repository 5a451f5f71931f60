// Random keys whose meaning is known without parsing them.
#pragma once

#include <hashcut/keys/key_options.h>

#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/random.h"

namespace hashcut::test {

struct SampleKey {
  std::string printed;  // as results show it, before any quoting
  std::string rank;     // bytes that sort as the key does
};

enum class Shape {
  dense,   // short text; neighbouring integers or addresses
  spread,  // phrases; anywhere in 32 bits
  wide,    // text with a long common start; 64-bit integers; IPv6
  mixed,   // all of these, and the ends of each range
};

inline constexpr Shape all_shapes[] = {Shape::dense, Shape::spread, Shape::wide, Shape::mixed};

struct KeyMaker {
  KeyOptions options;
  Shape shape = Shape::spread;
  std::vector<std::string> odd_letters;  // what else the format lets a text key hold, away from its ends
  bool blanks_around = false;            // the format lets blanks stand around a key

  // The same for the same `number`. Different numbers nearly always give different keys.
  SampleKey key(uint64_t number) const;
  // One of the ways in which a file may write that key.
  std::string spelling(uint64_t number, Random& random) const;
};

SampleKey integer_key(__int128 value);

}  // namespace hashcut::test
