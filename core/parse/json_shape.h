// A program that logs JSON writes the same names in the same order again and again. Once the parser has found one
// record sound, another that differs from it only in its strings, numbers and literals is sound too, and has its values
// in the same places. Checking that takes a few vector steps a value.
//
//     {"id":  17  ,"request":{"ip":  "192.0.2.1"  }}
//     '----' value '--------------'     value     ''    the rest is the shape
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/rows.h"

namespace hashcut {

struct JsonShape {
  struct Pick {
    size_t value;
    std::string_view* column;  // gets that value's text, at the index of its record
  };

  std::string_view model;                // a sound record
  std::vector<std::string_view> values;  // the tokens of its strings, numbers and literals, in order
  std::vector<Pick> picks;               // in the same order
};

// The records of a batch that are still to be read. Those that leave a shape at the same value wait together, and go on
// from there with the shape of one of their own, so a start that many shapes share is checked once.
struct JsonBacklog {
  struct Record {
    const char* at;  // after the values that have been checked
    const char* end;
    uint16_t index;
  };
  struct Group {
    size_t first;  // its records go up to the first of the next
    size_t checked_values;
  };

  // Drops all. The records that are added next form one group.
  void clear() { size = groups_size = partings = 0; }
  // `text` is padded.
  void add(size_t index, std::string_view text);
  // Gives up one record for the parser, and returns its index.
  size_t take();
  // With the shape of the record that was taken last, reads those of its group that have it. A picked string with an
  // escape is left to the parser.
  void read_alike(const JsonShape& shape);

  Record records[batch_capacity];
  Group groups[batch_capacity];
  size_t size = 0, groups_size = 0;
  size_t partings = 0;  // how often a record has left a shape
};

}  // namespace hashcut
